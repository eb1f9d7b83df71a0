import assert from "node:assert/strict";
import { test } from "node:test";
import { type Change, shiftAnchor } from "../../src/preview/anchor";

const change = (rangeOffset: number, rangeLength: number, text: string) => ({ rangeOffset, rangeLength, text });
const shift = (offset: number, changes: Change[]) => shiftAnchor({ offset, isLost: false }, changes);
const shiftOffset = (offset: number, changes: Change[]) => shift(offset, changes).offset;

test("an anchor is lost only when an edit touches it", () => {
  assert.equal(shift(10, [change(2, 5, ""), change(6, 3, "x")]).isLost, false);
  assert.equal(shift(10, [change(10, 0, "x"), change(0, 0, "x")]).isLost, true);
  assert.equal(shift(10, [change(0, 50, "x")]).isLost, true);
});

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
