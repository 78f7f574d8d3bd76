import * as vscode from "vscode";

import type { Status } from "./protocol";

const syncWords: Record<NonNullable<Status["sync"]>["state"], string> = {
  synced: "$(check) rbxls: in sync with Studio",
  partly: "$(warning) rbxls: partly in sync with Studio",
  syncing: "$(sync~spin) rbxls: syncing with Studio",
  behind: "$(warning) rbxls: Studio is out of sync",
  failed: "$(error) rbxls: sync failed",
};

/** The item's text, and the first line of its tooltip. */
function describeStudio({ studios, sync }: Status): [string, string] {
  if (studios.length === 0) {
    return ["$(debug-disconnect) rbxls: no Studio", "Tests and playtests run in the simulator. To use Studio too, install the plugin and open your place."];
  }
  const open = `Studio has open: ${studios.join(", ")}`;
  if (sync === undefined) {
    return ["$(plug) rbxls: Studio connected, not syncing", `${open}\nrbxls is not sending your saves there. To start, run "rbxls: Sync with Studio".`];
  }
  return [syncWords[sync.state], open];
}

/** The status bar item, and the context keys that enable commands. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("rbxls.status", vscode.StatusBarAlignment.Left);

  constructor() {
    this.item.name = "rbxls";
    this.item.command = { title: "Show rbxls's commands", command: "workbench.action.quickOpen", arguments: [">rbxls: "] };
    this.show("starting");
    this.item.show();
  }

  show(status: Status | "starting" | "stopped"): void {
    const running = typeof status === "object";
    void vscode.commands.executeCommand("setContext", "rbxls.running", running);
    void vscode.commands.executeCommand("setContext", "rbxls.locked", running && status.locked);
    this.item.backgroundColor = status === "stopped" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    if (!running) {
      this.item.text = status === "stopped" ? "$(error) rbxls: stopped" : "$(loading~spin) rbxls";
      this.item.tooltip = undefined;
      return;
    }

    const [headline, advice] = describeStudio(status);
    const parts = [headline];
    const details = [advice, status.sync?.reason];
    if (status.problems) {
      parts.push("$(error) wrong setting");
      details.unshift(...status.problems);
      this.item.backgroundColor = new vscode.ThemeColor("statusBarItem.errorBackground");
    } else if (status.runFailure !== undefined) {
      parts.push("$(error) run failed");
      details.unshift(status.runFailure);
    }
    if (status.playtest !== undefined) {
      parts.push(`$(play) playing in ${status.playtest === "studio" ? "Studio" : "the simulator"}`);
    }
    if (status.locked) {
      parts.push("$(lock)");
      details.push("Agents may not start playtests.");
    }
    this.item.text = parts.join(" ");
    this.item.tooltip = details.filter(Boolean).join("\n");
  }

  dispose(): void {
    this.item.dispose();
  }
}
