// Finding the server, in a workspace that is not trusted at first.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { Editor, eventually, serverPath } from "./editor";

describe("an untrusted workspace", () => {
  const editor = new Editor({ trusted: false, settings: { "bufferlens.serverPath": "/absent/bufferlens" } });
  const server = editor.write("server", `#!/bin/sh\ntouch "$0.ran"\nexec '${serverPath}' "$@"\n`);
  editor.configure({ "bufferlens.serverPath": "${workspaceFolder}/server" });
  before(() => editor.start());
  after(() => editor.stop());

  test("cannot choose the server, and a missing one is explained", async () => {
    await editor.open("a.mlir", "func.func @f(%a: memref<4xf32>) {\n  memref.dealloc %b : memref<4xf32>\n}\n");
    await editor.notification("There is no program at /absent/bufferlens. Install Bufferlens").waitFor();
    await editor.statusItem("Bufferlens").locator(".codicon-error").waitFor();
    await editor.page.getByRole("button", { name: "How to Install" }).click();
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

  test("gets its own server once it is trusted", async () => {
    await editor.statusItem("Restricted Mode").click();
    await editor.page
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await editor.page.getByText("You trust this folder").waitFor();
    await editor.page.keyboard.press("Escape");
    await editor.open("b.mlir", "func.func @f() {\n  return %absent : i32\n}\n");
    await editor.source.locator(".squiggly-error").first().waitFor();
    assert.ok(existsSync(`${server}.ran`));
  });
});
