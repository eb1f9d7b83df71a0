// Keeps text that came from a file or a program from being read as markup.

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A notification shows `[label](command:...)` as a link, and the status bar `$(name)` as an icon. */
export function plain(text: string): string {
  return text.replaceAll("](", "] (").replaceAll("$(", "$ (");
}

export function commentLines(text: string): string[] {
  return text
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((line) => `// ${line}\n`);
}
