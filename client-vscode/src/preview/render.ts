// Turns a preview's result into the two texts of a diff, and maps lines between them and the source.
import type { Counts, PreviewResult, Printed, Step } from "../protocol";

export type Side = "before" | "after";

export type Sides = Record<Side, Printed>;

const nouns: [keyof Counts, string][] = [
  ["allocations", "allocation"],
  ["copies", "copy"],
  ["clones", "clone"],
  ["deallocs", "dealloc"],
];

/** "2 allocations (−1) · 1 copy" */
export function describeCounts({ counts, delta, peak, stack }: Step): string {
  const parts = nouns
    .filter(([plural]) => counts[plural] !== 0 || delta[plural] !== 0)
    .map(([plural, singular]) => {
      const change = delta[plural] === 0 ? "" : ` (${delta[plural] > 0 ? "+" : "−"}${Math.abs(delta[plural])})`;
      return `${counts[plural]} ${counts[plural] === 1 ? singular : plural}${change}`;
    });
  if (peak) parts.push(`peak ${peak}`);
  if (stack) parts.push(`stack ${stack}`);
  return parts.join(" · ") || "no buffer ops";
}

const listedLines = 5;

/** One line for each pattern, with the source lines where it fired. */
export function describePatterns({ patterns }: Step): string[] {
  const linesOf = new Map<string, Set<number>>();
  for (const { name, line } of patterns) {
    const lines = linesOf.get(name) ?? new Set();
    linesOf.set(name, line === null ? lines : lines.add(line + 1));
  }
  return [...linesOf].map(([name, lines]) => {
    if (lines.size === 0) return name;
    const listed = [...lines].slice(0, listedLines).join(", ") + (lines.size > listedLines ? ", …" : "");
    return `${name} at ${lines.size === 1 ? "line" : "lines"} ${listed}`;
  });
}

/** The next pass in `direction` that changed something. `undefined` is the whole pipeline, which closes the ring. */
export function neighbourStep(steps: Step[], current: number | undefined, direction: 1 | -1): number | undefined {
  const changed = steps.flatMap((step, index) => (step.changed ? [index] : []));
  return direction > 0
    ? changed.find((index) => index > (current ?? -1))
    : changed.findLast((index) => index < (current ?? Infinity));
}

/** Both sides get the same heading, so that the diff does not mark it. */
function withHeading(heading: string[], { before, after }: Sides): Sides {
  const lines = heading.flatMap((entry) => entry.trimEnd().split(/\r\n?|\n/)).map((line) => `// ${line}\n`);
  const prefix = ({ text, sourceLines }: Printed): Printed => ({
    text: lines.join("") + text,
    sourceLines: [...lines.map(() => null), ...sourceLines],
  });
  return { before: prefix(before), after: prefix(after) };
}

export function renderMessage(title: string, message: string): Sides {
  const empty = { text: "", sourceLines: [] };
  return withHeading([title, message], { before: empty, after: empty });
}

export function render(title: string, result: PreviewResult, stepIndex?: number): Sides {
  const problems = result.faults.map(
    ({ pass, rule, message, line }) =>
      `warning: ${pass} introduced ${/^[aeio]|^un/.test(rule) ? "an" : "a"} ${rule}${line === null ? "" : ` at line ${line + 1}`}:\n  ${message}`,
  );
  if (result.error !== null) problems.push(`error: ${result.error}`);

  const step = stepIndex === undefined ? undefined : result.steps[stepIndex];
  if (stepIndex === undefined || !step) {
    const idle = result.error === null && result.before.text === result.after.text;
    return withHeading([idle ? `${title}: no change` : title, ...problems], result);
  }
  const before = result.steps.slice(0, stepIndex).findLast((earlier) => earlier.changed) ?? result.before;
  const heading = [
    title,
    `Pass ${stepIndex + 1} of ${result.steps.length}: ${step.pass}${step.changed ? "" : ": no change"}`,
    describeCounts(step),
    ...describePatterns(step).map((pattern) => `  ${pattern}`),
    ...problems,
  ];
  return withHeading(heading, { before, after: step.changed ? step : before });
}

export function linesFrom({ sourceLines }: Printed, sourceLine: number): number[] {
  return sourceLines.flatMap((line, index) => (line === sourceLine ? [index] : []));
}

/** The first printed line that comes from `sourceLine` or, if a pass erased that, from the closest line to it. */
export function nearestPrintedLine({ sourceLines }: Printed, sourceLine: number): number | undefined {
  let nearest: number | undefined;
  let distance = Infinity;
  sourceLines.forEach((line, index) => {
    if (line === null || Math.abs(line - sourceLine) >= distance) return;
    nearest = index;
    distance = Math.abs(line - sourceLine);
  });
  return nearest;
}

/** The source of a printed line; one with none, such as a closing brace, takes that of a line above. */
export function nearestSourceLine({ sourceLines }: Printed, printedLine: number): number | undefined {
  return sourceLines.slice(0, printedLine + 1).findLast((line) => line !== null) ?? undefined;
}

export function shellCommand(words: string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(" ");
}
