// Finds the place that a command is about, and shows places in the source.
import * as vscode from "vscode";
import type { Position } from "vscode-languageclient";
import { isSource } from "./uris";

export interface Place {
  document: vscode.TextDocument;
  position: Position;
}

/** What a command gets: a code lens passes a URI's text and a position, a title bar a `Uri` and its own context. */
export type PlaceArguments = [uri?: string | vscode.Uri, context?: object];

export function isPosition(value: object | undefined): value is Position {
  return value !== undefined && "line" in value && "character" in value;
}

export function editorsOf(uri: vscode.Uri): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter((editor) => editor.document.uri.toString() === uri.toString());
}

export function cursorIn(document: vscode.TextDocument): Position {
  const active = vscode.window.activeTextEditor;
  const editor = active?.document === document ? active : editorsOf(document.uri)[0];
  return { line: editor?.selection.active.line ?? 0, character: editor?.selection.active.character ?? 0 };
}

export function targetUri(uri: PlaceArguments[0]): vscode.Uri | undefined {
  return typeof uri === "string" ? vscode.Uri.parse(uri) : (uri ?? vscode.window.activeTextEditor?.document.uri);
}

export async function sourcePlace(uri: vscode.Uri | undefined, context?: object): Promise<Place> {
  const document = uri && (await vscode.workspace.openTextDocument(uri));
  if (!document || !isSource(document)) throw new Error("Open an MLIR file first.");
  return { document, position: isPosition(context) ? context : cursorIn(document) };
}

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

/**
 * With `preserveFocus`, VS Code can leave the caret where it was and yet make another group the active one, which is
 * the one that Save acts on. This gives both back to the editor that had them.
 */
export async function keepingFocus(show: () => unknown): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const { viewColumn } = vscode.window.tabGroups.activeTabGroup;
  await show();
  if (!editor || !isSource(editor.document) || vscode.window.tabGroups.activeTabGroup.viewColumn === viewColumn) return;
  await vscode.window.showTextDocument(editor.document, { viewColumn });
}

export function moveCursor(editor: vscode.TextEditor, line: number, character?: number): void {
  const text = editor.document.lineAt(Math.min(line, editor.document.lineCount - 1));
  const position = new vscode.Position(text.lineNumber, character ?? text.firstNonWhitespaceCharacterIndex);
  editor.selection = new vscode.Selection(position, position);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

export async function showSource(document: vscode.TextDocument, line: number, character?: number): Promise<void> {
  const viewColumn = editorsOf(document.uri)[0]?.viewColumn ?? vscode.ViewColumn.One;
  moveCursor(await vscode.window.showTextDocument(document, { viewColumn }), line, character);
}
