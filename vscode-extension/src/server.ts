import { execFile } from "node:child_process";
import * as path from "node:path";
import { promisify } from "node:util";

import * as vscode from "vscode";
import {
  ErrorCodes,
  ExecuteCommandRequest,
  LanguageClient,
  RevealOutputChannelOn,
  type InitializeParams,
  type MessageSignature,
  type ResponseError,
} from "vscode-languageclient/node";

const versionTimeoutMs = 20_000;
// By name, since a user may give .luau files another language.
const documentSelector = ["**/*.{luau,lua,ts,tsx}", "**/*.{project,meta,model}.{json,jsonc}"].map((pattern) => ({ scheme: "file", pattern }));

/** The program in the setting, or else the bundled one. */
export function serverProgram(context: vscode.ExtensionContext): string {
  const chosen = vscode.workspace.getConfiguration("rbxls").get("path", "").trim();
  if (chosen === "") {
    return context.asAbsolutePath(path.join("bin", process.platform === "win32" ? "rbxls.exe" : "rbxls"));
  }
  const isBareName = path.basename(chosen) === chosen;
  return isBareName ? chosen : path.resolve(vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? "", chosen);
}

/** Says why a program is not a working rbxls, if it is not. */
export async function whyNotRunnable(program: string): Promise<string | undefined> {
  try {
    const { stdout } = await promisify(execFile)(program, ["--version"], { timeout: versionTimeoutMs });
    return stdout.startsWith("rbxls") ? undefined : `${program} is some other program`;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    switch (code) {
      case "ENOENT":
        return `${program} does not exist`;
      case "EACCES":
        return `${program} may not be run as a program`;
      default:
        return message.trim();
    }
  }
}

/** The project's file that is being edited, if one is. */
export function editedFile(): vscode.Uri | undefined {
  const edited = vscode.window.activeTextEditor?.document;
  return edited && isServed(edited) ? edited.uri : undefined;
}

/** From the palette, a playtest or a hunt plays the game that is being edited. A playtest shows its console. */
async function withDefaults(command: string, args: object[]): Promise<object[]> {
  const uri = editedFile()?.toString();
  if (command === "rbxls.play") {
    await vscode.commands.executeCommand("rbxls.showConsole");
  }
  return command === "rbxls.play" || command === "rbxls.hunt" ? [{ uri, ...args[0] }] : args;
}

/** What the extension's views do for the server's commands. */
export interface CommandViews {
  cleared(): Promise<unknown>;
  openTimeline(file: vscode.Uri, project: string): Promise<void>;
}

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(documentSelector, document) > 0;
}

export function showFailure(message: string): void {
  void vscode.window.showErrorMessage(`rbxls: ${message}`);
}

/** The errors of a request whose server has gone. */
const connectionLost = new Set<unknown>([ErrorCodes.PendingResponseRejected, ErrorCodes.ConnectionInactive, ErrorCodes.MessageWriteError]);

export class Client extends LanguageClient {
  constructor(program: string, log: vscode.LogOutputChannel, views: CommandViews) {
    super(
      "rbxls",
      "rbxls",
      { command: program, args: ["lsp"] },
      {
        documentSelector,
        initializationOptions: () => vscode.workspace.getConfiguration().get("rbxls"),
        outputChannel: log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: {
          executeCommand: async (command, args: object[]) => {
            if (command === "rbxls.openTimeline") {
              const { uri, project } = args[0] as { uri: string; project: string };
              return views.openTimeline(vscode.Uri.parse(uri), project);
            }
            const { result } = await this.execute(command, await withDefaults(command, args));
            if (command === "rbxls.clear" && args.length === 0) {
              await views.cleared();
            }
            return result;
          },
        },
      },
    );
  }

  /** Runs one of the server's commands. A failure is shown in the server's own words, without the protocol's. */
  async execute(command: string, args: object[], stop?: vscode.CancellationToken): Promise<{ answered: boolean; result?: unknown }> {
    try {
      return { answered: true, result: await this.sendRequest(ExecuteCommandRequest.type, { command, arguments: args }, stop) };
    } catch (error) {
      const { code, message } = error as ResponseError;
      const answered = this.isRunning() && !connectionLost.has(code);
      if (answered && !stop?.isCancellationRequested) {
        showFailure(message);
      }
      return { answered };
    }
  }

  /** Lenses, hints and hovers are asked for all the time, so a failure of one goes only to the log. */
  override handleFailedRequest<T>(type: MessageSignature, token: vscode.CancellationToken | undefined, error: unknown, defaultValue: T): T {
    return super.handleFailedRequest(type, token, error, defaultValue, false);
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { rbxls: true, rbxlsDebug: true };
  }
}
