import { readFile } from "node:fs/promises";

import * as vscode from "vscode";

import { fileUri } from "./protocol";
import { showFailure } from "./server";

/** Shows a timeline's page in a tab. The page has its own content policy, which allows no network and only its own script. */
export class Timelines implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private project = "";

  async open(file: vscode.Uri, project: string): Promise<void> {
    const page = await readFile(file.fsPath, "utf8").catch(() => undefined);
    if (page === undefined) {
      showFailure("this timeline is no longer kept. Run the test again.");
      return;
    }
    this.project = project;
    this.panel ??= this.createPanel();
    this.panel.webview.html = page;
    this.panel.reveal();
  }

  private createPanel(): vscode.WebviewPanel {
    const options = { enableScripts: true, enableForms: false, localResourceRoots: [], retainContextWhenHidden: true };
    const panel = vscode.window.createWebviewPanel("rbxls.timeline", "Timeline", vscode.ViewColumn.Active, options);
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage((message: unknown) => this.followLink(message));
    return panel;
  }

  /** A link may lead only into the project's folder or the workspace. */
  private async followLink(message: unknown): Promise<void> {
    const { type, file, line } = (message ?? {}) as Record<string, unknown>;
    if (type !== "open" || typeof file !== "string" || typeof line !== "number") {
      return;
    }
    const source = fileUri(this.project, file.replaceAll("\\", "/"));
    const isInProject = source.path.startsWith(`${fileUri(this.project, ".").path}/`) && !source.path.includes("/../");
    if (!isInProject && !vscode.workspace.getWorkspaceFolder(source)) {
      showFailure(`${file} is outside the project.`);
      return;
    }
    const at = new vscode.Position(Math.max(Math.floor(line) - 1, 0), 0);
    const viewColumn = this.panel?.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Beside : vscode.ViewColumn.One;
    await vscode.commands.executeCommand("vscode.open", source, { viewColumn, selection: new vscode.Range(at, at) });
  }

  dispose(): void {
    this.panel?.dispose();
  }
}
