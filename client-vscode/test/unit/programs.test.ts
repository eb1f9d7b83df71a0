import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { test } from "node:test";
import { checkServer, expandPath, locateProgram } from "../../src/programs";

const folder = mkdtempSync(join(tmpdir(), "bufferlens programs "));
process.on("exit", () => rmSync(folder, { recursive: true }));

function program(name: string, script: string): string {
  writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return join(folder, name);
}

const untrusted = { home: "/home/$&", searchPath: "" };
const trusted = { ...untrusted, workspaceFolder: "/project" };

test("paths expand the home and the workspace", () => {
  assert.equal(expandPath("~/bin/x", trusted), "/home/$&/bin/x");
  assert.equal(expandPath("${workspaceFolder}/build/x", trusted), "/project/build/x");
  assert.equal(expandPath("build/~/x", trusted), "/project/build/~/x");
});

test("no path leads into an untrusted workspace", () => {
  assert.equal(expandPath("${workspaceFolder}/build/x", untrusted), undefined);
  assert.equal(expandPath("./x", untrusted), undefined);
  assert.equal(expandPath("~/x", untrusted), "/home/$&/x");
});

test("a bare name is looked up in PATH's absolute folders", () => {
  const found = program("tool", "");
  assert.equal(locateProgram("tool", { ...trusted, searchPath: `/absent:${folder}` }), found);
  assert.equal(locateProgram("tool", { ...trusted, searchPath: relative(".", folder) }), "tool");
});

test("a server of the same series is accepted", async () => {
  const line = "bufferlens 0.1.7 (MLIR 22.1.8)";
  assert.equal(await checkServer(program("good", `echo '${line}'`), "0.1.0"), line);
  assert.ok(await checkServer(program("stable", "echo bufferlens 1.4.0"), "1.2.0"));
});

test("any other server is refused, with what to do", async () => {
  const refusals: [string, RegExp][] = [
    ["bufferlens", /is not on PATH/],
    [folder, /There is no program at/],
    [program("stock", "echo LLVM version 22.1.8"), /is not a Bufferlens server/],
    [program("newer", "echo bufferlens 0.2.0"), /is version 0\.2\.0, but the extension is 0\.1\.0/],
    [program("broken", "echo cannot load libMLIR >&2; exit 127"), /cannot load libMLIR/],
  ];
  for (const [path, reason] of refusals) {
    await assert.rejects(checkServer(path, "0.1.0"), reason);
    await assert.rejects(checkServer(path, "0.1.0"), /Install Bufferlens 0\.1, or set bufferlens\.serverPath/);
  }
});
