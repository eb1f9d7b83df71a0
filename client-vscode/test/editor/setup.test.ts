// Finding the server with the package that holds none, in a workspace that is not trusted at first.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { after, before, describe, test } from "node:test";
import { build, Editor, eventually } from "./editor";

/** A stand-in for LLVM's extension: it declares the language too, and reports an error in one file. */
const llvmManifest = {
  publisher: "llvm-vs-code-extensions",
  name: "vscode-mlir",
  activationEvents: ["onLanguage:mlir"],
  contributes: { languages: [{ id: "mlir", extensions: [".mlir"] }] },
};
const llvmCode = `const vscode = require("vscode");
const errors = vscode.languages.createDiagnosticCollection();
const error = Object.assign(new vscode.Diagnostic(new vscode.Range(1, 2, 1, 8), "wrong"), { source: "mlir" });
const check = ({ uri }) => uri.path.endsWith("both.mlir") && errors.set(uri, [error]);
vscode.workspace.textDocuments.forEach(check);
vscode.workspace.onDidOpenTextDocument(check);`;

const serverPath = `${build}/bin/bufferlens`;
const broken = "func.func @f() {\n  return %absent : i32\n}\n";

describe("an untrusted workspace", () => {
  const editor = new Editor({
    vsix: resolve("bufferlens.vsix"),
    trusted: false,
    settings: { "bufferlens.serverPath": "/absent/bufferlens" },
  });
  const server = editor.write("server", `#!/bin/sh\ntouch "$0.ran"\nexec '${serverPath}' "$@"\n`);
  editor.configure({ "bufferlens.serverPath": "${workspaceFolder}/server" });
  editor.addExtension(llvmManifest, llvmCode);
  before(() => editor.start());
  after(() => editor.stop());

  test("cannot choose the server, and a missing one is explained", async () => {
    await editor.open("a.mlir", "func.func @f(%a: memref<4xf32>) {\n  memref.dealloc %b : memref<4xf32>\n}\n");
    await editor.notification("There is no program at /absent/bufferlens. Install Bufferlens").waitFor();
    await editor.statusItem("Bufferlens").locator(".codicon-error").waitFor();
    await editor.page.locator(".notification-list-item a", { hasText: "How to Install" }).click();
    await editor.webview.getByRole("heading", { name: "Install the server" }).waitFor();
    await editor.run("View: Close Editor");
    assert.ok(!existsSync(`${server}.ran`));
  });

  test("has highlighting and comments without a server", async () => {
    const colour = (text: string) => editor.source.getByText(text, { exact: true }).first().getAttribute("class");
    await eventually(async () => assert.notEqual(await colour("func.func"), await colour("%a")));
    await editor.goTo(3);
    await editor.page.keyboard.press("Control+/");
    await editor.source.getByText("// }").waitFor();
  });

  test("takes a server from a file picker, and then drops the notice", async () => {
    const notices = editor.notification("Set Path");
    await notices.getByText("Retry").click();
    await notices.getByText("Set Path").click();
    await editor.page.getByText("Choose the bufferlens program").waitFor();
    assert.equal(await notices.count(), 1);
    await editor.row("..").waitFor();
    await editor.input.fill(serverPath);
    await editor.row("bufferlens").waitFor();
    await editor.page.keyboard.press("Enter");
    await editor.statusItem("Bufferlens").locator(".codicon-check").waitFor();
    await editor.run("Notifications: Show Notifications");
    await editor.page.locator(".notifications-center.visible").waitFor();
    assert.equal(await notices.count(), 0);
    await editor.page.keyboard.press("Escape");
  });

  test("gets its own server once it is trusted", async () => {
    await editor.statusItem("Restricted Mode").click();
    await editor.page
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await editor.page.getByText("You trust this folder").waitFor();
    await editor.page.keyboard.press("Escape");
    await editor.open("b.mlir", broken);
    await editor.source.locator(".squiggly-error").first().waitFor();
    await eventually(() => assert.ok(existsSync(`${server}.ran`)));
  });

  test("offers to end doubled errors beside LLVM's extension", async () => {
    await editor.open("both.mlir", broken);
    await editor.page.keyboard.press("Control+Shift+M");
    const ours = editor.page.locator(".markers-panel .monaco-list-row", { hasText: "undeclared SSA value" });
    await ours.first().waitFor();
    await editor.page.getByRole("button", { name: "Leave Them to LLVM's" }).click();
    await eventually(async () => assert.equal(await ours.count(), 0));
  });
});
