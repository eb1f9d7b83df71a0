// Offers, once, to end the doubled errors that LLVM's MLIR extension causes beside this one.
import * as vscode from "vscode";

const llvmExtension = "llvm-vs-code-extensions.vscode-mlir";
const offeredKey = "offeredToEndDoubledErrors";

/** Being installed is not enough: without its server, LLVM's extension reports nothing. */
function llvmReportsOn(uri: vscode.Uri): boolean {
  return vscode.languages.getDiagnostics(uri).some((diagnostic) => diagnostic.source === "mlir");
}

async function offer(): Promise<void> {
  const leave = "Leave Them to LLVM's";
  const manage = "Manage LLVM's Extension";
  const choice = await vscode.window.showInformationMessage(
    "LLVM's MLIR extension also reports syntax and verifier errors, so they show twice. " +
      "Bufferlens can leave them to it, or you can disable it.",
    leave,
    manage,
  );
  if (choice === manage) await vscode.commands.executeCommand("extension.open", llvmExtension);
  if (choice === leave) {
    const configuration = vscode.workspace.getConfiguration("bufferlens");
    const rules = { ...configuration.inspect<object>("rules")?.globalValue, syntax: "off", verifier: "off" };
    await configuration.update("rules", rules, vscode.ConfigurationTarget.Global);
  }
}

export function registerCoexistence(state: vscode.Memento): vscode.Disposable {
  return vscode.languages.onDidChangeDiagnostics(async ({ uris }) => {
    if (state.get(offeredKey) || !vscode.extensions.getExtension(llvmExtension) || !uris.some(llvmReportsOn)) return;
    await state.update(offeredKey, true);
    await offer();
  });
}
