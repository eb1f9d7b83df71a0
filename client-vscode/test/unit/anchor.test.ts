import assert from "node:assert/strict";
import { test } from "node:test";
import { shiftOffset } from "../../src/preview/anchor";

const change = (rangeOffset: number, rangeLength: number, text: string) => ({ rangeOffset, rangeLength, text });

test("an anchor moves with edits before it, and not with those after it", () => {
  assert.equal(shiftOffset(10, [change(2, 0, "abc")]), 13);
  assert.equal(shiftOffset(10, [change(2, 5, "")]), 5);
  assert.equal(shiftOffset(10, [change(10, 0, "\n\n")]), 12);
  assert.equal(shiftOffset(10, [change(11, 4, "x")]), 10);
  assert.equal(shiftOffset(10, [change(0, 0, "12345"), change(12, 0, "x")]), 16);
});

test("an anchor in replaced text stays within what replaces it", () => {
  assert.equal(shiftOffset(10, [change(8, 6, "")]), 8);
  assert.equal(shiftOffset(10, [change(0, 50, "x".repeat(40))]), 10);
});
