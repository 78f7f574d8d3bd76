// What the server adds to LSP. docs/editors.md describes it.
import { Uri } from "vscode";
import { NotificationType, RequestType, type Range } from "vscode-languageclient/node";

import type { CoveredFile } from "./coverage";

export interface TestNode {
  id: string;
  /** Like id, but it stays the same when lines move. */
  key: string;
  kind: "file" | "block" | "test" | "scenario";
  label: string;
  uri: string;
  range: Range;
  children?: TestNode[];
}

export interface Project {
  uri: string;
  name: string;
  fault?: string;
  files: TestNode[];
}

export interface Frame {
  file: string;
  line: number;
  function: string;
  script?: string;
  locals?: Record<string, string>;
  /** The names of the locals that the line uses. */
  uses?: string[];
}

export interface CaseEvent {
  event: "case";
  id: string;
  name: string;
  file: string;
  line: number;
  status: "pass" | "fail" | "skip" | "timeout" | "unsupported";
  duration_ms: number;
  /** Why it was skipped. */
  reason?: string;
  error?: { message: string; file: string; line: number; stack: Frame[]; expected?: string; actual?: string };
}

export interface LogEvent {
  event: "log";
  level: "print" | "info" | "warn" | "error";
  side: string;
  player?: string;
  /** These two are set once the game has had more than one server. */
  server?: number;
  place?: string;
  time: number;
  message: string;
  file?: string;
  line?: number;
  stack?: Frame[];
  count?: number;
  case?: string;
  from?: "scenario" | "note" | "rbxls";
}

/** A place in Studio or on Open Cloud, where it has no name. */
export interface Place {
  name: string;
  placeId: number;
}

export interface EndEvent extends Record<"passed" | "failed" | "skipped" | "unsupported" | "duration_ms", number> {
  event: "suite_end";
  status: string;
  reason?: string;
  not_simulated?: string[];
  artifacts: string[];
  timelines?: { case?: string; title: string; file: string }[];
}

export type RunEvent = { run: string } & ({ event: "suite_start"; target: string; place?: Place } | CaseEvent | LogEvent | EndEvent);

export interface EventParams {
  project: string;
  kind: "test" | "playtest";
  token?: string;
  /** With a case: the key of the innermost node of the test tree that holds it. */
  key?: string;
  /** With suite_end: why the run failed, if no failed test explains it. */
  failure?: string;
  /** With suite_start: the nodes that will run, unless all will. */
  nodes?: string[];
  event: RunEvent;
}

export interface CoverageParams {
  project: string;
  token?: string;
  files: CoveredFile[];
}

export interface Status {
  studios: string[];
  playtest?: string;
  locked: boolean;
  sync?: { state: "synced" | "partly" | "syncing" | "behind" | "failed"; reason?: string };
  problems?: string[];
  runFailure?: string;
}

export interface CompareParams {
  id: string;
  scripts: { name: string; files: string; studio: string }[];
}

export interface CommandArgument {
  uri?: string;
  ids?: string[];
  on?: string;
  coverage?: boolean;
  token?: string;
}

export const testsRequest = new RequestType<{ uri?: string }, Project[], void>("rbxls/tests");
export const compareRequest = new RequestType<CompareParams, void, void>("rbxls/compare");
export const settled = new NotificationType<{ id: string }>("rbxls/settled");
export const unsavedChanged = new NotificationType<{ uris: string[] }>("rbxls/unsaved");
export const testsChanged = new NotificationType<{ uri?: string }>("rbxls/testsChanged");
export const eventSent = new NotificationType<EventParams>("rbxls/event");
export const coverageSent = new NotificationType<CoverageParams>("rbxls/coverage");
export const statusChanged = new NotificationType<Status>("rbxls/statusChanged");

/** The arguments of the debugger's launch request. docs/debugging.md describes them. */
export interface Launch {
  name?: string;
  project?: string;
  cwd?: string;
  test?: string | string[];
  scenario?: string;
  play?: boolean | { players?: number; duration?: number };
}

/** Gives a text such as "coins = 30" for each local that the failing line uses. */
export function usedLocals({ file, line, stack = [] }: { file?: string; line?: number; stack?: Frame[] }): string[] {
  const frame = stack.find((each) => each.file === file && each.line === line && each.locals);
  return frame?.uses?.map((name) => `${name} = ${frame.locals?.[name] ?? ""}`) ?? [];
}

/** Events name files from the project file's folder, except those on another drive. */
export function fileUri(project: string, file: string): Uri {
  return /^([A-Za-z]:)?\//.test(file) ? Uri.file(file) : Uri.joinPath(Uri.parse(project), "..", file);
}
