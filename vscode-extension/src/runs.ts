import { randomUUID } from "node:crypto";

import * as vscode from "vscode";

import type { Connection } from "./connection";
import { debugTests } from "./debug";
import { coverageDetails } from "./coverage";
import { fileUri, type CommandArgument, type CoverageParams, type EventParams } from "./protocol";
import { Results } from "./results";
import { showFailure } from "./server";
import type { TestTree } from "./tree";

interface Request {
  tests: vscode.TestRunRequest;
  options: CommandArgument;
  stop: vscode.CancellationToken;
}

/** The run profiles, and a TestRun for every run of the server's, whoever started it. */
export class TestRuns implements vscode.Disposable {
  private readonly simulator: vscode.TestRunProfile;
  /** Runs that the Testing view asked for, by the token that their events carry. */
  private readonly requested = new Map<string, Results>();
  private readonly watches = new Map<string, Request>();
  /** Runs that a lens or a save started, by their id. */
  private readonly serverStarted = new Map<string, Results>();
  private readonly coveredLines = new WeakMap<vscode.FileCoverage, vscode.FileCoverageDetail[]>();

  constructor(
    private readonly connection: Connection,
    private readonly tree: TestTree,
  ) {
    const profile = (label: string, kind: vscode.TestRunProfileKind, isDefault: boolean, options: CommandArgument): vscode.TestRunProfile =>
      tree.controller.createRunProfile(label, kind, (request, cancel) => this.start(request, cancel, options), isDefault);
    this.simulator = profile("Simulator", vscode.TestRunProfileKind.Run, true, { on: "sim" });
    this.simulator.supportsContinuousRun = true;
    profile("Studio", vscode.TestRunProfileKind.Run, false, { on: "studio" });
    profile("Simulator", vscode.TestRunProfileKind.Coverage, true, { on: "sim", coverage: true }).loadDetailedCoverage = (_, file) =>
      Promise.resolve(this.coveredLines.get(file) ?? []);
    tree.controller.createRunProfile("Simulator", vscode.TestRunProfileKind.Debug, (request) => this.debug(request), true);
  }

  /** The debugger gives the results, one project after another. */
  private async debug(tests: vscode.TestRunRequest): Promise<void> {
    const token = randomUUID();
    const run = this.createRun(tests);
    this.requested.set(token, new Results(run, this.tree));
    try {
      for (const [project, nodes] of this.selection(tests)) {
        const items = nodes?.map((id) => this.tree.find(project, id)).filter((item) => !!item) ?? [];
        // A file is given by its path, since its id may have escapes.
        const test = items.map((item) => (item.id.includes("::") ? this.tree.idOf(item) : (item.uri?.fsPath ?? item.id)));
        const name = items.length === 1 ? items[0]?.label : "Tests";
        await debugTests(run, { name, project: vscode.Uri.parse(project).fsPath, test: nodes ? test : fileUri(project, ".").fsPath }, (event) => {
          const key = event.event === "case" ? (nodes?.length === 1 ? nodes[0] : event.file) : undefined;
          const failure = event.event === "suite_end" && event.status !== "pass" ? event.reason : undefined;
          void this.connection.inOrder(() => this.show({ project, kind: "test", token, nodes, key, failure, event }));
        });
      }
    } finally {
      await this.end(token, run);
    }
  }

  private end(token: string, run: vscode.TestRun): Promise<unknown> {
    return this.connection.inOrder(() => {
      this.requested.delete(token);
      run.end();
    });
  }

  private async start(tests: vscode.TestRunRequest, cancel: vscode.CancellationToken, options: CommandArgument): Promise<void> {
    const token = randomUUID();
    if (tests.continuous) {
      const request = { tests, options, stop: cancel };
      this.watches.set(token, request);
      cancel.onCancellationRequested(() => this.watches.delete(token));
      await this.watch(token, request);
      return;
    }
    const run = this.createRun(tests);
    this.requested.set(token, new Results(run, this.tree));
    if (!(await this.send(token, { tests, options, stop: run.token })) && !this.connection.client) {
      showFailure("the server is not running");
    }
    await this.end(token, run);
  }

  /** If the server goes away, resumeWatches asks the next one. If it refuses, the view must stop showing a continuous run. */
  private async watch(token: string, request: Request): Promise<void> {
    if ((await this.send(token, request)) && !request.stop.isCancellationRequested) {
      await vscode.commands.executeCommand("testing.stopContinuousRun");
    }
  }

