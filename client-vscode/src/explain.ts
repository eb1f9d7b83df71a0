// Shows a rule's documentation, which comes from the server and so needs no network.
import * as vscode from "vscode";
import { contributes } from "../package.json";
import { allTabs, keepingFocus } from "./editors";
import type { Server } from "./server";
import { ruleScheme } from "./uris";

const rules = contributes.configuration.flatMap(
  (section) => section.properties["bufferlens.rules"]?.propertyNames.enum ?? [],
);

function explanations(except?: string): vscode.Tab[] {
  return allTabs().filter(
    ({ input }) =>
      input instanceof vscode.TabInputCustom && input.uri.scheme === ruleScheme && input.uri.query !== except,
  );
}

/** One explanation takes the place of the one before. */
async function show(rule: string): Promise<void> {
  const uri = vscode.Uri.from({ scheme: ruleScheme, path: `/${rule}.md`, query: rule });
  const viewColumn = explanations()[0]?.group.viewColumn ?? vscode.ViewColumn.Beside;
  const options = { viewColumn, preserveFocus: true };
  await keepingFocus(() =>
    vscode.commands.executeCommand("vscode.openWith", uri, "vscode.markdown.preview.editor", options),
  );
  await vscode.window.tabGroups.close(explanations(rule));
}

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
      if (rule) await show(rule);
    }),
  );
}
