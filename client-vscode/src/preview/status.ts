// Keeps a preview's pass or error in sight, since its heading scrolls away.
import * as vscode from "vscode";
import { plain } from "../text";
import type { Preview } from "./preview";

const icons = { plain: "$(open-preview)", warning: "$(warning)", error: "$(error)" };
const longestText = 80;

export class PreviewStatus implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("preview", vscode.StatusBarAlignment.Left);

  constructor() {
    this.item.name = "Bufferlens Preview";
  }

  show(preview: Preview | undefined): void {
    if (!preview) {
      this.item.hide();
      return;
    }
    const { level, text } = preview.summary;
    const line = text.replaceAll(/\s+/g, " ");
    this.item.text = `${icons[level]} ${plain(line.length > longestText ? `${line.slice(0, longestText)}…` : line)}`;
    this.item.tooltip = text;
    this.item.backgroundColor =
      level === "plain" ? undefined : new vscode.ThemeColor(`statusBarItem.${level}Background`);
    this.item.command = { title: "Go to a pass", command: "bufferlens.pickStep", arguments: [preview.document.uri] };
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }
}
