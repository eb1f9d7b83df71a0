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

export async function pickPipeline(offered: Promise<Pipeline[]>, state: vscode.Memento): Promise<string | undefined> {
  const pipelines = await offered;
  const recent = state.get<string[]>(recentKey, []);
  const ofKind = (wanted: Pipeline["kind"]): Choice<string>[] =>
    pipelines
      .filter(({ kind }) => kind === wanted)
      .map(({ pipeline, description }) => ({ label: pipeline, description, value: pipeline }));
  const choice = await vscode.window.showQuickPick<Choice<string>>(
    [
      ...section("presets", ofKind("preset")),
      ...section("RUN lines", ofKind("run-line")),
      ...section(
        "recent",
        recent.map((value) => ({ label: value, value })),
      ),
      ...section<string>("", [{ label: "$(edit) Enter a pipeline…", alwaysShow: true }]),
    ],
    { title: "Preview a pipeline", matchOnDescription: true },
  );
  if (!choice) return undefined;
  const pipeline =
    choice.value ??
    (await vscode.window.showInputBox({
      title: "Preview a pipeline",
      prompt: "As for --pass-pipeline",
      placeHolder: "builtin.module(func.func(cse,canonicalize))",
      value: recent[0],
    }));
  if (pipeline && !pipelines.some((known) => known.pipeline === pipeline)) {
    await state.update(recentKey, [...new Set([pipeline, ...recent])].slice(0, recentLimit));
  }
  return pipeline;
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
