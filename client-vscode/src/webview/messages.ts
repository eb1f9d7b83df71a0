// What the memory view's page and the extension tell each other.
export type ToView = { kind: "draw"; svg: string; label: string; line: number } | { kind: "notice"; text: string };

export type FromView = { kind: "ready" } | { kind: "reveal"; line: number; character: number };
