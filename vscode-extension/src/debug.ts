// Starts `rbxls dap`, with or without a launch.json.
import { randomUUID } from "node:crypto";
import * as path from "node:path";

import * as vscode from "vscode";

import type { Launch, RunEvent } from "./protocol";
import { editedFile, isServed, serverProgram } from "./server";
import type { TestTree } from "./tree";

const type = "rbxls";

type Configuration = vscode.DebugConfiguration & Launch;

export function registerDebugger(context: vscode.ExtensionContext, tree: TestTree): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.debug.registerDebugAdapterDescriptorFactory(type, {
      createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(serverProgram(context), ["dap"]),
    }),
    vscode.debug.registerDebugConfigurationProvider(type, {
      // With no launch.json, F5 gives an empty configuration.
      resolveDebugConfiguration: (_, given) => ("type" in given && given.type ? given : configurationOf(launchOfEditedFile(tree))),
      resolveDebugConfigurationWithSubstitutedVariables: async (folder, given) => ((await saveEdits()) ? withSettings(given, folder) : undefined),
    }),
    vscode.commands.registerCommand("rbxls.debug", (launch: Launch) => start(launch)),
    vscode.commands.registerCommand("rbxls.debugPlaytest", () => start(playtestOf(editedFile()))),
  );
}

function configurationOf(launch: Launch): Configuration {
  return { type, request: "launch", ...launch, name: launch.name ?? type };
}

function start(launch: Launch, options?: vscode.DebugSessionOptions): Thenable<boolean> {
  const within = launch.project ?? launch.cwd;
  const folder = within === undefined ? undefined : vscode.workspace.getWorkspaceFolder(vscode.Uri.file(within));
  return vscode.debug.startDebugging(folder, configurationOf(withoutVariables(launch)), options);
}

/** VS Code would fill in a "${name}" in a test's name. An id may spell any character as an escape. */
function withoutVariables(launch: Launch): Launch {
  const escape = (test: string): string => (test.includes("::") ? test.replaceAll("${", "%24{") : test);
  return { ...launch, name: launch.name?.replaceAll("${", "$ {"), test: launch.test && [launch.test].flat().map(escape) };
}

function playtestOf(file: vscode.Uri | undefined): Launch {
  return { name: "Playtest", play: true, cwd: file && path.dirname(file.fsPath) };
}

function launchOfEditedFile(tree: TestTree): Launch {
  const file = editedFile();
  return file && tree.hasFile(file) ? { name: path.basename(file.fsPath), test: file.fsPath, cwd: path.dirname(file.fsPath) } : playtestOf(file);
}

/** The debugger reads files from disk, so with unsaved edits it would stop on the wrong lines. */
async function saveEdits(): Promise<boolean> {
  const edited = vscode.workspace.textDocuments.filter((document) => document.isDirty && isServed(document));
  return (await Promise.all(edited.map((document) => document.save()))).every(Boolean);
}

function withSettings(given: Configuration, folder = vscode.workspace.workspaceFolders?.[0]): Configuration {
  const settings = vscode.workspace.getConfiguration("rbxls");
  const root = folder?.uri.fsPath ?? "";
  const chosen = settings.get<string>("project");
  return {
    ...given,
    cwd: path.resolve(root, given.cwd ?? ""),
    project: given.project ?? (chosen ? path.resolve(root, chosen) : undefined),
    play: given.play === true ? { players: settings.get<number>("players"), duration: settings.get<number>("duration") } : given.play,
  };
}

/** Debugs tests for the Testing view, and returns when the session has ended. Their results come just before that. */
export async function debugTests(run: vscode.TestRun, launch: Launch, onEvent: (event: RunEvent) => void): Promise<void> {
  if (run.token.isCancellationRequested) {
    return;
  }
  const token = randomUUID();
  const isOurs = (session: vscode.DebugSession): boolean => session.configuration.token === token;
  const listeners: vscode.Disposable[] = [];
  const ended = new Promise<void>((resolve) => {
    listeners.push(
      vscode.debug.onDidStartDebugSession((session) => {
        if (isOurs(session)) {
          listeners.push(run.token.onCancellationRequested(() => vscode.debug.stopDebugging(session)));
        }
      }),
      vscode.debug.onDidReceiveDebugSessionCustomEvent(({ session, event, body }) => {
        if (isOurs(session) && event === "rbxls/event") {
          onEvent(body as RunEvent);
        }
      }),
      vscode.debug.onDidTerminateDebugSession((session) => {
        if (isOurs(session)) {
          resolve();
        }
      }),
    );
  });
  try {
    const reporting = { ...launch, token, events: true };
    if (await start(reporting, { testRun: run })) {
      await ended;
    }
  } finally {
    vscode.Disposable.from(...listeners).dispose();
  }
}
