// Keeps an offset on the same text while a document is edited.

export interface Change {
  rangeOffset: number;
  rangeLength: number;
  text: string;
}

/** Each change is relative to the text that the one before it left. */
export function shiftOffset(offset: number, changes: readonly Change[]): number {
  for (const { rangeOffset, rangeLength, text } of changes) {
    if (rangeOffset + rangeLength <= offset) offset += text.length - rangeLength;
    else offset = Math.min(offset, rangeOffset + text.length);
  }
  return offset;
}
