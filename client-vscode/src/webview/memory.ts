// The memory view's page: shows the server's SVG, follows the cursor's line and reports clicks.
import { cursorX } from "./cursor";
import type { FromView, ToView } from "./messages";

declare function acquireVsCodeApi(): { postMessage(message: FromView): void };

const host = acquireVsCodeApi();
const notice = document.querySelector("#notice");
const drawing = document.querySelector("#drawing");
if (!notice || !drawing) throw new Error("The page is incomplete.");

let shownSvg = "";
let shownLine = -1;
let sentWidth = 0;

function draw(parent: Element, svg: string): void {
  // Moving the cursor within a function must not reset the scroll position or the focus.
  if (svg === shownSvg) return;
  shownSvg = svg;
  parent.replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
  for (const place of parent.querySelectorAll("[data-line]")) {
    place.setAttribute("tabindex", "0");
    place.setAttribute("role", "link");
  }
}

function isInView(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 0 && bottom <= window.innerHeight;
}

/** Marks the op on a line and the buffers that it touches, and brings one of them into view. */
function followCursor(parent: Element, line: number): void {
  for (const place of parent.querySelectorAll<SVGElement>("[data-line]")) {
    const lines = place.dataset.bufferLines ?? place.dataset.line ?? "";
    place.classList.toggle("current", lines.split(" ").includes(String(line)));
  }
  for (const cursor of parent.querySelectorAll<SVGElement>("[data-cursor]")) {
    const x = cursorX(cursor.dataset.cursor ?? "", line);
    cursor.setAttribute("visibility", x === undefined ? "hidden" : "visible");
    cursor.setAttribute("x", String(x ?? 0));
  }
  const buffers = [...parent.querySelectorAll(".current[data-buffer-lines]")];
  if (line !== shownLine && !buffers.some(isInView)) buffers.at(-1)?.scrollIntoView({ block: "nearest" });
  shownLine = line;
}

function reveal({ target }: Event): void {
  const place = target instanceof Element ? target.closest("[data-line]") : null;
  if (!(place instanceof SVGElement)) return;
  host.postMessage({ kind: "reveal", line: Number(place.dataset.line), character: Number(place.dataset.character) });
}

window.addEventListener("message", ({ data }: MessageEvent<ToView>) => {
  // The last drawing stays, dimmed, so that a half-typed line does not blank the view.
  drawing.toggleAttribute("inert", data.kind === "notice");
  notice.textContent = data.kind === "notice" ? data.text : "";
  if (data.kind === "notice") return;
  draw(drawing, data.svg);
  drawing.setAttribute("aria-label", data.label);
  followCursor(drawing, data.line);
});
window.addEventListener("click", reveal);
window.addEventListener("keydown", (event) => {
  if (event.key === "Enter") reveal(event);
});
new ResizeObserver(() => {
  if (drawing.clientWidth === sentWidth) return;
  sentWidth = drawing.clientWidth;
  host.postMessage({ kind: "width", width: sentWidth });
}).observe(drawing);
