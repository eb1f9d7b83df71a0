// The commands that open and steer previews.
import * as vscode from "vscode";
import { bytecodeFileOf } from "../bytecode";
import { cursorIn, isPosition, moveCursor, type PlaceArguments, showSource, sourcePlace, targetUri } from "../editors";
import type { Scope } from "../protocol";
import type { Server } from "../server";
import { optCommand, pluginFlags } from "../settings";
import { plain } from "../text";
import { bytecodeScheme, previewScheme } from "../uris";
import { pickScope, pickStep, PipelinePicker } from "./pickers";
import { type Preview, sideOf, sourceOf } from "./preview";
import { Previews } from "./previews";
import { nearestPrintedLine, nearestSourceLine, neighbourStep, shellCommand } from "./render";

async function start(preview: Preview, ...settings: Parameters<Preview["run"]>): Promise<void> {
  await Promise.all([preview.run(...settings), preview.reveal(true)]);
}

async function stepBy(preview: Preview, direction: 1 | -1): Promise<void> {
  const { steps } = await preview.withSteps();
  preview.showStep(neighbourStep(steps, preview.step, direction));
}

async function jump(preview: Preview): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme === previewScheme) {
    const line = nearestSourceLine(preview.shown[sideOf(editor.document.uri)], editor.selection.active.line);
    await showSource(preview.document, line ?? 0);
    return;
  }
  const line = nearestPrintedLine(preview.shown.after, cursorIn(preview.document).line);
  await preview.reveal(false);
  for (const output of preview.editors("after")) moveCursor(output, line ?? 0);
}

async function copyCommand({ document: { uri }, result }: Preview): Promise<void> {
  const input = uri.scheme === "untitled" ? "-" : (uri.scheme === bytecodeScheme ? bytecodeFileOf(uri) : uri).fsPath;
  const command = shellCommand([optCommand(), ...pluginFlags(), ...result.arguments, input]);
  await vscode.env.clipboard.writeText(command);
  vscode.window.setStatusBarMessage("Copied the command", 3000);
}

export function registerPreviews(server: Server, state: vscode.Memento): vscode.Disposable {
  const previews = new Previews(server);
  const picker = new PipelinePicker(state);

  function onSource(
    name: string,
    choose: (document: vscode.TextDocument) => Promise<string | undefined>,
  ): vscode.Disposable {
    return vscode.commands.registerCommand(`bufferlens.${name}`, async (...[argument, context]: PlaceArguments) => {
      const uri = targetUri(argument);
      const { document, position } = await sourcePlace(uri && sourceOf(uri), context);
      const pipeline = await choose(document);
      if (!pipeline) return;
      const preview = previews.ensure(document);
      // From within a preview only the pipeline changes; a code lens asks for its function.
      const scope: Scope = isPosition(context) ? "function" : "file";
      if (uri?.scheme === previewScheme) await start(preview, pipeline, preview.scope);
      else await start(preview, pipeline, scope, position);
      // Two equal sides would pass for a pipeline that changes nothing.
      if (preview.failure) void vscode.window.showErrorMessage(plain(preview.failure));
      if (preview.summary.level !== "error") await picker.remember(pipeline);
    });
  }

  function onPreview(name: string, action: (preview: Preview) => Promise<void>): vscode.Disposable {
    return vscode.commands.registerCommand(`bufferlens.${name}`, async (argument?: vscode.Uri) => {
      const uri = targetUri(argument);
      const preview = uri && previews.find(uri);
      if (!preview) throw new Error("Open a preview of this file first.");
      await action(preview);
    });
  }

  return vscode.Disposable.from(
    previews,
    onSource("preview", () => Promise.resolve("canonicalize")),
    onSource("previewPipeline", async ({ uri }) =>
      picker.pick(await server.request("bufferlens/pipelines", { textDocument: { uri: uri.toString() } })),
    ),
    onPreview("previewScope", async (preview) => {
      const scope = await pickScope();
      if (scope) await start(preview, preview.pipeline, scope, cursorIn(preview.document));
    }),
    onPreview("previousStep", (preview) => stepBy(preview, -1)),
    onPreview("nextStep", (preview) => stepBy(preview, 1)),
    onPreview("pickStep", async (preview) => {
      const choice = await pickStep((await preview.withSteps()).steps);
      if (choice) preview.showStep(choice.value);
    }),
    onPreview("jump", jump),
    onPreview("copyCommand", copyCommand),
  );
}
