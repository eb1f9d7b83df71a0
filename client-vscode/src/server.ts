// Runs the language server, and keeps it in step with the settings.
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  type FileEvent,
  LanguageClient,
  type LanguageClientOptions,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import { version } from "../package.json";
import { resolveCodeAction } from "./codeActions";
import { checkServer } from "./programs";
import { watchOuterSettings } from "./projectFiles";
import type { Requests } from "./protocol";
import { type Launch, launch, serverSettings } from "./settings";
import { messageOf } from "./text";
import { explainLink, sourceSelector } from "./uris";

export interface Status {
  state: "starting" | "running" | "failed";
  detail: string;
}

export class Server implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("Bufferlens", { log: true });
  private readonly statusChanged = new vscode.EventEmitter<Status>();
  readonly onDidChangeStatus = this.statusChanged.event;
  private readonly answersChanged = new vscode.EventEmitter<void>();
  /** Fires when a request may get another answer though no document changed. */
  readonly onDidChangeAnswers = this.answersChanged.event;

  private readonly subscriptions: vscode.Disposable;
  private client?: LanguageClient;
  private launched?: Launch;
  /** Restarts wait for each other, and requests for them. */
  private ready: Promise<void> = Promise.resolve();

  constructor(private readonly bundledServer: string) {
    const reconfigure = (): Promise<void> => this.reconfigure();
    this.subscriptions = vscode.Disposable.from(
      this.log,
      this.statusChanged,
      this.answersChanged,
      watchOuterSettings((event) => void this.reportFile(event)),
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("bufferlens") && reconfigure()),
      vscode.workspace.onDidGrantWorkspaceTrust(reconfigure),
      vscode.workspace.onDidChangeWorkspaceFolders(reconfigure),
      vscode.commands.registerCommand("bufferlens.restart", () => this.restart()),
      vscode.commands.registerCommand("bufferlens.showLog", () => this.log.show()),
    );
  }

  async whenRunning(): Promise<LanguageClient> {
    await this.ready;
    if (!this.client?.needsStop()) throw new Error("The Bufferlens server is not running.");
    return this.client;
  }

  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]["params"],
    token?: vscode.CancellationToken,
  ): Promise<Requests[Method]["result"]> {
    const client = await this.whenRunning();
    // An undefined token would be sent as a second parameter.
    return token ? client.sendRequest(method, params, token) : client.sendRequest(method, params);
  }

  restart(): Promise<void> {
    const wanted = (this.launched = launch(this.bundledServer));
    this.ready = this.ready
      .then(() => this.stop())
      .then(() => this.start(wanted))
      .catch((error: unknown) => this.fail(messageOf(error)));
    return this.ready;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that hangs is killed, and must not hold up the next one.
    if (client?.needsStop()) await client.dispose().catch((error: unknown) => this.log.warn(messageOf(error)));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async start({ command, args, cwd }: Launch): Promise<void> {
    this.statusChanged.fire({ state: "starting", detail: command });
    const detail = `${await checkServer(command, version)} at ${command}`;
    this.log.info(`Starting ${detail}`, ...args);
    const client = new LanguageClient("bufferlens", "Bufferlens", { command, args, options: { cwd } }, this.options());
    this.client = client;
    client.onDidChangeState(({ newState }) => {
      if (client !== this.client) return;
      if (newState === State.Running) {
        this.statusChanged.fire({ state: "running", detail });
        this.answersChanged.fire();
      } else if (newState === State.Starting) {
        this.statusChanged.fire({ state: "starting", detail });
      } else {
        this.statusChanged.fire({ state: "failed", detail: "The server has stopped. The log says why." });
      }
    });
    await client.start();
  }

  private options(): LanguageClientOptions {
    return {
      documentSelector: sourceSelector,
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: () => ({ clientCommands: true, settings: serverSettings() }),
      middleware: {
        resolveCodeAction,
        workspace: {
          // VS Code's own answer has the defaults too, which would override .bufferlens.json.
          configuration: ({ items }) => items.map(() => serverSettings()),
          didChangeWatchedFile: async (event, next) => {
            await next(event);
            this.answersChanged.fire();
          },
        },
        handleDiagnostics(uri, diagnostics, next) {
          for (const diagnostic of diagnostics) {
            const rule = diagnostic.code;
            if (typeof rule === "string") diagnostic.code = { value: rule, target: explainLink(rule) };
          }
          next(uri, diagnostics);
        },
      },
    };
  }

  private async reconfigure(): Promise<void> {
    if (!isDeepStrictEqual(launch(this.bundledServer), this.launched)) {
      await this.restart();
      return;
    }
    await this.ready;
    if (!this.client?.isRunning()) return;
    const settings = { bufferlens: serverSettings() };
    await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings });
    this.answersChanged.fire();
  }

  private async reportFile(event: FileEvent): Promise<void> {
    await this.ready;
    if (!this.client?.isRunning()) return;
    await this.client.sendNotification(DidChangeWatchedFilesNotification.type, { changes: [event] });
    this.answersChanged.fire();
  }

  private fail(detail: string): void {
    this.log.error(detail);
    this.statusChanged.fire({ state: "failed", detail });
  }
}
