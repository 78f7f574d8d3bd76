// The timeline's data, and what the user has picked and filtered. timeline.go explains each field.
import { clamp, find, make } from "./dom.js";

/**
 * @typedef {"step" | "remote" | "store" | "player" | "teleport" | "server" | "log" | "warning" | "error"} Kind
 * @typedef {{ server: number, time: number, end?: number }} Stay
 * @typedef {{ kind: "scenario" | "server" | "client" | "store", name: string, stays?: Stay[] }} Lane
 * @typedef {{ id: number, time: number, end?: number, lane: number, on?: number, kind: Kind, text: string, result?: string, replaced?: string,
 *   failed?: boolean, arrives?: boolean, depth?: number, cause?: number, missed?: number, origin?: number }} Entry
 * @typedef {{ file: string, line: number, function: string, script?: string, locals?: Record<string, string> }} Frame
 * @typedef {{ file?: string, line?: number, stack?: Frame[] }} Origin
 * @typedef {{ lane: number, time: number, runs?: number[] }} Picture
 * @typedef {{ title: string, status?: string, seconds: number, failure?: number, notes?: string[], lanes: Lane[], records: Entry[],
 *   origins: Origin[], sources: Record<string, Record<number, string>>, pictures: Picture[], shapes: string[] }} Timeline
 */

/** @type {Record<Kind, { label: string, symbol: string }>} */
export const kinds = {
  step: { label: "Steps", symbol: "▸" },
  remote: { label: "Remotes", symbol: "●" },
  store: { label: "Stores", symbol: "▬" },
  player: { label: "Players", symbol: "■" },
  teleport: { label: "Teleports", symbol: "◆" },
  server: { label: "Servers", symbol: "▮" },
  log: { label: "Logs", symbol: "•" },
  warning: { label: "Warnings", symbol: "▲" },
  error: { label: "Errors", symbol: "✖" },
};

export async function loadTimeline() {
  const text = atob(find("#data", HTMLScriptElement).text);
  const packed = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return /** @type {Promise<Timeline>} */ (new Response(unpacked).json());
}

export class Model {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    this.servers = timeline.lanes.flatMap((lane, index) => (lane.kind === "server" ? [index] : []));
    const hasOpenCall = timeline.records.some((record) => record.kind === "store" && record.end === undefined);
    /** Where the axis ends. It leaves room to show the calls that had not ended. */
    this.horizon = hasOpenCall ? timeline.seconds + clamp(timeline.seconds / 5, 0.05, 15) : timeline.seconds;
    /** The records that pass the filter. */
    this.shown = timeline.records;
    this.filter = { text: "", lane: -1, hidden: /** @type {Set<Kind>} */ (new Set()) };
    /** @type {Entry | undefined} */
    this.picked = undefined;
    /** The moment that the pictures show. */
    this.time = 0;
    /** @type {(() => void)[]} */
    this.onFilter = [];
    /** @type {(() => void)[]} */
    this.onPick = [];
    /** @type {Map<number | undefined, Entry[]>} */
    this.effects = Map.groupBy(timeline.records, (record) => record.cause);
  }

  /** @param {number | undefined} id */
  record(id) {
    const records = this.timeline.records;
    return records[(id ?? 0) - (records[0]?.id ?? 1)];
  }

  /**
   * Returns a lane's name, but a server's without its place.
   * @param {number | undefined} index
   */
  nameOf(index) {
    const lane = this.timeline.lanes[index ?? -1];
    return lane?.kind === "server" ? lane.name.split(" ", 2).join(" ") : (lane?.name ?? "");
  }

  /**
   * A step that has not ended lasts to the end of the run, and a call of a store past it.
   * @param {Entry} record
   */
  endOf(record) {
    return record.end ?? (record.kind === "store" ? this.horizon : record.kind === "step" ? this.timeline.seconds : record.time);
  }

  /**
   * A record on one line, with what its lane does not say.
   * @param {Entry} record
   */
  summary(record) {
    const text = record.text.split("\n", 1)[0] ?? "";
    const server = record.on && this.servers.length > 1 ? ` on ${this.nameOf(record.on)}` : "";
    if (record.kind === "store") {
      return `${text}${server} ${record.result ?? ""}`;
    }
    return server ? `${text},${server}` : text;
  }

  /**
   * Says what is wrong with a read that missed a write.
   * @param {Entry} read
   */
  staleRead(read) {
    const write = this.record(read.missed);
    const began = `${this.servers.length > 1 ? this.nameOf(read.on) : "The server"} began ${read.text} at ${seconds(read.time)}`;
    if (!write) {
      return `${began}, and missed a write.`;
    }
    const writer = write.on === read.on ? "its own" : `${this.nameOf(write.on)}'s`;
    const ended = write.end === undefined ? "had ended" : `ended at ${seconds(write.end)}`;
    return `${began}, before ${writer} ${write.text.split("(", 1)[0] ?? ""} ${ended}. So it read the old value.`;
  }

  /**
   * @param {Entry | undefined} record
   * @param {number} [time]
   */
  pick(record, time = record?.time) {
    if (time === undefined) {
      return;
    }
    this.picked = record;
    this.time = time;
    this.onPick.forEach((call) => call());
  }

  applyFilter() {
    const { lane, hidden } = this.filter;
    const text = this.filter.text.toLowerCase();
    const hasText = (/** @type {string | undefined} */ field) => field?.toLowerCase().includes(text);
    this.shown = this.timeline.records.filter(
      (record) =>
        !hidden.has(record.kind) &&
        (lane < 0 || record.lane === lane || record.on === lane) &&
        (text === "" || hasText(record.text) || hasText(record.result)),
    );
    this.onFilter.forEach((call) => call());
  }
}

/** @param {number} time */
export function seconds(time) {
  return `${String(Number(time.toFixed(3)))} s`;
}

/**
 * The kind whose colour and symbol a record has.
 * @param {Entry} record
 * @returns {Kind}
 */
export function lookOf(record) {
  if (record.failed) {
    return "error";
  }
  return record.missed ? "warning" : record.kind;
}

/** @param {Kind} kind */
export function symbolOf(kind) {
  const symbol = make("span", "symbol", kinds[kind].symbol);
  symbol.style.color = `var(--${kind})`;
  symbol.ariaHidden = "true";
  return symbol;
}
