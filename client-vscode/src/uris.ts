// The extension's own URIs, and which documents the server sees.
import * as vscode from "vscode";

export const previewScheme = "bufferlens-preview";
export const bytecodeScheme = "bufferlens-bytecode";
export const passScheme = "bufferlens-pass";
export const ruleScheme = "bufferlens-rule";

/** Previews and old Git versions are left out, as they would repeat every finding. */
export const sourceSelector = ["file", "untitled", bytecodeScheme].map((scheme) => ({ language: "mlir", scheme }));

export function isSource(document: vscode.TextDocument): boolean {
  return vscode.languages.match(sourceSelector, document) > 0;
}

export function explainLink(rule: string): vscode.Uri {
  return vscode.Uri.from({ scheme: "command", path: "bufferlens.explain", query: JSON.stringify([rule]) });
}
