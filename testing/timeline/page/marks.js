// Arranges records in lanes and rows, and draws them.
import { clamp, cutMiddle, find } from "./dom.js";
import { kinds, lookOf, seconds } from "./model.js";

export const rulerHeight = 22;
const rowHeight = 22;
const lanePadding = 4;
const maxStoreRows = 6;
/** With more arrivals than this in view, their lines would hide the lanes. */
const maxLinks = 150;
const serverColours = 5;
/** So many stores go above the servers, where a crowd of players cannot push them out of view. */
const fewStores = 4;
const labelFont = "11px ui-monospace, Consolas, monospace";

/**
 * @typedef {import("./model.js").Entry} Entry
 * @typedef {{ index: number, lane: import("./model.js").Lane, top: number, height: number, rows: Entry[][] }} Band a lane on the page
 * @typedef {{ record: Entry, left: number, right: number, y: number }} Mark
 */

/** @param {Entry} record */
function isBar(record) {
  return record.kind === "step" || record.kind === "store";
}

/** @param {Entry} record */
function weightOf(record) {
  return ["remote", "log", "server", "player", "teleport", "store", "step", "warning", "error"].indexOf(lookOf(record));
}

export class Marks {
  /**
   * @param {import("./model.js").Model} model
   * @param {import("./axis.js").Axis} axis
   * @param {CanvasRenderingContext2D} pen
   */
  constructor(model, axis, pen) {
    this.model = model;
    this.axis = axis;
    this.pen = pen;
    /** @type {Band[]} */
    this.bands = [];
    /** @type {Map<Entry, number>} the middle of each record's row */
    this.yOf = new Map();
    /** @type {Mark[]} what the last drawing showed */
    this.drawn = [];
    /** @type {Map<string, string>} */
    this.colours = new Map();
    this.height = 0;
  }

  arrange() {
    const byLane = Map.groupBy(this.model.shown, (record) => record.lane);
    const stores = this.model.timeline.lanes.filter((lane) => lane.kind === "store").length;
    const laneKinds = stores <= fewStores ? ["scenario", "store", "server", "client"] : ["scenario", "server", "client", "store"];
    this.bands = this.model.timeline.lanes
      .map((lane, index) => ({ index, lane, top: 0, height: 0, rows: this.rowsOf(lane, byLane.get(index) ?? []) }))
      .filter((band) => band.rows.length > 0 || (band.lane.stays && this.model.filter.lane < 0))
      .sort((a, b) => laneKinds.indexOf(a.lane.kind) - laneKinds.indexOf(b.lane.kind));
    this.yOf.clear();
    this.height = rulerHeight;
    for (const band of this.bands) {
      band.top = this.height;
      band.height = Math.max(band.rows.length, 1) * rowHeight + 2 * lanePadding;
      this.height += band.height;
      for (const [n, row] of band.rows.entries()) {
        row.forEach((record) => this.yOf.set(record, band.top + lanePadding + (n + 0.5) * rowHeight));
      }
    }
  }

  /**
   * Steps go by their depth, above the scenario's log. Calls of a store that overlap go below each other.
   * @param {import("./model.js").Lane} lane
   * @param {Entry[]} records
   */
  rowsOf(lane, records) {
    /** @type {Entry[][]} */
    const rows = [];
    /** @type {number[]} */
    const ends = [];
    for (const record of records) {
      let row = 0;
      if (lane.kind === "scenario") {
        row = record.kind === "step" ? (record.depth ?? 0) : 9;
      } else if (lane.kind === "store") {
        while (row < maxStoreRows - 1 && (ends[row] ?? 0) > record.time) {
          row++;
        }
        ends[row] = this.model.endOf(record);
      }
      (rows[row] ??= []).push(record);
    }
    return rows.filter(() => true);
  }

  /**
   * Reads a colour of the style sheet, in the present theme.
   * @param {string} name
   */
  colour(name) {
    let colour = this.colours.get(name);
    if (!colour) {
      const probe = find("#lanes canvas", HTMLCanvasElement);
      probe.style.color = `var(--${name})`;
      colour = getComputedStyle(probe).color;
      this.colours.set(name, colour);
    }
    return colour;
  }

