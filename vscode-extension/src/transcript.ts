// The text of a test run in the Test Results panel, which is a terminal.
import { usedLocals, type CaseEvent, type EndEvent, type LogEvent, type Place } from "./protocol";

const colours = { faint: 2, red: 31, green: 32, yellow: 33 };
type Colour = keyof typeof colours;

const marks: Record<CaseEvent["status"], [string, Colour]> = {
  pass: ["✓", "green"],
  fail: ["✗", "red"],
  timeout: ["✗ timed out:", "red"],
  unsupported: ["? unsupported:", "yellow"],
  skip: ["- skipped:", "faint"],
};
const levelColours: Partial<Record<LogEvent["level"], Colour>> = { warn: "yellow", error: "red" };

export function place({ name, placeId }: Place): string {
  return lines(name ? `In Studio: ${name}` : `In place ${placeId}`, "", "faint");
}

export function heading({ status, name, reason }: CaseEvent): string {
  const [mark, colour] = marks[status];
  return lines(`${mark} ${name}${reason ? ` (${reason})` : ""}`, "", colour);
}

function sideName({ side, player, server, place }: LogEvent): string {
  if (server === undefined) return player ?? side;
  const name = `server ${server} ${place ?? ""}`;
  return player ? `${player}, ${name}` : name;
}

export function logLine(line: LogEvent): string {
  const { level, side, message, from } = line;
  const prefix = side === "edit" || from === "scenario" ? "" : `[${sideName(line)}] `;
  return lines(prefix + message, "    ", levelColours[level]);
}

export function failure(error: NonNullable<CaseEvent["error"]>): string {
  const { message, file, line } = error;
  const locals = usedLocals(error).map((local) => lines(local, "      "));
  return lines(file ? `${file}:${line}: ${message}` : message, "    ", "red") + locals.join("");
}

export function summary(end: EndEvent): string {
  const rare = (["unsupported", "skipped"] as const).filter((kind) => end[kind] > 0).map((kind) => `, ${end[kind]} ${kind}`);
  const verdict = end.status === "pass" ? "" : "The run failed: ";
  const counts = `${verdict}${end.passed} passed, ${end.failed} failed${rare.join("")} in ${Math.round(end.duration_ms)} ms`;
  const page = end.artifacts.find((file) => file.endsWith(".html") && !end.timelines?.some((timeline) => timeline.file === file));
  const notes = [end.reason, end.not_simulated && `Not simulated: ${end.not_simulated.join(", ")}`, page && `Report: ${page}`];
  return lines(`\n${counts}`, "", end.status === "pass" ? "green" : "red") + notes.map((note) => (note ? lines(note, "") : "")).join("");
}

/** Replaces control characters, so that a game's text cannot control the terminal. */
function lines(text: string, indent: string, colour?: Colour): string {
  const safe = text.replace(/(?![\t\n])\p{Cc}/gu, (control) => (control === "\r" ? "" : "\uFFFD"));
  const indented = indent + safe.replaceAll("\n", `\r\n${indent}`);
  return `${colour ? `\x1b[${colours[colour]}m${indented}\x1b[0m` : indented}\r\n`;
}
