import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import * as preview from "../../src/preview/render";
import type { PreviewResult, Step } from "../../src/protocol";

const none = { allocations: 0, copies: 0, clones: 0, deallocs: 0 };
const printed = (text: string) => ({ text, sourceLines: [4] });

function step(pass: string, text: string, more: Partial<Step> = {}): Step {
  return { ...printed(text), pass, changed: text !== "", counts: none, delta: none, patterns: [], ...more };
}

const steps = [step("one", "b\n"), step("idle", ""), step("three", "c\n")];
const result: PreviewResult = {
  version: 1,
  before: printed("a\n"),
  after: printed("c\n"),
  steps,
  faults: [],
  arguments: [],
  error: null,
};

test("both sides get one heading, which has no source lines", () => {
  assert.deepEqual(preview.render("cse", result), {
    before: { text: "// cse\na\n", sourceLines: [null, 4] },
    after: { text: "// cse\nc\n", sourceLines: [null, 4] },
  });
});

test("a pipeline that changes nothing says so, unless it failed", () => {
  const idle = { ...result, after: result.before };
  assert.equal(preview.render("cse", idle).after.text, "// cse: no change\na\n");
  assert.equal(preview.render("cse", { ...idle, error: "x" }).after.text, "// cse\n// error: x\na\n");
});

test("every line of an error or a fault is a comment", () => {
  const faults = [{ pass: "cse", rule: "leak", message: "lost", line: 6 }];
  assert.equal(
    preview.render("cse", { ...result, faults, error: "x\r\ny\n" }).after.text,
    "// cse\n// warning: cse introduced a leak at line 7:\n//   lost\n// error: x\n// y\nc\n",
  );
});

test("a step is compared with the last one that changed something", () => {
  const { before, after } = preview.render("p", result, 2);
  assert.equal(before.text, "// p\n// Pass 3 of 3: three\n// no buffer ops\nb\n");
  assert.equal(after.text, "// p\n// Pass 3 of 3: three\n// no buffer ops\nc\n");
  assert.match(preview.render("p", result, 0).before.text, /\na\n$/);
  assert.match(preview.render("p", result, 1).after.text, /idle: no change\n.*\nb\n$/);
});

test("the summary gives the error first, then a fault, then the pass", () => {
  const faults = [{ pass: "cse", rule: "leak", message: "lost", line: null }];
  assert.deepEqual(preview.summarize("p", { ...result, faults, error: "x" }), { level: "error", text: "x" });
  assert.equal(preview.summarize("p", { ...result, faults }).level, "warning");
  assert.deepEqual(preview.summarize("p", result, 2), { level: "plain", text: "Pass 3 of 3: three" });
  assert.equal(preview.summarize("p", { ...result, after: result.before }).text, "p: no change");
});

test("input is lost when a split stops parsing, not when it is deleted or a pass fails", () => {
  const two = { ...result, before: printed("a\n\n// -----\n\nb\n") };
  assert.ok(preview.losesInput(two, { ...result, error: "x" }));
  assert.ok(preview.losesInput(result, { ...result, before: printed(""), error: "x" }));
  assert.ok(!preview.losesInput(two, result));
  assert.ok(!preview.losesInput(result, { ...result, error: "x" }));
});

test("stepping skips idle passes, and comes back to the whole pipeline", () => {
  const from = [undefined, 0, 2];
  const next = (direction: 1 | -1) => from.map((current) => preview.neighbourStep(steps, current, direction));
  assert.deepEqual(next(1), [0, 2, undefined]);
  assert.deepEqual(next(-1), [2, undefined, 0]);
});

test("counts leave out what is and was absent", () => {
  const counts = { ...none, allocations: 2, copies: 1 };
  const delta = { ...none, allocations: 2, clones: -1 };
  assert.equal(
    preview.describeCounts(step("p", "x", { counts, delta })),
    "2 allocations (+2) · 1 copy · 0 clones (−1)",
  );
});

test("patterns are grouped, with their first lines", () => {
  const patterns = [0, 0, 1, 2, 3, 4, 5].map((line) => ({ name: "A", line }));
  assert.deepEqual(
    preview.describePatterns(
      step("p", "x", { patterns: [...patterns, { name: "B", line: 8 }, { name: "C", line: null }] }),
    ),
    ["A at lines 1, 2, 3, 4, 5, …", "B at line 9", "C"],
  );
});

test("lines map both ways, to the nearest when there is no match", () => {
  const output = { text: "", sourceLines: [null, 2, 8, 8, null] };
  assert.deepEqual(preview.linesFrom(output, 8), [2, 3]);
  assert.equal(preview.nearestPrintedLine(output, 7), 2);
  assert.equal(preview.nearestSourceLine(output, 4), 8);
  assert.equal(preview.nearestSourceLine(output, 0), undefined);
});

test("a shell reads the copied command as the same words", () => {
  const words = ["--pass-pipeline=a(b{c=1 d})", "it's $HOME `x`.mlir", "", "é*", "~"];
  const output = execFileSync("sh", ["-c", preview.shellCommand(["printf", "%s\\n", ...words])], { encoding: "utf8" });
  assert.deepEqual(output.split("\n").slice(0, -1), words);
});
