import assert from "node:assert/strict";
import { test } from "node:test";
import { cursorX } from "../../src/webview/cursor";

test("the cursor stands at the last op on or before its line", () => {
  const stops = "3:10 5:40 9:70";
  assert.deepEqual(
    [2, 3, 4, 5, 100].map((line) => cursorX(stops, line)),
    [undefined, 10, 10, 40, 70],
  );
});
