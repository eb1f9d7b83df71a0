// Reads the user's settings: how to start the server, and what to tell it.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { workspace } from "vscode";
import { contributes } from "../package.json";
import { expandPath, locateProgram, type Surroundings } from "./programs";

export interface Launch {
  command: string;
  args: string[];
  cwd: string;
}

const flags = {
  dialectPlugins: "--load-dialect-plugin",
  passPlugins: "--load-pass-plugin",
  irdlFiles: "--irdl-file",
};

function keysOf(...sections: string[]): string[] {
  return contributes.configuration
    .filter((section) => sections.includes(section.id))
    .flatMap((section) => Object.keys(section.properties))
    .map((key) => key.slice("bufferlens.".length));
}

function surroundings(): Surroundings {
  return {
    home: homedir(),
    searchPath: process.env.PATH ?? "",
    workspaceFolder: workspace.isTrusted ? workspace.workspaceFolders?.[0]?.uri.fsPath : undefined,
  };
}

// VS Code itself hides an untrusted workspace's values of these: see `restrictedConfigurations`.
function program(key: "serverPath" | "optPath"): string | undefined {
  const setting = workspace.getConfiguration("bufferlens").get(key, "");
  return setting ? locateProgram(setting, surroundings()) : undefined;
}

/** The program for a command that the user will run. Debian's has its version in its name. */
export function optCommand(): string {
  const debian = "mlir-opt-22";
  return program("optPath") ?? (locateProgram(debian, surroundings()) === debian ? "mlir-opt" : debian);
}

/** The flags that load dialects and passes, which `mlir-opt` takes too. */
export function pluginFlags(): string[] {
  const configuration = workspace.getConfiguration("bufferlens");
  return Object.entries(flags).flatMap(([key, flag]) =>
    configuration
      .get<string[]>(key, [])
      .flatMap((setting) => expandPath(setting, surroundings()) ?? [])
      .map((file) => `${flag}=${file}`),
  );
}

/** A package for one platform holds `bundled`. */
export function launch(bundled: string): Launch {
  const here = surroundings();
  const unnamed = existsSync(bundled) ? bundled : locateProgram("bufferlens", here);
  return {
    command: program("serverPath") ?? unnamed ?? "bufferlens",
    args: pluginFlags(),
    cwd: here.workspaceFolder ?? here.home,
  };
}

/** Only what the user has set, since each key overrides `.bufferlens.json`. */
export function serverSettings(): Record<string, unknown> {
  const configuration = workspace.getConfiguration("bufferlens");
  const settings: Record<string, unknown> = { optPath: program("optPath") };
  const groups: Record<string, Record<string, unknown>> = {};
  for (const key of keysOf("editor", "project")) {
    const values = configuration.inspect(key);
    if ((values?.workspaceValue ?? values?.globalValue) === undefined) continue;
    const [group = key, name] = key.split(".");
    if (name) (groups[group] ??= {})[name] = configuration.get(key);
    else settings[key] = configuration.get(key);
  }
  return { ...settings, ...groups };
}