  /** @param {number | undefined} lane */
  serverColour(lane) {
    return `server-${String(Math.max(this.model.servers.indexOf(lane ?? -1), 0) % serverColours)}`;
  }

  /**
   * @param {string} colour
   * @param {number} alpha
   * @param {[x: number, y: number, width: number, height: number]} box
   */
  fill(colour, alpha, ...box) {
    this.pen.fillStyle = this.colour(colour);
    this.pen.globalAlpha = alpha;
    this.pen.fillRect(...box);
    this.pen.globalAlpha = 1;
  }

  /**
   * Cuts a text to its room, and leaves it out if there is too little.
   * @param {string} text
   * @param {string} colour
   * @param {number} x
   * @param {number} y
   * @param {number} room
   */
  write(text, colour, x, y, room) {
    const start = text.slice(0, Math.max(room / 4, 1));
    const fitting = Math.floor((start.length * room) / this.pen.measureText(start).width);
    if (fitting >= Math.min(text.length, 7)) {
      this.pen.fillStyle = this.colour(colour);
      this.pen.fillText(text.length > fitting ? `${text.slice(0, fitting - 1)}…` : text, x, y + 1, room);
    }
  }

  /**
   * @param {number} width
   * @param {number} top of the part that is in view
   * @param {number} height
   */
  draw(width, top, height) {
    const { pen, axis } = this;
    const inView = this.bands.filter((band) => band.top < top + height && band.top + band.height > top);
    const { times, waits } = axis.ticks();
    this.colours.clear();
    this.drawn = [];
    pen.font = labelFont;
    pen.textBaseline = "middle";
    this.fill("page", 1, 0, top, width, height);
    times.forEach((time) => this.fill("edge", 0.4, Math.round(axis.xOf(time)), top, 1, height));
    waits.forEach(({ from, to }) => this.fill("edge", 0.3, axis.xOf(from), top, axis.xOf(to) - axis.xOf(from), height));
    if (this.model.horizon > this.model.timeline.seconds) {
      this.fill("edge", 0.3, Math.max(axis.xOf(this.model.timeline.seconds), 0), top, width, height);
    }
    for (const band of inView) {
      this.fill("edge", 0.7, 0, band.top + band.height - 1, width, 1);
      this.drawStays(band, width);
      band.rows.forEach((row) => this.drawRow(row, width));
    }
    this.drawLinks();
    this.drawn.filter((mark) => mark.record.missed).forEach((mark) => this.drawOverlap(mark.record));
    this.drawPicked(top, height);
    this.drawNames(inView, top, height);
    this.drawRuler(times, waits, width, top);
  }

  /**
   * A server's colour also marks its players and its calls of stores.
   * @param {Band} band
   * @param {number} width
   */
  drawStays(band, width) {
    for (const stay of band.lane.stays ?? []) {
      const left = Math.max(this.axis.xOf(stay.time), 0);
      const right = Math.min(this.axis.xOf(stay.end ?? this.model.timeline.seconds), width);
      if (left < right) {
        this.fill(this.serverColour(stay.server), 0.1, left, band.top + 3, right - left, band.height - 7);
        this.fill(this.serverColour(stay.server), 0.8, left, band.top + band.height - 5, right - left, 2);
      }
    }
  }

  /**
   * Of the records that fall on one spot it draws only the one that matters most.
   * @param {Entry[]} row
   * @param {number} width
   */
  drawRow(row, width) {
    /** @type {Mark[]} */
    const marks = [];
    const from = this.axis.timeAt(0);
    const to = this.axis.timeAt(width);
    const y = (row[0] && this.yOf.get(row[0])) ?? 0;
    for (const record of row) {
      const end = this.model.endOf(record);
      if (record.time > to || end < from) {
        continue;
      }
      const left = Math.max(this.axis.xOf(record.time), 0);
      const right = end > record.time ? Math.min(this.axis.xOf(end), width) : left;
      const last = marks.at(-1);
      if (!last || left - last.left >= 3 || right - left >= 3) {
        marks.push({ record, left, right, y });
      } else if (last.right - last.left >= 3) {
        continue;
      } else if (weightOf(record) >= weightOf(last.record)) {
        last.record = record;
      }
    }
    for (const [n, mark] of marks.entries()) {
      const next = marks[n + 1]?.left ?? width;
      if (isBar(mark.record)) {
        this.drawBar(mark, next);
      } else {
        this.drawPoint(mark, next);
      }
      this.drawn.push(mark);
    }
  }

