// The quick picks of previews: a pipeline, a scope and a pass.
import * as vscode from "vscode";
import type { Pipeline, Scope, Step } from "../protocol";
import { describeCounts } from "./render";

const recentKey = "recentPipelines";
const recentLimit = 8;

interface Choice<T> extends vscode.QuickPickItem {
  value?: T;
}

function section<T>(label: string, choices: Choice<T>[]): Choice<T>[] {
  return [{ label, kind: vscode.QuickPickItemKind.Separator }, ...choices];
}

/** Also offers whatever is typed. */
function pickOrType(choices: Choice<string>[]): Promise<Choice<string> | undefined> {
  const picker = vscode.window.createQuickPick<Choice<string>>();
  picker.title = "Preview a pipeline";
  picker.placeholder = "Choose, or type presets and passes, such as bufferize,func.func(cse)";
  picker.items = choices;
  picker.onDidChangeValue((text) => {
    const value = text.trim();
    const isNew = value !== "" && !choices.some((choice) => choice.value === value);
    picker.items = isNew
      ? [...choices, ...section("typed", [{ label: `Run ${value}`, value, alwaysShow: true }])]
      : choices;
  });
  picker.show();
  return new Promise<Choice<string> | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => picker.dispose());
}

export class PipelinePicker {
  /** The last pipeline that is not one of the server's, whether it worked or not. */
  private typed?: string;

  constructor(private readonly state: vscode.Memento) {}

  async pick(pipelines: Pipeline[]): Promise<string | undefined> {
    const ofKind = (wanted: Pipeline["kind"]): Choice<string>[] =>
      pipelines
        .filter(({ kind }) => kind === wanted)
        .map(({ pipeline, description }) => ({ label: pipeline, description, value: pipeline }));
    const last = this.typed ?? this.recent[0];
    const choice = await pickOrType([
      ...section("presets", ofKind("preset")),
      ...section("RUN lines", ofKind("run-line")),
      ...section(
        "recent",
        this.recent.map((value) => ({ label: value, value })),
      ),
      ...(last ? section<string>("", [{ label: "$(edit) Edit the last pipeline…", description: last }]) : []),
    ]);
    const pipeline =
      choice && (choice.value ?? (await vscode.window.showInputBox({ title: "Preview a pipeline", value: last })));
    if (pipeline && !pipelines.some((known) => known.pipeline === pipeline)) this.typed = pipeline;
    return pipeline;
  }

  /** Lists a typed pipeline as recent, once it has run without an error. */
  async remember(pipeline: string): Promise<void> {
    if (pipeline !== this.typed) return;
    await this.state.update(recentKey, [...new Set([pipeline, ...this.recent])].slice(0, recentLimit));
  }

  private get recent(): string[] {
    return this.state.get<string[]>(recentKey, []);
  }
}

export async function pickScope(): Promise<Scope | undefined> {
  const choices: Choice<Scope>[] = [
    { label: "The whole file", value: "file" },
    { label: "The split at the cursor", description: "between // ----- lines", value: "split" },
    { label: "The function at the cursor", value: "function" },
  ];
  return (await vscode.window.showQuickPick(choices, { title: "What to preview" }))?.value;
}

/** The choice's `value` is the pass's index, or absent for the whole pipeline. */
export async function pickStep(steps: Step[]): Promise<Choice<number> | undefined> {
  const choices: Choice<number>[] = [{ label: "The whole pipeline" }];
  let idle = 0;
  steps.forEach((step, index) => {
    if (!step.changed) {
      ++idle;
      return;
    }
    if (idle > 0) choices.push(...section<number>(`${idle} unchanged`, []));
    idle = 0;
    choices.push({ label: `${index + 1}. ${step.pass}`, description: describeCounts(step), value: index });
  });
  return vscode.window.showQuickPick(choices, { title: "Go to a pass" });
}
