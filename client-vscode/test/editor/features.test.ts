// What a user does with the extension, in one window.
import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { Editor, eventually, serverPath, textOf } from "./editor";

const example = readFileSync("dist/example.mlir", "utf8");
const lineOf = (text: string) => example.split("\n").findIndex((line) => line.includes(text)) + 1;

const tensors = `func.func @twice(%t: tensor<8xf32>, %x: f32, %i: index) -> (tensor<8xf32>, f32) {
  %new = tensor.insert %x into %t[%i] : tensor<8xf32>
  %old = tensor.extract %t[%i] : tensor<8xf32>
  return %new, %old : tensor<8xf32>, f32
}
`;

describe("the extension", () => {
  const editor = new Editor({ settings: { "bufferlens.serverPath": "${workspaceFolder}/server" } });
  const server = editor.write("server", `#!/bin/sh\necho $$ >"$0.pid"\nexec '${serverPath}' "$@"\n`);
  const serverPid = () => Number(readFileSync(`${server}.pid`, "utf8"));
  const source = () => textOf(editor.source);
  const preview = (side: "original" | "modified") => textOf(editor.previewSide(side));
  const press = (key: string) => editor.page.keyboard.press(key);

  async function openExample(name: string): Promise<void> {
    await editor.open(name, example);
    await editor.source.locator(".squiggly-warning").first().waitFor();
  }

  before(() => editor.start());
  after(() => editor.stop());

  test("applies a quick fix", async () => {
    await openExample("quick.mlir");
    await editor.goTo(lineOf("bufferization.clone"), 5);
    await press("Control+.");
    await editor.page.locator(".action-widget .monaco-list-row.action", { hasText: "use '%flat'" }).waitFor();
    await press("Enter");
    await eventually(async () => assert.match(await source(), /into memref<32768xf32>\n {2}return %flat :/));
    assert.match(await source(), /%weights = /);
  });

  test("applies all fixes", async () => {
    await openExample("all.mlir");
    await editor.run("Bufferlens: Apply All Safe Fixes");
    await eventually(async () => assert.match(await source(), /@softmax_rows\(%rows\)[^]*return %flat/));
  });

  test("applies all fixes on save", async () => {
    editor.configure({ "editor.codeActionsOnSave": { "source.fixAll.bufferlens": "explicit" } });
    await openExample("save.mlir");
    await eventually(async () => {
      await press("Control+S");
      assert.match(readFileSync(`${editor.workspace}/save.mlir`, "utf8"), /return %flat/);
    });
  });

  test("hovers with a buffer's size, and explains a finding", async () => {
    await openExample("hover.mlir");
    const hover = editor.page.locator(".monaco-hover:visible");
    await editor.goTo(lineOf("%scores = "), 5);
    await editor.run("Show or Focus Hover");
    await hover.getByText("1 MiB").first().waitFor();
    await editor.goTo(lineOf("bufferization.clone"), 5);
    await editor.run("Show or Focus Hover");
    await hover.locator("a", { hasText: "redundant-clone" }).dispatchEvent("click");
    await editor.webview.getByRole("heading", { name: "redundant-clone" }).waitFor();
  });

  test("shows inlay hints, and follows a change of settings", async () => {
    await editor.open("hints.mlir", tensors + example);
    await eventually(async () => assert.match(await source(), /tensor\.insert.*cop(y|ies)/));
    assert.doesNotMatch(await source(), /%scores = .*1 MiB/);
    editor.configure({ "bufferlens.inlayHints.sizes": true });
    await eventually(async () => assert.match(await source(), /%scores = .*1 MiB/));
    editor.configure({});
    await eventually(async () => assert.doesNotMatch(await source(), /%scores = .*1 MiB/));
  });

  test("opens the memory view from the code lens, and goes to what is clicked", async () => {
    await openExample("memory.mlir");
    await editor.source.locator(".codelens-decoration a", { hasText: "peak" }).click();
    const line = lineOf("%context = ");
    await editor.webview
      .locator(`[data-line="${line - 1}"]`)
      .first()
      .click();
    await editor.statusItem(`Ln ${line}, Col 3`).waitFor();
  });

  test("marks the buffers of the cursor's line in a memory view that fits its pane", async () => {
    await editor.goTo(lineOf("linalg.matmul ins(%scores"));
    await editor.webview.locator(".current[data-buffer-lines]", { hasText: "%scores" }).first().waitFor();
    await editor.webview.locator('[data-cursor][visibility="visible"]').waitFor();
    const pane = await editor.webview.locator("#drawing").evaluate((drawing) => drawing.clientWidth);
    await editor.webview.locator(`svg[width="${pane}"]`).waitFor();
  });

  test("redraws the memory view when the project's settings change", async () => {
    const settings = editor.write(".bufferlens.json", '{"version": 1, "deallocation": "pipeline"}');
    await editor.webview.locator("text", { hasText: "not freed" }).waitFor();
    rmSync(settings);
    await editor.webview.locator("text", { hasText: "not freed" }).waitFor({ state: "detached" });
  });

  test("keeps the memory view in step with edits, and names in it as text", async () => {
    await editor.goTo(lineOf("func.func @attention"), "func.func @attention".length + 1);
    for (const _ of "attention") await press("Backspace");
    await editor.page.keyboard.insertText('"<b>x</b>"');
    await editor.webview.locator("text", { hasText: "<b>x</b>" }).first().waitFor();
  });

  test("previews the canonical form, follows edits and jumps to the source", async () => {
    await editor.open(
      "sum.mlir",
      "func.func @f() -> i32 {\n  %two = arith.constant 2 : i32\n  %sum = arith.addi %two, %two : i32\n  return %sum : i32\n}\n",
    );
    await editor.page.getByRole("button", { name: "Preview Canonicalized" }).click();
    await eventually(async () => assert.match(await preview("modified"), /arith.constant 4 : i32/));
    await editor.source.click();
    await editor.goTo(2, 26);
    await editor.page.keyboard.insertText("1");
    await eventually(async () => assert.match(await preview("modified"), /arith.constant 42 : i32/));
    await editor.previewSide("modified").getByText("return").last().click();
    await press("F12");
    await editor.statusItem("Ln 4, Col 3").waitFor();
  });

  test("steps through a pipeline, and copies its command", async () => {
    await editor.open("steps.mlir", tensors);
    await editor.run("Bufferlens: Preview Pipeline");
    await editor.choose("bufferize");
    await eventually(async () => assert.match(await preview("modified"), /memref\.copy/));
    await editor.run("Bufferlens: Next Pass");
    await eventually(async () =>
      assert.match(await preview("modified"), /Pass \d+ of \d+: one-shot-bufferize.*\n.*1 allocation \(\+1\)/),
    );
    await editor.run("Bufferlens: Copy as mlir-opt Command");
    const clipboard = () => editor.page.evaluate(() => navigator.clipboard.readText());
    await eventually(async () => assert.match(await clipboard(), /^mlir-opt /));
    const command = await clipboard();
    assert.match(execSync(command.replace(/^mlir-opt/, "mlir-opt-22"), { encoding: "utf8" }), /memref\.copy/);
  });

  test("opens bytecode as text", async () => {
    await editor.open("code.mlirbc", execFileSync("mlir-opt-22", ["--emit-bytecode"], { input: tensors }));
    await eventually(async () => assert.match(await source(), /func\.func @twice/));
  });

  test("recovers when the server is killed", async () => {
    await openExample("killed.mlir");
    const killed = serverPid();
    process.kill(killed, "SIGKILL");
    await eventually(() => assert.notEqual(serverPid(), killed));
    await editor.goTo(lineOf("return %result"), 11);
    await editor.page.keyboard.insertText("no_");
    await editor.source.locator(".squiggly-error").first().waitFor();
    await editor.statusItem("Bufferlens").locator(".codicon-check").waitFor();
  });
});
