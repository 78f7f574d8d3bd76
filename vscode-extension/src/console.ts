import * as vscode from "vscode";

import { fileUri, usedLocals, type EventParams, type LogEvent } from "./protocol";

const language = "rbxls-console";

/** The output of playtests, in which each location is a link. */
export class GameConsole implements vscode.Disposable, vscode.DocumentLinkProvider {
  private readonly channel = vscode.window.createOutputChannel("rbxls console", language);
  /** By the text in parentheses that ends a line. */
  private readonly targets = new Map<string, vscode.Uri>();
  private readonly registrations = vscode.Disposable.from(
    vscode.languages.registerDocumentLinkProvider({ language }, this),
    vscode.commands.registerCommand("rbxls.showConsole", () => {
      this.channel.show(true);
    }),
  );

  show({ project, event }: EventParams): void {
    switch (event.event) {
      case "suite_start":
        this.targets.clear();
        this.channel.replace(`Playtest in ${event.target === "studio" ? "Studio" : "the simulator"}${event.place ? `: ${event.place.name}` : ""}\n`);
        break;
      case "log":
        this.showLine(project, event);
        break;
      case "suite_end":
        if (event.not_simulated) {
          this.channel.appendLine(`Not simulated: ${event.not_simulated.join(", ")}`);
        }
        this.channel.appendLine(`Playtest ${event.status === "fail" ? "failed" : "ended"}${event.reason ? `: ${event.reason}` : ""}`);
        break;
    }
  }

  private showLine(project: string, log: LogEvent): void {
    const level = log.level === "warn" || log.level === "error" ? `${log.level}: ` : "";
    const times = log.count ? ` (${log.count} times)` : "";
    const lines = [`${log.time.toFixed(2).padStart(6)} [${log.player ?? log.side}] ${level}${log.message}${times}${this.link(project, log)}`];
    lines.push(...usedLocals(log).map((local) => `         ${local}`));
    const stack = log.stack ?? [];
    const repeatsTheLocation = stack.length === 1 && stack[0]?.file === log.file && stack[0]?.line === log.line;
    for (const frame of repeatsTheLocation ? [] : stack) {
      lines.push(`         in ${frame.function || (frame.script ?? "an unnamed function")}${this.link(project, frame)}`);
    }
    this.channel.appendLine(lines.join("\n"));
  }

  private link(project: string, { file, line }: { file?: string; line?: number }): string {
    if (!file || !line) {
      return "";
    }
    const text = `${file}:${line}`;
    this.targets.set(text, fileUri(project, file).with({ fragment: `L${line}` }));
    return `  (${text})`;
  }

  provideDocumentLinks(document: vscode.TextDocument): vscode.DocumentLink[] {
    const links: vscode.DocumentLink[] = [];
    for (let line = 0; line < document.lineCount; line++) {
      const { text } = document.lineAt(line);
      const start = text.lastIndexOf("  (") + "  (".length;
      const target = this.targets.get(text.slice(start, -1));
      if (target) {
        links.push(new vscode.DocumentLink(new vscode.Range(line, start, line, text.length - 1), target));
      }
    }
    return links;
  }

  dispose(): void {
    this.registrations.dispose();
    this.channel.dispose();
  }
}
