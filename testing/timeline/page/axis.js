// The time axis. A long wait in which nothing happens is shortened, or it would squeeze all else into a corner.
import { clamp, firstWhere } from "./dom.js";

/** A wait is long if it lasts this many seconds, and this share of the run. */
const longWaitSeconds = 20;
const longWaitShare = 0.1;
/** The least seconds that the view can show, which are a few frames. */
const narrowestView = 0.05;

/** @typedef {{ time: number, at: number, isShortened: boolean }} Stretch from a time, at a place on the axis, to the next one */

export class Axis {
  /** @param {import("./model.js").Model} model */
  constructor({ timeline, horizon }) {
    const end = Math.max(horizon, narrowestView);
    const times = Float64Array.from([0, timeline.seconds, end, ...timeline.records.flatMap((record) => [record.time, record.end ?? record.time])]).sort();
    const waits = [];
    let busy = end;
    for (const [n, to] of times.entries()) {
      const from = times[n - 1] ?? to;
      if (to - from > Math.max(longWaitSeconds, end * longWaitShare)) {
        waits.push({ from, to });
        busy -= to - from;
      }
    }
    /** @type {Stretch[]} */
    this.stretches = [{ time: 0, at: 0, isShortened: false }];
    const shortened = Math.max(busy, 1) / 12;
    let saved = 0;
    for (const { from, to } of waits) {
      this.stretches.push({ time: from, at: from - saved, isShortened: true });
      saved += to - from - shortened;
      this.stretches.push({ time: to, at: to - saved, isShortened: false });
    }
    this.length = end - saved;
    this.stretches.push({ time: end, at: this.length, isShortened: false });
    // The view, on the axis and in pixels.
    this.from = 0;
    this.span = this.length;
    this.left = 0;
    this.width = 1;
  }

  /**
   * @param {number} value
   * @param {"time" | "at"} given
   * @param {"time" | "at"} wanted
   */
  convert(value, given, wanted) {
    const next = firstWhere(this.stretches.length, (n) => (this.stretches[n]?.[given] ?? 0) > value);
    const a = this.stretches[next - 1];
    const b = this.stretches[next];
    if (!a || !b) {
      return a?.[wanted] ?? 0;
    }
    return a[wanted] + ((value - a[given]) * (b[wanted] - a[wanted])) / (b[given] - a[given]);
  }

  /** @param {number} time */
  xOf(time) {
    return this.left + ((this.convert(time, "time", "at") - this.from) / this.span) * this.width;
  }

  /** @param {number} x */
  timeAt(x) {
    return this.convert(this.from + ((x - this.left) / this.width) * this.span, "at", "time");
  }

  /** @param {number} pixels */
  pan(pixels) {
    this.from = clamp(this.from + (pixels / this.width) * this.span, 0, this.length - this.span);
  }

  /**
   * @param {number} factor above 1 to zoom in
   * @param {number} x stays where it is
   */
  zoom(factor, x) {
    const share = clamp((x - this.left) / this.width, 0, 1);
    const span = clamp(this.span / factor, narrowestView, this.length);
    this.from += (this.span - span) * share;
    this.span = span;
    this.pan(0);
  }

  /** @param {number} time */
  reveal(time) {
    const x = this.xOf(time) - this.left;
    if (x < 0 || x > this.width) {
      this.pan(x - this.width / 2);
    }
  }

  /** Returns round times in view, some 80 pixels apart, and the shortened waits. */
  ticks() {
    const least = (this.span * 80) / this.width;
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
    const times = [];
    const waits = [];
    for (const [n, stretch] of this.stretches.entries()) {
      const end = this.stretches[n + 1]?.time ?? stretch.time;
      if (stretch.isShortened) {
        waits.push({ from: stretch.time, to: end });
        continue;
      }
      const last = Math.min(end, this.timeAt(this.left + this.width));
      for (let count = Math.ceil(Math.max(stretch.time, this.timeAt(this.left)) / step); count * step <= last; count++) {
        times.push(count * step);
      }
    }
    return { times, waits };
  }
}
