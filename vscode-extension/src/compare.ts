import * as vscode from "vscode";

import type { CompareParams } from "./protocol";

const scheme = "rbxls-sync";

/** Shows the two sides of a sync question in VS Code's diff view, Studio's on the left. */
export class DiffViews implements vscode.Disposable, vscode.TextDocumentContentProvider {
  /** By question, then by URI. */
  private readonly questions = new Map<string, { title: string; texts: Map<string, string> }>();
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(scheme, this);

  async open({ id, scripts }: CompareParams): Promise<void> {
    const texts = new Map<string, string>();
    const side = (name: string, text: string, query: Record<string, string>): vscode.Uri => {
      const path = /\.luau?$/.test(name) ? `/${name}` : `/${name}.luau`;
      const uri = vscode.Uri.from({ scheme, path: path.replace(/^\/+/, "/"), query: new URLSearchParams({ id, ...query }).toString() });
      texts.set(uri.toString(), text);
      return uri;
    };
    const pairs = scripts.map(({ name, studio, files }, at) => ({
      name,
      left: side(name, studio, { side: "studio", at: String(at) }),
      right: side(name, files, { side: "files", at: String(at) }),
    }));
    const only = pairs.length === 1 ? pairs[0] : undefined;
    const title = `${only ? only.name.slice(only.name.lastIndexOf("/") + 1) : "Sync"}: Studio ↔ Files`;
    this.questions.set(id, { title, texts });
    if (only) {
      // The user may be typing, so the keyboard stays where it is.
      await vscode.commands.executeCommand("vscode.diff", only.left, only.right, title, { preview: false, preserveFocus: true });
    } else {
      await vscode.commands.executeCommand("vscode.changes", title, pairs.map(({ left, right }) => [right, left, right]));
    }
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    const question = this.questions.get(new URLSearchParams(uri.query).get("id") ?? "");
    return question?.texts.get(uri.toString()) ?? "-- This question is settled.";
  }

  async close(id: string): Promise<void> {
    const texts = this.questions.get(id)?.texts;
    this.questions.delete(id);
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(tabs.filter((tab) => texts?.has(firstSide(tab)?.toString() ?? "")));
  }

  async closeAll(): Promise<void> {
    for (const id of [...this.questions.keys()]) {
      await this.close(id);
    }
  }

  dispose(): void {
    this.registration.dispose();
  }
}

/** The type of a tab with several diffs is not in the stable API, so both kinds are recognized by their fields. */
function firstSide(tab: vscode.Tab): vscode.Uri | undefined {
  const input = tab.input as { original?: vscode.Uri; textDiffs?: { original: vscode.Uri }[] } | undefined;
  return input?.original ?? input?.textDiffs?.[0]?.original;
}
