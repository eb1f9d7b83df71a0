// Shows a rule's documentation, which comes from the server and so needs no network.
import * as vscode from "vscode";
import { contributes } from "../package.json";
import type { Server } from "./server";
import { ruleScheme } from "./uris";

const rules = contributes.configuration.flatMap(
  (section) => section.properties["bufferlens.rules"]?.propertyNames.enum ?? [],
);

export function registerExplain(server: Server): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(ruleScheme, {
      async provideTextDocumentContent(uri, token) {
        const explanation = await server.request("bufferlens/explain", { rule: uri.query }, token);
        return explanation?.markdown ?? "The server has no such rule.";
      },
    }),
    vscode.commands.registerCommand("bufferlens.explain", async (rule?: string) => {
      rule ??= await vscode.window.showQuickPick(rules, { title: "Explain a rule" });
      if (!rule) return;
      const uri = vscode.Uri.from({ scheme: ruleScheme, path: `/${rule}.md`, query: rule });
      await vscode.commands.executeCommand("markdown.showPreviewToSide", uri);
    }),
  );
}
