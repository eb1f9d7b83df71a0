// Turns the paths in settings into programs that are safe to run, and checks the server's version.
import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import * as path from "node:path";
import { promisify } from "node:util";

export interface Surroundings {
  home: string;
  searchPath: string;
  /** Absent if no folder is open, or if it is not trusted. */
  workspaceFolder?: string;
}

/**
 * The absolute path that a setting names. A path that depends on the workspace has none without a trusted
 * one, even in the user's own settings: `${workspaceFolder}/build/bin/bufferlens` is the workspace's code.
 */
export function expandPath(setting: string, { home, workspaceFolder }: Surroundings): string | undefined {
  const parts = setting.replace(/^~(?=$|\/)/, () => home).split("${workspaceFolder}");
  if (workspaceFolder !== undefined) return path.resolve(workspaceFolder, parts.join(workspaceFolder));
  const [only] = parts;
  return parts.length === 1 && only && path.isAbsolute(only) ? only : undefined;
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Like `expandPath`, but a bare name is looked up on PATH, and stays bare if it is not there. */
export function locateProgram(setting: string, surroundings: Surroundings): string | undefined {
  if (setting.includes("/")) return expandPath(setting, surroundings);
  const folders = surroundings.searchPath.split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return folders.map((folder) => path.join(folder, setting)).find(isProgram) ?? setting;
}

/** The part of a version that client and server must share. */
function series(version: string): string {
  return version.split(".", version.startsWith("0.") ? 2 : 1).join(".");
}

/** Returns the server's version line, or throws an error that says what to do. */
export async function checkServer(program: string, clientVersion: string): Promise<string> {
  const advice = `Install Bufferlens ${series(clientVersion)}, or set bufferlens.serverPath to it.`;
  if (!path.isAbsolute(program)) throw new Error(`'${program}' is not on PATH. ${advice}`);
  if (!isProgram(program)) throw new Error(`There is no program at ${program}. ${advice}`);
  const { stdout } = await promisify(execFile)(program, ["--version"], {
    cwd: path.dirname(program),
    timeout: 30_000,
  }).catch((error: Error) => {
    throw new Error(`${error.message.trim()}. ${advice}`, { cause: error });
  });
  const [line, version] = /^bufferlens (\d+\.\d+\.\d+).*/m.exec(stdout) ?? [];
  if (!line || !version) throw new Error(`${program} is not a Bufferlens server. ${advice}`);
  if (series(version) !== series(clientVersion)) {
    throw new Error(`${program} is version ${version}, but the extension is ${clientVersion}. ${advice}`);
  }
  return line;
}