  /**
   * @param {Mark} mark
   * @param {number} next is where the row's next mark begins
   */
  drawBar({ record, left, right, y }, next) {
    const isCall = record.kind === "store";
    const own = isCall ? this.serverColour(record.on) : "step";
    const colour = record.failed || record.missed ? lookOf(record) : own;
    const width = Math.max(right - left - 1, 2);
    this.fill("page", 1, left, y - 9, width, 18);
    this.fill(colour, isCall ? 0.3 : 0.16, left, y - 9, width, 18);
    this.fill(colour, 1, left, y - 9, 2, 18);
    const start = Math.max(left, this.axis.left - 10) + (record.missed ? 8 : 6);
    const text = isCall && this.model.servers.length > 1 ? `${this.model.nameOf(record.on)}: ${record.text}` : record.text;
    this.write(record.missed ? `▲ ${text}` : text, "text", start, y, (width < 40 ? next : right) - start - 4);
  }

  /**
   * @param {Mark} mark
   * @param {number} next
   */
  drawPoint({ record, left, y }, next) {
    const look = lookOf(record);
    const { pen } = this;
    pen.fillStyle = this.colour(look);
    pen.font = "12px system-ui, sans-serif";
    pen.textAlign = "center";
    pen.fillText(record.arrives && !record.failed ? "○" : kinds[look].symbol, left, y + 1);
    pen.font = labelFont;
    pen.textAlign = "left";
    this.write(record.text.split("\n", 1)[0] ?? "", look === "error" || look === "warning" ? look : "faint", left + 9, y, next - left - 17);
  }

  drawLinks() {
    const arrivals = this.drawn.filter((mark) => mark.record.arrives);
    if (arrivals.length <= maxLinks) {
      arrivals.forEach((mark) => this.drawLink(mark.record, "remote", 1));
    }
  }

  /**
   * Draws an arrow to a record from its cause.
   * @param {Entry} record
   * @param {string} colour
   * @param {number} width
   */
  drawLink(record, colour, width) {
    const { pen, axis } = this;
    const cause = this.model.record(record.cause);
    const fromY = cause && this.yOf.get(cause);
    const toY = this.yOf.get(record);
    if (!cause || !fromY || !toY || fromY === toY) {
      return;
    }
    const fromX = axis.xOf(Math.min(this.model.endOf(cause), record.time));
    const toX = axis.xOf(record.time);
    const way = Math.sign(toY - fromY);
    const angle = Math.atan2(toY - fromY - 12 * way, toX - fromX);
    const tipY = toY - 6 * way;
    pen.strokeStyle = this.colour(colour);
    pen.lineWidth = width;
    pen.beginPath();
    pen.moveTo(fromX, fromY + 6 * way);
    pen.lineTo(toX, tipY);
    for (const turn of [-0.5, 0.5]) {
      pen.moveTo(toX, tipY);
      pen.lineTo(toX - 6 * Math.cos(angle + turn), tipY - 6 * Math.sin(angle + turn));
    }
    pen.stroke();
  }

  /**
   * Frames the time in which a read and the write that it missed were both on their way.
   * @param {Entry} read
   */
  drawOverlap(read) {
    const { pen, axis, model } = this;
    const write = model.record(read.missed) ?? read;
    const ys = [this.yOf.get(read), this.yOf.get(write)].filter((y) => y !== undefined);
    const left = axis.xOf(Math.max(read.time, write.time));
    const right = axis.xOf(Math.min(model.endOf(read), model.endOf(write)));
    const top = Math.min(...ys) - 11;
    const height = Math.max(...ys) + 11 - top;
    pen.strokeStyle = this.colour("warning");
    pen.lineWidth = 2;
    pen.strokeRect(left - 3, top - 1, right - left + 6, height + 2);
  }

