// Starts `rbxls lsp`, and shows what it says. All logic is the server's.
import { delimiter } from "node:path";

import * as vscode from "vscode";
import { DidChangeConfigurationNotification, State } from "vscode-languageclient/node";

import { DiffViews } from "./compare";
import { Connection } from "./connection";
import { GameConsole } from "./console";
import { registerDebugger } from "./debug";
import { registerMcp } from "./mcp";
import { compareRequest, coverageSent, eventSent, settled, statusChanged, testsChanged } from "./protocol";
import { TestRuns } from "./runs";
import { Client, serverProgram, whyNotRunnable } from "./server";
import { StatusItem } from "./status";
import { Timelines } from "./timelines";
import { TestTree } from "./tree";
import { UnsavedDocuments } from "./unsaved";

/** All that the extension shows. It outlives each server, so that a continuous run continues after a restart. */
class Views implements vscode.Disposable {
  readonly status = new StatusItem();
  private readonly connection = new Connection((error) => {
    this.log.error(String(error));
  });
  private readonly gameConsole = new GameConsole();
  private readonly diffs = new DiffViews();
  private readonly unsaved = new UnsavedDocuments(this.connection);
  private readonly timelines = new Timelines();
  readonly tree = new TestTree(this.connection);
  private readonly runs = new TestRuns(this.connection, this.tree);

  constructor(private readonly log: vscode.LogOutputChannel) {}

  /** The client's handlers end with it. */
  newClient(program: string): Client {
    const { connection, tree, runs } = this;
    const client = new Client(program, this.log, {
      cleared: () => connection.inOrder(() => tree.clearResults()),
      openTimeline: (file, project) => this.timelines.open(file, project),
    });
    client.onNotification(testsChanged, ({ uri }) => void connection.inOrder(() => tree.refresh(uri)));
    client.onNotification(coverageSent, (params) => {
      void connection.inOrder(() => {
        runs.showCoverage(params);
      });
    });
    client.onNotification(eventSent, (params) => {
      if (params.kind === "test") {
        void connection.inOrder(() => runs.show(params));
      } else {
        this.gameConsole.show(params);
      }
    });
    let runFailure: string | undefined;
    client.onNotification(statusChanged, (now) => {
      this.status.show(now);
      if (runFailure !== undefined && now.runFailure === undefined) {
        void connection.inOrder(() => {
          tree.dropRunFailures();
        });
      }
      runFailure = now.runFailure;
    });
    client.onRequest(compareRequest, (params) => this.diffs.open(params));
    client.onNotification(settled, ({ id }) => this.diffs.close(id));
    // The client starts a server again after a crash, and that sends its status and tests.
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) {
        this.connect(client);
      } else {
        this.disconnect();
        this.status.show(newState === State.Starting ? "starting" : "stopped");
      }
    });
    return client;
  }

  private connect(client: Client): void {
    this.connection.client = client;
    void this.unsaved.resend();
    this.runs.resumeWatches();
  }

  private disconnect(): void {
    this.connection.client = undefined;
    void this.diffs.closeAll();
    void this.connection.inOrder(() => {
      this.runs.endAll();
      this.tree.controller.invalidateTestResults(); // the next server will not know them
    });
  }

  dispose(): void {
    vscode.Disposable.from(this.status, this.gameConsole, this.diffs, this.unsaved, this.timelines, this.runs, this.tree).dispose();
  }
}

let client: Client | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("rbxls", { log: true });
  const views = new Views(log);
  // Some advice is to run a command such as `rbxls snapshot`, so terminals get the bundled program after any other.
  context.environmentVariableCollection.append("PATH", delimiter + context.asAbsolutePath("bin"));

  async function start(): Promise<void> {
    await deactivate();
    const program = serverProgram(context);
    let problem = await whyNotRunnable(program);
    if (problem === undefined) {
      client = views.newClient(program);
      problem = await client.start().then(() => undefined, String);
    }
    if (problem !== undefined) {
      views.status.show("stopped");
      void showStartError(problem, log);
    }
  }
  let turn = Promise.resolve();
  const restart = (): Promise<void> => (turn = turn.then(start, start));

  context.subscriptions.push(
    log,
    views,
    registerMcp(context),
    registerDebugger(context, views.tree),
    vscode.commands.registerCommand("rbxls.restart", restart),
    vscode.commands.registerCommand("rbxls.playInStudio", () => vscode.commands.executeCommand("rbxls.play", { on: "studio" })),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("rbxls.path")) {
        await restart();
      } else if (change.affectsConfiguration("rbxls") && client?.isRunning()) {
        const settings = { rbxls: vscode.workspace.getConfiguration().get("rbxls") };
        await client.sendNotification(DidChangeConfigurationNotification.type, { settings });
      }
    }),
  );
  void restart();
}

export async function deactivate(): Promise<void> {
  const ending = client;
  client = undefined;
  await ending?.dispose().catch(() => undefined); // one that never started cannot stop
}

async function showStartError(problem: string, log: vscode.LogOutputChannel): Promise<void> {
  const fix = "Set rbxls.path to an rbxls program, or leave it empty and install the extension that is built for this platform.";
  const message = `rbxls cannot start: ${problem}. ${fix}`;
  log.error(message);
  const choice = await vscode.window.showErrorMessage(message, "Open the setting", "Show the log");
  if (choice === "Open the setting") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "rbxls.path");
  } else if (choice === "Show the log") {
    log.show();
  }
}
