import * as vscode from "vscode";

import type { Connection } from "./connection";
import { fileUri, testsRequest, type CaseEvent, type Project, type TestNode } from "./protocol";

const runFailureKey = "#run";

/** The Testing view's items: projects, their files, and what those declare. Their ids are the server's keys. */
export class TestTree implements vscode.Disposable {
  readonly controller = vscode.tests.createTestController("rbxls", "rbxls");
  /** Items that only a run can name. */
  private readonly foundByRunning = new WeakSet<vscode.TestItem>();
  /** The id that selects each item now. It changes when a test with a computed name moves. */
  private readonly ids = new WeakMap<vscode.TestItem, string>();

  constructor(private readonly connection: Connection) {
    this.controller.refreshHandler = async () => {
      await connection.inOrder(() => this.refresh());
    };
  }

  /** Asks again for one file's tests, or for all. */
  async refresh(file?: string): Promise<void> {
    const projects = (await this.connection.client?.sendRequest(testsRequest, { uri: file })) ?? [];
    for (const project of projects) {
      const item = this.project(project);
      if (file === undefined) {
        this.setChildren(item, project.files);
        await this.dropDeleted(item);
      } else if (project.files[0]) {
        this.update(item, project.files[0]);
      } else {
        const gone = vscode.Uri.parse(file).toString();
        prune(item.children, (child) => child.uri?.toString() !== gone);
      }
    }
    if (file === undefined) {
      prune(this.controller.items, (item) => projects.some(({ uri }) => uri === item.id));
    }
  }

  private project({ uri, name, fault }: Project): vscode.TestItem {
    const item = this.controller.items.get(uri) ?? this.add(this.controller.items, uri, name);
    item.error = fault;
    return item;
  }

  private setChildren(parent: vscode.TestItem, nodes: TestNode[]): void {
    const keys = new Set(nodes.map((node) => this.update(parent, node).id));
    prune(parent.children, (item) => keys.has(item.id) || this.foundByRunning.has(item));
  }

  /** Drops the results of files outside the tree, such as a runner script, once they are deleted. */
  private async dropDeleted(project: vscode.TestItem): Promise<void> {
    for (const [id, item] of [...project.children]) {
      if (this.foundByRunning.has(item) && item.uri) {
        await vscode.workspace.fs.stat(item.uri).then(undefined, () => {
          project.children.delete(id);
        });
      }
    }
  }

  private update(parent: vscode.TestItem, node: TestNode): vscode.TestItem {
    const item = parent.children.get(node.key) ?? this.add(parent.children, node.key, node.label, vscode.Uri.parse(node.uri));
    const { start, end } = node.range;
    this.foundByRunning.delete(item);
    this.ids.set(item, node.id);
    item.label = plain(node.label);
    item.range = new vscode.Range(start.line, start.character, end.line, end.character);
    if (parent.parent === undefined) {
      item.sortText = `${node.kind} ${node.id}`;
      item.description = node.id.slice(0, Math.max(fileOf(node.id).lastIndexOf("/"), 0));
    }
    this.setChildren(item, node.children ?? []);
    return item;
  }

  private add(to: vscode.TestItemCollection, id: string, label: string, uri?: vscode.Uri): vscode.TestItem {
    const item = this.controller.createTestItem(id, plain(label), uri);
    to.add(item);
    return item;
  }

  idOf(item: vscode.TestItem): string {
    return this.ids.get(item) ?? item.id;
  }

  /** The item that runs when the user picks this one. */
  runnable(item: vscode.TestItem): vscode.TestItem {
    return item.id === runFailureKey && item.parent ? item.parent : item;
  }

  /** The item with an id or a key, if the project has one. */
  find(project: string, id: string): vscode.TestItem | undefined {
    const files = this.controller.items.get(project)?.children;
    const search = (item: vscode.TestItem | undefined): vscode.TestItem | undefined => {
      if (item === undefined || item.id === id || this.ids.get(item) === id) {
        return item;
      }
      return item.children.get(id) ?? [...item.children].map(([, child]) => search(child)).find(Boolean);
    };
    return files?.get(id) ?? search(files?.get(fileOf(id)));
  }

  hasFile(file: vscode.Uri): boolean {
    return [...this.controller.items].some(([, project]) => [...project.children].some(([, item]) => item.uri?.toString() === file.toString()));
  }

  root(project: string): vscode.TestItem {
    return this.controller.items.get(project) ?? this.add(this.controller.items, project, project.slice(project.lastIndexOf("/") + 1));
  }

  /** A result's item, which is made under the node that holds it if there is none. */
  async itemFor(project: string, result: CaseEvent, key: string | undefined): Promise<vscode.TestItem> {
    const file = fileUri(project, result.file);
    if (key !== undefined && !this.find(project, key) && !this.find(project, result.id)) {
      await this.refresh(file.toString()); // a result can arrive before the notification about its new test
    }
    const known = this.find(project, result.id);
    if (known) {
      return known;
    }
    const holder = key === undefined ? undefined : this.find(project, key);
    const item = this.add((holder ?? this.root(project)).children, result.id, result.name, file);
    this.foundByRunning.add(item);
    return item;
  }

  /** An item that shows that a run of its parent failed, though no test did. */
  runFailureUnder(parent: vscode.TestItem): vscode.TestItem {
    const item = this.add(parent.children, runFailureKey, "The run failed");
    item.sortText = "";
    this.foundByRunning.add(item);
    return item;
  }

  /** Called when the server no longer has a failed run. */
  dropRunFailures(items = this.controller.items): void {
    items.delete(runFailureKey);
    items.forEach((item) => {
      this.dropRunFailures(item.children);
    });
  }

  /** Every run starts the runner scripts, whatever it selects. Their ids have no test's name. */
  forgetRunners(project: string): void {
    prune(this.root(project).children, (item) => !this.foundByRunning.has(item) || item.id.includes("::") || item.id === runFailureKey);
  }

  /** Drops what earlier runs found under an item, since the next may name others. */
  forgetFound(item: vscode.TestItem): void {
    prune(item.children, (child) => !this.foundByRunning.has(child));
    item.children.forEach((child) => {
      this.forgetFound(child);
    });
  }

  /** Clears the view as the server's results were cleared. VS Code can only do so for all extensions at once. */
  async clearResults(): Promise<void> {
    this.controller.items.forEach((project) => {
      this.forgetFound(project);
    });
    await vscode.commands.executeCommand("testing.clearTestResults");
  }

  dispose(): void {
    this.controller.dispose();
  }
}

function fileOf(id: string): string {
  return id.split("::", 1).join();
}

function prune(items: vscode.TestItemCollection, keep: (item: vscode.TestItem) => boolean): void {
  for (const [id, item] of [...items]) {
    if (!keep(item)) {
      items.delete(id);
    }
  }
}

/** Keeps a name such as "$(bug)" from being drawn as an icon. */
function plain(label: string): string {
  return label.replace(/\$\([\w~-]+\)/g, "\\$&");
}