  resumeWatches(): void {
    for (const [token, request] of this.watches) {
      void this.watch(token, request);
    }
  }

  /** Reports whether the server answered. */
  private async send(token: string, { tests, options, stop }: Request): Promise<boolean> {
    const { client } = this.connection;
    if (!client) {
      return false;
    }
    const answers = [...this.selection(tests)].map(([uri, ids]) => {
      const command = tests.continuous ? "rbxls.watch" : ids ? "rbxls.runTest" : "rbxls.runAll";
      return client.execute(command, [{ ...options, uri, ids, token }], stop);
    });
    return (await Promise.all(answers)).every(({ answered }) => answered);
  }

  /** The ids to run in each project. A whole project has none. */
  private selection({ include, exclude = [] }: vscode.TestRunRequest): Map<string, string[] | undefined> {
    const aboveExcluded = new Set(exclude.flatMap((item) => withAncestors(item).slice(0, -1)));
    const chosen = new Map<string, string[] | undefined>();
    const choose = (item: vscode.TestItem): void => {
      const project = withAncestors(item)[0] ?? item;
      if (aboveExcluded.has(item)) {
        item.children.forEach(choose);
      } else if (!exclude.includes(item)) {
        const runnable = this.tree.runnable(item);
        const isWhole = runnable === project || (chosen.has(project.id) && chosen.get(project.id) === undefined);
        chosen.set(project.id, isWhole ? undefined : [...(chosen.get(project.id) ?? []), this.tree.idOf(runnable)]);
      }
    };
    (include ?? this.tree.controller.items).forEach(choose);
    return chosen;
  }

  async show(params: EventParams): Promise<void> {
    const { project, token = "", nodes, event } = params;
    if (event.event === "suite_start") {
      const items = await this.itemsOf(project, nodes);
      const results = this.requested.get(token) ?? this.trackServerRun(event.run, items, this.watches.get(token)?.tests);
      results.selected = items;
      this.tree.forgetRunners(project);
      for (const item of items) {
        this.tree.forgetFound(item);
        enqueue(results.run, item);
      }
    }
    await (this.requested.get(token) ?? this.serverStarted.get(event.run))?.show(params);
    if (event.event === "suite_end") {
      this.serverStarted.get(event.run)?.run.end();
      this.serverStarted.delete(event.run);
    }
  }

  private async itemsOf(project: string, nodes: string[] | undefined): Promise<vscode.TestItem[]> {
    if (!this.tree.controller.items.get(project) || nodes?.some((id) => !this.tree.find(project, id))) {
      await this.tree.refresh();
    }
    const items = nodes?.map((id) => this.tree.find(project, id)).filter((item) => !!item) ?? [];
    return nodes ? items : [this.tree.root(project)];
  }

  /** Results are not kept over a reload of the window, since the new server will have none. */
  private createRun(request: vscode.TestRunRequest): vscode.TestRun {
    return this.tree.controller.createTestRun(request, undefined, false);
  }

  private trackServerRun(id: string, items: vscode.TestItem[], watch: vscode.TestRunRequest | undefined): Results {
    const request = new vscode.TestRunRequest(items, undefined, watch?.profile ?? this.simulator, watch !== undefined, true);
    const results = new Results(this.createRun(request), this.tree);
    results.run.token.onCancellationRequested(() => vscode.commands.executeCommand("rbxls.stop", { testsOnly: true }));
    this.serverStarted.set(id, results);
    return results;
  }

  showCoverage({ project, token = "", files }: CoverageParams): void {
    for (const covered of files) {
      const details = coverageDetails(covered);
      const coverage = vscode.FileCoverage.fromDetails(fileUri(project, covered.file), details);
      this.coveredLines.set(coverage, details);
      this.requested.get(token)?.run.addCoverage(coverage);
    }
  }

  /** Ends the runs whose server has gone. */
  endAll(): void {
    for (const { run } of this.serverStarted.values()) {
      run.end();
    }
    this.serverStarted.clear();
  }

  dispose(): void {
    this.endAll();
  }
}

/** An item, after its ancestors. */
function withAncestors(item: vscode.TestItem): vscode.TestItem[] {
  return item.parent ? [...withAncestors(item.parent), item] : [item];
}

function enqueue(run: vscode.TestRun, item: vscode.TestItem): void {
  // A node with a computed name only holds the tests that the run will name.
  if (item.children.size === 0 && !item.id.includes("::#computed")) {
    run.enqueued(item);
  }
  item.children.forEach((child) => {
    enqueue(run, child);
  });
}
