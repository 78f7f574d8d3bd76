import * as vscode from "vscode";

import { fileUri, usedLocals, type CaseEvent, type EventParams, type LogEvent } from "./protocol";
import * as transcript from "./transcript";
import type { TestTree } from "./tree";

/** Shows the server's events in one TestRun. */
export class Results {
  /** By test id. A line waits for its test's result, since a test may have no item before that. */
  private readonly output = new Map<string, LogEvent[]>();

  /** The items being run, in the project that is running now. */
  selected: vscode.TestItem[] = [];

  constructor(
    readonly run: vscode.TestRun,
    private readonly tree: TestTree,
  ) {}

  async show({ project, key, failure, event }: EventParams): Promise<void> {
    switch (event.event) {
      case "suite_start":
        if (event.place) {
          this.run.appendOutput(transcript.place(event.place));
        }
        break;
      case "log":
        if (event.case === undefined) {
          this.write(project, event);
        } else {
          this.output.set(event.case, this.output.get(event.case) ?? []);
          this.output.get(event.case)?.push(event);
        }
        break;
      case "case":
        this.showCase(project, event, await this.tree.itemFor(project, event, key));
        break;
      case "suite_end":
        for (const log of [...this.output.values()].flat()) {
          this.write(project, log);
        }
        this.output.clear();
        this.run.appendOutput(transcript.summary(event));
        if (failure !== undefined) {
          this.fail(failure);
        }
        break;
    }
  }

  /** Marks a run that failed though no test did, so that nothing above its tests looks passed. */
  private fail(reason: string): void {
    for (const item of this.selected) {
      this.run.errored(this.tree.runFailureUnder(item), new vscode.TestMessage(reason));
    }
  }

  private showCase(project: string, result: CaseEvent, item: vscode.TestItem): void {
    this.run.appendOutput(transcript.heading(result));
    for (const log of this.output.get(result.id) ?? []) {
      this.write(project, log, item);
    }
    this.output.delete(result.id);
    if (result.error) {
      this.run.appendOutput(transcript.failure(result.error));
    }
    if (result.status === "skip") {
      this.run.skipped(item);
    } else if (result.error === undefined) {
      this.run.passed(item, result.duration_ms);
    } else if (result.status === "unsupported") {
      this.run.errored(item, messageOf(project, result.error), result.duration_ms);
    } else {
      this.run.failed(item, messageOf(project, result.error), result.duration_ms);
    }
  }

  private write(project: string, log: LogEvent, item?: vscode.TestItem): void {
    this.run.appendOutput(transcript.logLine(log), locationOf(project, log), item);
  }
}

function messageOf(project: string, error: NonNullable<CaseEvent["error"]>): vscode.TestMessage {
  // The editor draws the message's first line where the hint with the locals would be.
  const locals = usedLocals(error).join(", ");
  const text = locals ? error.message.replace(/\n|$/, (end) => ` · ${locals}${end}`) : error.message;
  const message = error.expected === error.actual ? new vscode.TestMessage(text) : vscode.TestMessage.diff(text, error.expected ?? "", error.actual ?? "");
  message.location = locationOf(project, error);
  message.stackTrace = error.stack.map((frame) => {
    const location = locationOf(project, frame);
    return new vscode.TestMessageStackFrame(frame.function || (frame.script ?? "unnamed function"), location?.uri, location?.range.start);
  });
  return message;
}

function locationOf(project: string, { file, line }: { file?: string; line?: number }): vscode.Location | undefined {
  return file && line ? new vscode.Location(fileUri(project, file), new vscode.Position(line - 1, 0)) : undefined;
}
