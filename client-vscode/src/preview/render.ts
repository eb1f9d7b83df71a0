// Turns a preview's result into the two texts of a diff, and maps lines between them and the source.
import type { Counts, PreviewResult, Printed, Step } from "../protocol";
import { commentLines } from "../text";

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
  const lines = heading.flatMap(commentLines);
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

function describeStep({ steps }: PreviewResult, index: number, step: Step): string {
  return `Pass ${index + 1} of ${steps.length}: ${step.pass}${step.changed ? "" : ": no change"}`;
}

function describeFault({ pass, rule, message, line }: PreviewResult["faults"][number]): string {
  const article = /^[aeio]|^un/.test(rule) ? "an" : "a";
  return `${pass} introduced ${article} ${rule}${line === null ? "" : ` at line ${line + 1}`}:\n  ${message}`;
}

export function changesNothing({ before, after }: PreviewResult): boolean {
  return before.text === after.text;
}

function countSplits({ before }: PreviewResult): number {
  return before.text ? before.text.split("\n// -----\n").length : 0;
}

/** Whether `next` lacks a split, or all, that `last` showed, because that no longer parses. */
export function losesInput(last: PreviewResult, next: PreviewResult): boolean {
  return next.error !== null && next.error !== last.error && countSplits(next) < countSplits(last);
}

export interface Summary {
  level: "plain" | "warning" | "error";
  text: string;
}

/** What the heading says first, for where it stays in sight. */
export function summarize(title: string, result: PreviewResult, stepIndex?: number): Summary {
  const step = stepIndex === undefined ? undefined : result.steps[stepIndex];
  const place = stepIndex !== undefined && step ? describeStep(result, stepIndex, step) : undefined;
  const problem = result.error ?? result.faults.map(describeFault)[0];
  if (problem === undefined)
    return { level: "plain", text: place ?? (changesNothing(result) ? `${title}: no change` : title) };
  return { level: result.error === null ? "warning" : "error", text: place ? `${place} · ${problem}` : problem };
}

export function render(title: string, result: PreviewResult, stepIndex?: number): Sides {
  const problems = result.faults.map((fault) => `warning: ${describeFault(fault)}`);
  if (result.error !== null) problems.push(`error: ${result.error}`);

  const step = stepIndex === undefined ? undefined : result.steps[stepIndex];
  if (stepIndex === undefined || !step) {
    const idle = result.error === null && changesNothing(result);
    return withHeading([idle ? `${title}: no change` : title, ...problems], result);
  }
  const before = result.steps.slice(0, stepIndex).findLast((earlier) => earlier.changed) ?? result.before;
  const heading = [
    title,
    describeStep(result, stepIndex, step),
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
