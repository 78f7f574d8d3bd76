// The records in order. Only the rows in view are elements, so their number costs nothing.
import { clamp, cutMiddle, find, firstWhere, make } from "./dom.js";
import { lookOf, symbolOf } from "./model.js";

const optionHeight = 22;

export class List {
  /** @param {import("./model.js").Model} model */
  constructor(model) {
    this.model = model;
    this.element = find("#list", HTMLElement);
    this.rows = find("#list > div", HTMLElement);
    model.onFilter.push(() => this.reveal());
    model.onPick.push(() => this.reveal());
    this.element.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.reveal()).observe(this.element);
  }

  /** Returns where the picked record is among those shown, or would be. */
  position() {
    const { shown, picked } = this.model;
    return firstWhere(shown.length, (n) => (shown[n]?.id ?? 0) >= (picked?.id ?? 0));
  }

  rowsInView() {
    return Math.floor(this.element.clientHeight / optionHeight);
  }

  /** @param {number} rows down, or up if negative */
  move(rows) {
    const { shown, picked } = this.model;
    const from = this.position();
    const isBetween = shown[from] !== picked && rows > 0;
    this.model.pick(shown[clamp(from + rows - Number(isBetween), 0, shown.length - 1)]);
  }

  reveal() {
    const top = this.position() * optionHeight;
    const { scrollTop, clientHeight } = this.element;
    const nearest = clamp(scrollTop, top + optionHeight - clientHeight, top);
    this.rows.style.height = `${String(this.model.shown.length * optionHeight)}px`;
    this.element.scrollTop = Math.abs(nearest - scrollTop) > 2 * optionHeight ? top - clientHeight / 2 : nearest;
    this.draw();
  }

  draw() {
    const { shown, picked, timeline } = this.model;
    const first = Math.max(Math.floor(this.element.scrollTop / optionHeight) - 4, 0);
    this.rows.replaceChildren(...shown.slice(first, first + this.rowsInView() + 10).map((record, n) => this.option(record, first + n)));
    this.element.setAttribute("aria-activedescendant", `record-${String(picked?.id)}`);
    if (shown.length === 0) {
      this.rows.append(make("p", "faint", timeline.records.length > 0 ? "No record passes the filter." : "Nothing happened."));
    }
  }

  /**
   * @param {import("./model.js").Entry} record
   * @param {number} position
   */
  option(record, position) {
    const look = lookOf(record);
    const text = make("span", "text line", this.model.summary(record));
    text.style.paddingLeft = `${String(2 * (record.depth ?? 0))}ch`;
    text.style.fontWeight = record.kind === "step" && !record.depth ? "bold" : "";
    const lane = make("span", "lane line", cutMiddle(this.model.nameOf(record.lane), 10));
    const option = make("div", look === "error" || look === "warning" ? "problem" : "", make("time", "", record.time.toFixed(3)), lane, symbolOf(look), text);
    option.id = `record-${String(record.id)}`;
    option.role = "option";
    option.ariaSelected = String(record === this.model.picked);
    option.ariaPosInSet = String(position + 1);
    option.ariaSetSize = String(this.model.shown.length);
    option.style.top = `${String(position * optionHeight)}px`;
    option.style.setProperty("--colour", `var(--${look})`);
    option.addEventListener("click", () => this.model.pick(record));
    return option;
  }
}
