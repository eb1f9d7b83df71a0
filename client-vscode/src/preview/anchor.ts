// Keeps an offset on the same text while a document is edited.

export interface Change {
  rangeOffset: number;
  rangeLength: number;
  text: string;
}

export interface Anchor {
  offset: number;
  /** An edit has touched the place, so other text may stand there now. */
  isLost: boolean;
}

/** Each change is relative to the text that the one before it left. */
export function shiftAnchor({ offset, isLost }: Anchor, changes: readonly Change[]): Anchor {
  for (const { rangeOffset, rangeLength, text } of changes) {
    isLost ||= rangeOffset <= offset && offset <= rangeOffset + rangeLength;
    if (rangeOffset + rangeLength <= offset) offset += text.length - rangeLength;
    else offset = Math.min(offset, rangeOffset + text.length);
  }
  return { offset, isLost };
}
