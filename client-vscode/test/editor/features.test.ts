// What a user does with the extension, in one window.
import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { build, Editor, eventually, textOf } from "./editor";

const example = readFileSync("dist/example.mlir", "utf8");
const lineOf = (text: string) => example.split("\n").findIndex((line) => line.includes(text)) + 1;

const tensors = `func.func @twice(%t: tensor<8xf32>, %x: f32, %i: index) -> (tensor<8xf32>, f32) {
  %new = tensor.insert %x into %t[%i] : tensor<8xf32>
  %old = tensor.extract %t[%i] : tensor<8xf32>
  return %new, %old : tensor<8xf32>, f32
}
`;

describe("the extension", () => {
  const editor = new Editor();
  const source = () => textOf(editor.source);
  const preview = (side: "original" | "modified") => textOf(editor.previewSide(side));
  const clipboard = () => editor.page.evaluate(() => navigator.clipboard.readText());
  const press = (key: string) => editor.page.keyboard.press(key);

  async function openExample(name: string): Promise<void> {
    await editor.open(name, example);
    await editor.source.locator(".squiggly-warning").first().waitFor();
  }

  before(() => editor.start());
  after(() => editor.stop());

  test("runs the server that it holds", async () => {
    await openExample("first.mlir");
    const label = await editor.statusItem("Bufferlens").getAttribute("aria-label");
    assert.ok(label?.includes(editor.bundledServer), `${label}`);
  });

  test("applies a quick fix", async () => {
    await openExample("quick.mlir");
    await editor.goTo(lineOf("bufferization.clone"), 5);
    await editor.openActions("Control+.", "use '%flat'");
    await press("Enter");
    await eventually(async () => assert.match(await source(), /into memref<32768xf32>\n {2}return %flat :/));
    assert.match(await source(), /%weights = /);
  });

  test("applies all fixes", async () => {
    await openExample("all.mlir");
    await editor.run("Bufferlens: Apply All Safe Fixes");
    await eventually(async () => assert.match(await source(), /@softmax_rows\(%rows\)[^]*return %flat/));
  });

  test("says so when there is nothing to fix", async () => {
    await editor.run("Bufferlens: Apply All Safe Fixes");
    await editor.notification("There is no safe fix to apply").waitFor();
  });

  test("says why an action declines", async () => {
    await editor.open("large.mlir", `func.func @f() {\n${"  // padding\n".repeat(4000)}  return\n}\n`);
    await editor.openActions("Control+Shift+R", "canonical form");
    await press("Enter");
    await editor.notification("the passes change nothing in this function").waitFor();
    await editor.run("Notifications: Clear All Notifications");
  });

  test("completes an op as it is typed, and leaves Enter to make a line", async () => {
    const suggestion = (text: string) =>
      editor.page.locator(".suggest-widget.visible .monaco-list-row", { hasText: text }).first();
    const type = (text: string) => editor.page.keyboard.type(text, { delay: 100 });
    await editor.open("typed.mlir", "func.func @f(%x: f32) {\n  \n  return\n}\n");
    await editor.goTo(2, 3);
    await type("%y = arith.negf %x : ");
    await suggestion("bf16").waitFor();
    await type("f32");
    await editor.page.waitForTimeout(2000);
    await press("Enter");
    await editor.statusItem("Ln 3, Col 3").waitFor();
    for (const [typed, offered] of [
      ["memref.", "alloca_scope"],
      ["%p = arith.cmpi ", "sge"],
    ] as const) {
      await type(typed);
      await suggestion(offered).waitFor();
      for (const _ of typed) await press("Backspace");
    }
    await type("%c0 = arith.con");
    await suggestion("constant").waitFor();
    await press("Tab");
    await eventually(async () => assert.match(await source(), /^ {2}%c0 = arith\.con\w+/m));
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

  test("shows each explanation in the place of the last", async () => {
    for (const rule of ["double-free", "stack-escape"]) {
      await editor.run("Bufferlens: Explain Rule");
      await editor.row("redundant-cast").waitFor();
      await editor.choose(rule);
      await editor.page.locator(".tab.active", { hasText: rule }).waitFor();
      await eventually(async () => assert.equal(await editor.page.locator(".tabs-container .tab").count(), 2));
    }
    assert.equal(await editor.groups.count(), 2);
  });

  test("follows the editor's exclude, and a settings file above the workspace", async () => {
    const squiggle = editor.source.locator(".squiggly-warning").first();
    await openExample("excluded.mlir");
    editor.configure({ "bufferlens.exclude": ["./excluded.mlir"] });
    await squiggle.waitFor({ state: "detached" });
    editor.configure({});
    await squiggle.waitFor();
    const settings = editor.write("../.bufferlens.json", '{"exclude": ["project/**"]}');
    await squiggle.waitFor({ state: "detached" });
    rmSync(settings);
    await squiggle.waitFor();
  });

  test("shows the memory of a file's only function wherever the cursor is", async () => {
    await editor.run("Bufferlens: Show Memory");
    await editor.webview.locator("text", { hasText: "@attention" }).first().waitFor();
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
    await editor.row("bufferize-dealloc").waitFor();
    await editor.choose("bufferize");
    await eventually(async () => assert.match(await preview("modified"), /memref\.copy/));
    await editor.run("Bufferlens: Next Pass");
    await eventually(async () =>
      assert.match(await preview("modified"), /Pass \d+ of \d+: one-shot-bufferize.*\n.*1 allocation \(\+1\)/),
    );
    await editor.run("Bufferlens: Copy as mlir-opt Command");
    await eventually(async () => assert.match(await clipboard(), /^mlir-opt/));
    const command = await clipboard();
    assert.match(execSync(command, { encoding: "utf8" }), /memref\.copy/);
  });

  test("saves the source after a second preview command", async () => {
    await editor.open("saved.mlir", tensors);
    for (const [index, prepare] of [undefined, undefined, "Bufferlens: Show Memory"].entries()) {
      // The memory view hides the preview behind it.
      if (prepare) await editor.run(prepare);
      await editor.run("Bufferlens: Preview Canonicalized");
      await editor.previewSide("modified").getByText("@twice").waitFor();
      await editor.page.waitForTimeout(1000);
      await editor.page.keyboard.insertText(`// edit ${index}\n`);
      await press("Control+S");
      await eventually(() =>
        assert.ok(readFileSync(`${editor.workspace}/saved.mlir`, "utf8").includes(`edit ${index}`)),
      );
    }
  });

  test("runs a typed pipeline, shows its error, and keeps only one that ran", async () => {
    const rows = editor.page.locator(".quick-input-list .monaco-list-row");
    async function type(pipeline: string): Promise<void> {
      await editor.run("Bufferlens: Preview Pipeline");
      await rows.getByText("bufferize-dealloc").waitFor();
      await editor.page.keyboard.insertText(pipeline);
      await rows.getByText(`Run ${pipeline}`).waitFor();
      await press("Enter");
    }
    await editor.open("picked.mlir", tensors);
    await type("bufferize,cse");
    await eventually(async () => assert.match(await preview("modified"), /memref\.copy/));
    await editor.run("Bufferlens: Next Pass");
    await editor.statusItem("Pass 1 of 2: one-shot-bufferize").waitFor();
    await type("cse,canonicalise");
    await editor.statusItem("'canonicalise' is neither").waitFor();
    await editor.notification("'canonicalise' is neither").waitFor();
    await editor.run("Bufferlens: Preview Pipeline");
    await rows.getByText("bufferize,cse").waitFor();
    assert.deepEqual(await rows.filter({ hasText: "canonicalise", hasNotText: "Edit the last" }).count(), 0);
    await press("Escape");
    await editor.run("Notifications: Clear All Notifications");
  });

  test("keeps a function's preview through a broken edit, and a change on disk", async () => {
    const [first, second] = ["first", "second"].map((name) => tensors.replace("twice", name));
    await editor.open("function.mlir", `${first}`);
    await editor.source.locator(".codelens-decoration a", { hasText: "Preview" }).click();
    await editor.previewSide("modified").getByText("@first").waitFor();
    editor.write("function.mlir", `${second}${first?.replaceAll("%old", "%older")}`);
    await eventually(async () => assert.match(await preview("modified"), /@first[^]*%older/));
    editor.write("function.mlir", `${second}${first?.replace("tensor.extract", "tensor.")}`);
    await editor.statusItem("Out of date: line 8").waitFor();
    assert.match(await preview("modified"), /@first[^]*%older/);
  });

  test("previews a plugin's pass, and copies a command that loads each plugin", async () => {
    editor.configure({ "bufferlens.passPlugins": [`${build}/lib/PoolPlugin.so`] });
    await editor.open("plugin.mlir", `${example}// -----\n${example}`);
    await eventually(async () => {
      await editor.run("Bufferlens: Preview Pipeline");
      await editor.page.locator(".quick-input-list").getByText("bufferize-dealloc").waitFor();
      await editor.choose("pool-release-first,cleanup");
      await editor.page
        .locator(".statusbar-item", { hasText: "pool-release-first,cleanup" })
        .waitFor({ timeout: 15_000 });
    });
    await editor.run("Bufferlens: Copy as mlir-opt Command");
    await eventually(async () => assert.match(await clipboard(), /plugin\.mlir$/));
    assert.equal(execSync(await clipboard(), { encoding: "utf8" }).match(/@attention/g)?.length, 2);
  });

  test("opens what a pass did from the lens on its dump", async () => {
    const command = "mlir-opt-22 --cse --one-shot-bufferize --mlir-print-ir-after-all --mlir-timing 2>&1";
    await editor.open("log.mlir", execSync(command, { input: tensors }));
    await editor.source.locator(".codelens-decoration a", { hasText: "allocations 1 (+1)" }).click();
    await eventually(async () => assert.match(await preview("original"), /tensor\.insert/));
    await eventually(async () => assert.match(await preview("modified"), /memref\.copy/));
    assert.equal(await editor.source.locator(".squiggly-error").count(), 0);
  });

  test("opens bytecode as text, follows the file, and says when it is damaged", async () => {
    const bytecode = execFileSync("mlir-opt-22", ["--emit-bytecode"], { input: tensors });
    await editor.open("code[1].mlirbc", bytecode.subarray(0, 60));
    await eventually(async () => assert.match(await source(), /cannot be shown as text/));
    editor.write("code[1].mlirbc", bytecode);
    await eventually(async () => assert.match(await source(), /func\.func @twice/));
    editor.write("code[1].mlirbc", "text");
    await eventually(async () => assert.match(await source(), /it is not MLIR bytecode/));
  });

  test("prefers a server named in the settings, and recovers when it is killed", async () => {
    const server = editor.write("server", `#!/bin/sh\necho $$ >"$0.pid"\nexec '${editor.bundledServer}' "$@"\n`);
    const serverPid = () => Number(readFileSync(`${server}.pid`, "utf8"));
    editor.configure({ "bufferlens.serverPath": "${workspaceFolder}/server" });
    await eventually(serverPid);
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
