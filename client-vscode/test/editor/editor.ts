// Drives the packaged extension in a real VS Code: code-server, shown by headless Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type FrameLocator, type Locator, type Page } from "playwright-core";
import { version } from "../../package.json";
import { locateProgram } from "../../src/programs";

export const build = resolve("../build");
/** The package that holds the server. */
export const bundledPackage = join(build, `bufferlens-${version}-linux-x64.vsix`);

/** Only a limit: every wait ends as soon as its condition holds. */
const patienceMs = 90_000;

const quietSettings = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.scrollBeyondLastLine": false,
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
};

/** Repeats `check` until it stops throwing. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  for (const deadline = Date.now() + patienceMs; ; await sleep(200)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** The text that an editor shows. Its lines are in the page in no order, and with non-breaking spaces. */
export function textOf(editor: Locator): Promise<string> {
  return editor.locator(".lines-content > .view-lines > .view-line").evaluateAll((lines) =>
    lines
      .toSorted((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
      .map((line) => line.textContent.replaceAll("\u00a0", " "))
      .join("\n"),
  );
}

export interface Options {
  /** By default, the package that holds the server. */
  vsix?: string;
  trusted?: boolean;
  settings?: object;
  viewport?: { width: number; height: number };
}

export class Editor {
  page!: Page;
  readonly root = mkdtempSync(join(tmpdir(), "bufferlens-editor-"));
  readonly workspace = join(this.root, "project");
  private readonly cleanUps: (() => unknown)[] = [() => rmSync(this.root, { recursive: true, maxRetries: 10 })];

  constructor(private readonly options: Options = {}) {
    mkdirSync(join(this.workspace, ".vscode"), { recursive: true });
    const settings = { ...quietSettings, ...options.settings };
    // To the browser, code-server is a remote machine, and paths count only in that machine's settings.
    for (const folder of ["data/User", "data/Machine"]) {
      mkdirSync(join(this.root, folder), { recursive: true });
      writeFileSync(join(this.root, folder, "settings.json"), JSON.stringify(settings));
    }
  }

  /** Adds an extension that VS Code finds when it starts. */
  addExtension(manifest: object, code: string): void {
    const folder = join(this.root, "extensions/added");
    mkdirSync(folder, { recursive: true });
    const required = { version: "1.0.0", engines: { vscode: "^1.91.0" }, main: "main.js" };
    writeFileSync(join(folder, "package.json"), JSON.stringify({ ...required, ...manifest }));
    writeFileSync(join(folder, "main.js"), code);
  }

  async start(): Promise<void> {
    const origin = await this.startCodeServer();
    const browser = await chromium.launch({
      executablePath: locateProgram("chromium", { home: "", searchPath: process.env.PATH ?? "" }),
      args: ["--disable-quic"],
    });
    this.cleanUps.unshift(() => browser.close());
    const context = await browser.newContext({
      viewport: this.options.viewport ?? { width: 1500, height: 1000 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    await context.route(
      (url) => url.origin !== origin,
      (route) => route.abort(),
    );
    context.setDefaultTimeout(patienceMs);
    this.page = await context.newPage();
    await this.page.goto(`${origin}/?folder=${encodeURIComponent(this.workspace)}`, { waitUntil: "commit" });
    await this.page.locator(".explorer-folders-view").waitFor({ timeout: 3 * patienceMs });
    await this.run("View: Toggle Primary Side Bar Visibility");
  }

  async stop(): Promise<void> {
    for (const cleanUp of this.cleanUps) await cleanUp();
  }

  private async startCodeServer(): Promise<string> {
    const folders = ["--user-data-dir", join(this.root, "data"), "--extensions-dir", join(this.root, "extensions")];
    const xdg = Object.fromEntries(["CONFIG", "DATA", "CACHE"].map((kind) => [`XDG_${kind}_HOME`, this.root]));
    const env = { ...process.env, ...xdg, EXTENSIONS_GALLERY: "{}" };
    execFileSync("code-server", [...folders, "--install-extension", this.options.vsix ?? bundledPackage], { env });

    const flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none"];
    flags.push("--disable-telemetry", "--disable-update-check", "--disable-proxy");
    if (this.options.trusted ?? true) flags.push("--disable-workspace-trust");
    const child = spawn("code-server", [...folders, ...flags], { env, detached: true, stdio: "pipe" });
    await once(child, "spawn");
    // Extension hosts outlive the browser, so the whole process group is ended.
    this.cleanUps.unshift(() => child.pid && process.kill(-child.pid, "SIGKILL"));
    child.stderr.resume();
    for await (const line of createInterface(child.stdout)) {
      const origin = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
      if (!origin) continue;
      setImmediate(() => child.stdout.resume());
      return origin;
    }
    throw new Error("code-server ended before it listened.");
  }

  /** Where the installed extension has its server. */
  get bundledServer(): string {
    const folder = readdirSync(join(this.root, "extensions")).find((name) => name.startsWith("bufferlens."));
    return join(this.root, "extensions", folder ?? "", "server/bin/bufferlens");
  }

  write(name: string, content: string | Buffer): string {
    writeFileSync(join(this.workspace, name), content, { mode: 0o755 });
    return join(this.workspace, name);
  }

  /** Replaces the workspace's settings. */
  configure(settings: object): void {
    this.write(".vscode/settings.json", JSON.stringify(settings));
  }

  /** Shows one file, and nothing else. */
  async open(name: string, content: string | Buffer): Promise<void> {
    const path = this.write(name, content);
    for (const tabs = this.page.locator(".tabs-container .tab"); (await tabs.count()) > 0;) {
      await this.run("View: Revert and Close Editor");
    }
    await this.palette(name, path);
    await this.page.locator(".tab.active", { hasText: name }).waitFor();
    await this.source.locator(".view-line").first().waitFor();
  }

  /** Repeats what opens a menu until its entry shows, since a page that loads, or a new finding, closes a menu. */
  private async reach(entry: Locator, open: () => Promise<void>): Promise<void> {
    await eventually(async () => {
      await open();
      await entry.waitFor({ timeout: 10_000 });
    });
  }

  private async palette(label: string, typed: string): Promise<void> {
    await this.reach(this.row(label), async () => {
      await this.page.keyboard.press("F1");
      await this.input.fill(typed, { timeout: 5000 });
    });
    await this.row(label).click();
  }

  run(command: string): Promise<void> {
    return this.palette(command, `>${command}`);
  }

  /** Picks an entry of a quick pick, once it has opened. */
  async choose(label: string, typed = label): Promise<void> {
    await this.input.fill(typed);
    await this.row(label).click();
  }

  /** Opens the menu of code actions whose first entry is `title`. */
  async openActions(key: string, title: string): Promise<void> {
    const entry = this.page.locator(".action-widget .monaco-list-row.action", { hasText: title });
    await this.reach(entry, () => this.page.keyboard.press(key));
  }

  goTo(line: number, column = 1): Promise<void> {
    return this.palette(`line ${line}`, `:${line}:${column}`);
  }

  get input(): Locator {
    return this.page.locator(".quick-input-widget input[type=text]");
  }

  row(label: string): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first();
  }

  get source(): Locator {
    return this.groups.first().locator(".monaco-editor").first();
  }

  get groups(): Locator {
    return this.page.locator(".editor-group-container");
  }

  previewSide(side: "original" | "modified"): Locator {
    return this.page.locator(`.monaco-diff-editor .editor.${side}`);
  }

  get webview(): FrameLocator {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  statusItem(text: string): Locator {
    return this.page.locator(".statusbar-item", { hasText: text });
  }

  notification(text: string): Locator {
    return this.page.locator(".notification-list-item", { hasText: text });
  }
}
