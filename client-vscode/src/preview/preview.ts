// One source document's preview: what it runs, and the diff that shows the result.
import { basename } from "node:path";
import * as vscode from "vscode";
import type { Position } from "vscode-languageclient";
import { allTabs, editorsOf, keepingFocus } from "../editors";
import { type Answer, Latest } from "../latest";
import type { PreviewResult, Scope } from "../protocol";
import type { Server } from "../server";
import { previewScheme } from "../uris";
import { type Anchor, shiftAnchor } from "./anchor";
import {
  changesNothing,
  losesInput,
  render,
  renderMessage,
  type Side,
  type Sides,
  summarize,
  type Summary,
} from "./render";

export const sides: Side[] = ["before", "after"];

/**
 * The path holds only a name: LLVM's extension claims any MLIR document whose path is in the workspace. It is not the
 * source's name, which Save As would offer to overwrite.
 */
export function previewUri(source: vscode.Uri, side: Side): vscode.Uri {
  const path = `/${side}/${basename(source.path, ".mlir")}.${side}.mlir`;
  return vscode.Uri.from({ scheme: previewScheme, path, query: source.toString() });
}

export function sideOf(preview: vscode.Uri): Side {
  return preview.path.startsWith("/before/") ? "before" : "after";
}

/** The source of a preview's URI; any other URI is its own source. */
export function sourceOf(uri: vscode.Uri): vscode.Uri {
  return uri.scheme === previewScheme ? vscode.Uri.parse(uri.query) : uri;
}

export class Preview implements vscode.Disposable {
  pipeline = "canonicalize";
  scope: Scope = "file";
  /** The pass that is shown, or `undefined` for the whole pipeline. */
  step?: number;
  shown: Sides = renderMessage(this.pipeline, "Running…");
  summary: Summary = { level: "plain", text: this.pipeline };
  readonly latest: Latest<PreviewResult>;

  private answer?: Answer<PreviewResult>;
  /** Why `answer` is of an older text: the present one does not parse. */
  private outdatedBy?: string;
  /** Where the function or split is in the source. */
  private anchor: Anchor = { offset: 0, isLost: false };
  private functionName?: string;
  /** Steps multiply the answer's size, so they are asked for only once the user steps. */
  private wantsSteps = false;

  constructor(
    server: Server,
    readonly document: vscode.TextDocument,
    private readonly changed: vscode.EventEmitter<vscode.Uri>,
  ) {
    this.latest = new Latest(
      (token) => {
        const { line, character } = document.positionAt(this.anchor.offset);
        const params = {
          textDocument: { uri: document.uri.toString() },
          pipeline: this.pipeline,
          scope: this.scope,
          position: { line, character },
          steps: this.wantsSteps,
          function: this.anchor.isLost ? this.functionName : undefined,
        };
        const progress = { location: vscode.ProgressLocation.Window, title: "Previewing" };
        const request = server.request("bufferlens/preview", params, token);
        return Promise.resolve(vscode.window.withProgress(progress, () => request));
      },
      (answer) => this.take(answer),
    );
  }

  get result(): PreviewResult {
    if (!this.answer?.value) throw new Error(this.answer?.failure ?? "The preview is still running.");
    return this.answer.value;
  }

  /** The error, if the passes did nothing else. */
  get failure(): string | undefined {
    const result = this.answer?.value;
    return result?.error && changesNothing(result) ? result.error : this.answer?.failure;
  }

  async run(pipeline: string, scope: Scope, position?: Position): Promise<void> {
    this.pipeline = pipeline;
    this.scope = scope;
    if (position) this.anchorAt(position);
    this.step = this.answer = undefined;
    this.wantsSteps = false;
    await this.latest.now();
  }

  async withSteps(): Promise<PreviewResult> {
    if (!this.wantsSteps) {
      this.wantsSteps = true;
      await this.latest.now();
    }
    return this.result;
  }

  follow(changes: readonly vscode.TextDocumentContentChangeEvent[]): void {
    this.anchor = shiftAnchor(this.anchor, changes);
    this.latest.soon();
  }

  showStep(step: number | undefined): void {
    if (!this.answer) return;
    this.step = step;
    const title = this.scope === "file" ? this.pipeline : `${this.pipeline}, on one ${this.scope}`;
    const { value, failure } = this.answer;
    this.shown = value ? render(title, value, step) : renderMessage(title, `error: ${failure}`);
    this.summary = value ? summarize(title, value, step) : { level: "error", text: failure };
    if (this.outdatedBy) this.summary = { level: "warning", text: `Out of date: ${this.outdatedBy}` };
    for (const side of sides) this.changed.fire(previewUri(this.document.uri, side));
  }

  async reveal(preserveFocus: boolean): Promise<void> {
    if (preserveFocus && this.tabs().some((tab) => tab.isActive)) return;
    const [before, after] = sides.map((side) => previewUri(this.document.uri, side));
    const viewColumn = this.tabs()[0]?.group.viewColumn ?? vscode.ViewColumn.Beside;
    const title = `Preview: ${basename(this.document.uri.path)}`;
    const options: vscode.TextDocumentShowOptions = { viewColumn, preserveFocus, preview: false };
    const show = (): unknown => vscode.commands.executeCommand("vscode.diff", before, after, title, options);
    await (preserveFocus ? keepingFocus(show) : show());
  }

  editors(side: Side): vscode.TextEditor[] {
    return editorsOf(previewUri(this.document.uri, side));
  }

  tabs(): vscode.Tab[] {
    const after = previewUri(this.document.uri, "after").toString();
    return allTabs().filter(
      ({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.toString() === after,
    );
  }

  dispose(): void {
    this.latest.dispose();
  }

  private anchorAt({ line, character }: Position, functionName?: string): void {
    this.anchor = { offset: this.document.offsetAt(new vscode.Position(line, character)), isLost: false };
    this.functionName = functionName;
  }

  private take(answer: Answer<PreviewResult>): void {
    const [last, next] = [this.answer?.value, answer.value];
    if (next?.function && next.version === this.document.version)
      this.anchorAt(next.function.position, next.function.name);
    this.outdatedBy = last && next?.error && losesInput(last, next) ? next.error : undefined;
    if (!this.outdatedBy) this.answer = answer;
    this.showStep(this.step);
  }
}
