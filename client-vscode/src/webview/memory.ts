// The memory view's page: shows the server's SVG, marks the cursor's line and reports clicks.
import type { FromView, ToView } from "./messages";

declare function acquireVsCodeApi(): { postMessage(message: FromView): void };

const host = acquireVsCodeApi();
const notice = document.querySelector("#notice");
const drawing = document.querySelector("#drawing");
if (!notice || !drawing) throw new Error("The page is incomplete.");

let shownSvg = "";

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
  for (const place of drawing.querySelectorAll<SVGElement>("[data-line]")) {
    place.classList.toggle("current", Number(place.dataset.line) === data.line);
  }
});
window.addEventListener("click", reveal);
window.addEventListener("keydown", (event) => {
  if (event.key === "Enter") reveal(event);
});
host.postMessage({ kind: "ready" });