  /**
   * @param {number} top
   * @param {number} height
   */
  drawPicked(top, height) {
    const { pen, axis, model } = this;
    this.fill("accent", 0.8, Math.round(axis.xOf(model.time)), top, 1, height);
    const y = model.picked && this.yOf.get(model.picked);
    if (!model.picked || !y) {
      return;
    }
    const effects = model.effects.get(model.picked.id) ?? [];
    [model.picked, ...effects.slice(0, 20)].forEach((record) => this.drawLink(record, "accent", 1.5));
    const margin = isBar(model.picked) ? 2 : 8;
    const left = clamp(axis.xOf(model.picked.time), 0, 1e5) - margin;
    const right = clamp(axis.xOf(model.endOf(model.picked)), 0, 1e5) + margin;
    pen.strokeStyle = this.colour("accent");
    pen.lineWidth = 2;
    pen.beginPath();
    pen.roundRect(left, y - 10, right - left, 20, 4);
    pen.stroke();
  }

  /**
   * @param {Band[]} bands
   * @param {number} top
   * @param {number} height
   */
  drawNames(bands, top, height) {
    const width = this.axis.left - 12;
    this.fill("panel", 1, 0, top, width, height);
    this.fill("edge", 1, width, top, 1, height);
    for (const { lane, index, top: y, height: tall } of bands) {
      this.fill("edge", 0.7, 0, y + tall - 1, width, 1);
      if (lane.kind === "server") {
        this.fill(this.serverColour(index), 1, 0, y, 4, tall - 1);
      }
      const hasKind = lane.kind === "client" || lane.kind === "store";
      const middle = y + lanePadding + rowHeight / 2;
      this.pen.font = "11px system-ui, sans-serif";
      if (hasKind) {
        this.write(lane.kind, "faint", width - 36, middle, 60);
      }
      this.pen.font = "600 12px system-ui, sans-serif";
      this.pen.fillStyle = this.colour("text");
      this.pen.fillText(cutMiddle(lane.name, hasKind ? 12 : 18), 12, middle + 1, width - (hasKind ? 52 : 16));
    }
    this.pen.font = labelFont;
  }

  /**
   * @param {number[]} times
   * @param {{ from: number, to: number }[]} waits
   * @param {number} width
   * @param {number} top
   */
  drawRuler(times, waits, width, top) {
    const { pen, axis } = this;
    const y = top + rulerHeight / 2;
    this.fill("panel", 1, 0, top, width, rulerHeight);
    this.fill("edge", 1, 0, top + rulerHeight - 1, width, 1);
    pen.textAlign = "center";
    for (const time of times) {
      const half = pen.measureText(seconds(time)).width / 2;
      const x = Math.min(axis.xOf(time), width - half);
      if (!waits.some(({ from, to }) => x + half > axis.xOf(from) && x - half < axis.xOf(to))) {
        this.write(seconds(time), "faint", x, y, 100);
      }
    }
    for (const { from, to } of waits) {
      const left = axis.xOf(from);
      const room = axis.xOf(to) - left;
      this.fill("edge", 1, left, top, room, rulerHeight);
      this.write(`+${seconds(Math.round(to - from))}`, "text", left + room / 2, y, room);
    }
    const now = seconds(this.model.time);
    const room = pen.measureText(now).width + 12;
    const x = axis.xOf(this.model.time);
    if (x >= axis.left - 1 && x <= width) {
      const middle = Math.min(x, width - room / 2);
      this.fill("panel", 1, middle - room / 2 - 14, top, room + 28, rulerHeight - 1);
      this.fill("accent", 1, middle - room / 2, top + 2, room, rulerHeight - 4);
      this.write(now, "page", middle, y, room);
    }
    pen.textAlign = "left";
  }
}
