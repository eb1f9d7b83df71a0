// What the memory view's page and the extension tell each other.
export type ToView = { kind: "draw"; svg: string; label: string; line: number } | { kind: "notice"; text: string };

/** The page sends its width when it has loaded, and whenever that changes. */
export type FromView = { kind: "width"; width: number } | { kind: "reveal"; line: number; character: number };
