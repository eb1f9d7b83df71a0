/** The x of the timeline's last stop at or before a line. The stops are written "line:x", in the order of lines. */
export function cursorX(stops: string, line: number): number | undefined {
  let found: number | undefined;
  for (const stop of stops.split(" ")) {
    const [at, x] = stop.split(":").map(Number);
    if (at === undefined || at > line) break;
    found = x;
  }
  return found;
}
