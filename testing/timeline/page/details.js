// All about the picked record: its text, its source line, its stack with locals, and what it is linked to.
import { button, find, make } from "./dom.js";
import { lookOf, seconds, symbolOf } from "./model.js";

/** How many causes are listed, and how many effects. */
const maxRelated = 8;
const sourceContext = 3;

/** @typedef {{ postMessage(message: { type: "open", file: string, line: number }): void }} Host */

/** VS Code gives a webview this function. A browser cannot open a project's file. */
const host = /** @type {{ acquireVsCodeApi?: () => Host }} */ (globalThis).acquireVsCodeApi?.();

/**
 * @param {string} file
 * @param {number} line
 */
function sourceLink(file, line) {
  const text = line ? `${file}:${String(line)}` : file;
  if (!host) {
    return make("span", "", text);
  }
  const link = make("a", "source", text);
  link.href = "#";
  link.addEventListener("click", (event) => {
    event.preventDefault();
    event.stopPropagation(); // or VS Code would follow the link too
    host.postMessage({ type: "open", file, line: Math.max(line, 1) });
  });
  return link;
}

export class Details {
  /** @param {import("./model.js").Model} model */
  constructor(model) {
    this.model = model;
    this.element = find("#details", HTMLElement);
    model.onPick.push(() => this.draw());
  }

  openSource() {
    /** @type {HTMLElement | null} */ (this.element.querySelector("a.source"))?.click();
  }

  draw() {
    const record = this.model.picked;
    const hadFocus = this.element.contains(document.activeElement);
    this.element.replaceChildren(...(record ? [...this.heading(record), ...this.source(record), ...this.related(record)] : []));
    this.element.scrollTop = 0;
    if (hadFocus) {
      this.element.focus();
    }
  }

  /** @param {import("./model.js").Entry} record */
  heading(record) {
    const { model } = this;
    const end = record.end ?? record.time;
    const lane = record.on ? `${model.nameOf(record.lane)}, on ${model.nameOf(record.on)}` : model.nameOf(record.lane);
    const when = end > record.time ? `from ${seconds(record.time)} to ${seconds(end)}` : `at ${seconds(record.time)}`;
    const parts = [make("h2", "", symbolOf(lookOf(record)), ` ${lane}, ${when}`), make("p", "", make("b", "", record.text))];
    if (record.result) {
      parts.push(make("p", "", record.result));
    }
    if (record.replaced) {
      parts.push(make("p", "faint", `in place of ${record.replaced}`));
    }
    const write = model.record(record.missed);
    if (write) {
      const link = button("", () => model.pick(write), make("span", "", `${model.nameOf(write.on)} ${write.result ?? ""}`));
      parts.push(make("p", "stale", make("b", "", "It missed this write:"), link));
    }
    return parts;
  }

  /**
   * No script is running when a remote arrives, so an arrival shows the line that sent it.
   * @param {import("./model.js").Entry} record
   */
  source(record) {
    let from = record;
    for (let cause = this.model.record(from.cause); from.arrives && cause; cause = this.model.record(from.cause)) {
      from = cause;
    }
    const { file, line = 0, stack = [] } = this.model.timeline.origins[from.origin ?? 0] ?? {};
    const parts = [];
    if (file) {
      const lines = [];
      for (let number = line - sourceContext; number <= line + sourceContext; number++) {
        const text = this.sourceLine(file, number);
        if (text !== undefined) {
          lines.push(make("span", number === line ? "here" : "", make("span", "faint", String(number)), make("span", "", text)));
        }
      }
      parts.push(make("h2", "", from === record ? "" : "Sent at ", sourceLink(file, line)), ...(lines.length > 0 ? [make("pre", "", ...lines)] : []));
    }
    if (stack.length > 1 || stack[0]?.locals) {
      parts.push(make("h2", "", "Stack"), ...stack.flatMap((frame) => this.frame(frame)));
    }
    return parts;
  }

  /**
   * @param {string} file
   * @param {number} line
   */
  sourceLine(file, line) {
    return this.model.timeline.sources[file]?.[line];
  }

  /**
   * The locals that the frame's line names come first.
   * @param {import("./model.js").Frame} frame
   */
  frame(frame) {
    const place = frame.file ? sourceLink(frame.file, frame.line) : `${frame.script ?? "?"}:${String(frame.line)}`;
    const used = new Set(this.sourceLine(frame.file, frame.line)?.match(/\w+/g));
    const locals = Object.entries(frame.locals ?? {})
      .sort(([a], [b]) => Number(used.has(b)) - Number(used.has(a)))
      .flatMap(([name, text]) => [make("dt", "", name), make("dd", "", text)]);
    return [make("p", "", place, make("span", "faint", frame.function ? ` ${frame.function}` : "")), make("dl", "", ...locals)];
  }

  /** @param {import("./model.js").Entry} record */
  related(record) {
    const { model } = this;
    const causes = [];
    for (let cause = model.record(record.cause); cause && causes.length < maxRelated; cause = model.record(cause.cause)) {
      causes.push(cause);
    }
    const effects = model.effects.get(record.id) ?? [];
    const more = effects.length > maxRelated ? ` (the first of ${String(effects.length)})` : "";
    return [...this.links("Caused by", causes), ...this.links(`Led to${more}`, effects.slice(0, maxRelated))];
  }

  /**
   * @param {string} title
   * @param {import("./model.js").Entry[]} records
   */
  links(title, records) {
    const { model } = this;
    const links = records.map((record) => {
      const text = make("span", "line", `${model.nameOf(record.lane)}: ${model.summary(record)}`);
      return button("", () => model.pick(record), make("span", "faint", record.time.toFixed(3)), symbolOf(lookOf(record)), text);
    });
    return links.length > 0 ? [make("h2", "", title), ...links] : [];
  }
}
