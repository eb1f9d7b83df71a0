// Takes each screen in a light and a dark theme. docs/images/editor.png is dark-memory.png.
import { readFileSync } from "node:fs";
import { Editor } from "./editor";

const example = readFileSync("dist/example.mlir", "utf8");
const cloneLine = example.split("\n").findIndex((line) => line.includes("bufferization.clone")) + 1;

async function shoot(editor: Editor, theme: string): Promise<void> {
  const { page } = editor;
  async function take(name: string): Promise<void> {
    await page.waitForTimeout(2000);
    await page.screenshot({ path: `out/screenshots/${theme}-${name}.png` });
  }

  await editor.open("attention.mlir", example);
  await editor.source.locator(".codelens-decoration a", { hasText: "peak" }).click();
  await editor.webview.locator("svg").waitFor();
  await editor.goTo(cloneLine, 5);
  await editor.openActions("Control+.", "use '%flat'");
  await take("memory");
  await page.keyboard.press("Escape");

  await editor.run("Bufferlens: Explain Rule");
  await editor.row("redundant-cast").waitFor();
  await editor.choose("redundant-clone");
  await page.locator(".tab", { hasText: "redundant-clone" }).waitFor();
  await take("explanation");

  await editor.open("attention.mlir", example);
  await editor.run("Bufferlens: Preview Canonicalized");
  await editor.previewSide("modified").getByText("@attention").waitFor();
  await editor.run("Bufferlens: Next Pass");
  await editor.previewSide("modified").getByText("Pass 1").waitFor();
  await editor.goTo(cloneLine, 5);
  await editor.run("Show or Focus Hover");
  await take("preview");
}

async function main(): Promise<void> {
  for (const theme of ["Dark", "Light"]) {
    const editor = new Editor({
      viewport: { width: 1400, height: 760 },
      settings: {
        "workbench.colorTheme": `Default ${theme} Modern`,
        "workbench.activityBar.location": "hidden",
        "breadcrumbs.enabled": false,
        "editor.fontSize": 13,
      },
    });
    try {
      await editor.start();
      await shoot(editor, theme.toLowerCase());
    } finally {
      await editor.stop();
    }
  }
}

void main();
