// The requests that Bufferlens adds to LSP; see docs/lsp-extensions.md.
import type { Position, TextDocumentIdentifier } from "vscode-languageclient";

export type Scope = "file" | "split" | "function";

export interface PreviewParams {
  textDocument: TextDocumentIdentifier;
  pipeline: string;
  scope: Scope;
  position: Position;
  steps: boolean;
  function?: string;
}

export interface Printed {
  text: string;
  sourceLines: (number | null)[];
}

export type Counts = Record<"allocations" | "copies" | "clones" | "deallocs", number>;

export interface Step extends Printed {
  pass: string;
  changed: boolean;
  counts: Counts;
  delta: Counts;
  peak?: string | null;
  stack?: string | null;
  patterns: { name: string; line: number | null }[];
}

export interface PreviewResult {
  version: number;
  before: Printed;
  after: Printed;
  steps: Step[];
  faults: { pass: string; rule: string; message: string; line: number | null }[];
  arguments: string[];
  error: string | null;
  function?: { name: string; position: Position };
}

export interface Pipeline {
  pipeline: string;
  kind: "preset" | "run-line";
  description: string;
}

export interface MemoryResult {
  version: number;
  function: string;
  summary: string;
  svg: string;
}

export interface Requests {
  "bufferlens/preview": { params: PreviewParams; result: PreviewResult };
  "bufferlens/pipelines": { params: { textDocument: TextDocumentIdentifier }; result: Pipeline[] };
  "bufferlens/memory": {
    params: { textDocument: TextDocumentIdentifier; position: Position; width?: number; orOnlyFunction: boolean };
    result: MemoryResult | null;
  };
  "bufferlens/passDiff": {
    params: { textDocument: TextDocumentIdentifier; position: Position };
    result: { title: string; before: string; after: string } | null;
  };
  "bufferlens/explain": { params: { rule: string }; result: { markdown: string } | null };
  "mlir/convertFromBytecode": { params: { uri: string }; result: { output: string } };
}
