// The lanes' size, scrolling, zoom and pointer.
import { Axis } from "./axis.js";
import { clamp, find, firstWhere } from "./dom.js";
import { Marks, rulerHeight } from "./marks.js";
import { seconds } from "./model.js";

const namesWidth = 150;
const rightMargin = 16;
/** How many pixels off a mark a click may be, and how far a pointer moves before it drags. */
const slack = 6;

export class Lanes {
  /** @param {import("./model.js").Model} model */
  constructor(model) {
    this.model = model;
    this.element = find("#lanes", HTMLElement);
    this.canvas = find("#lanes canvas", HTMLCanvasElement);
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.axis = new Axis(model);
    this.marks = new Marks(model, this.axis, this.pen);
    this.isStale = false;
    this.arrange();
    model.onFilter.push(() => this.arrange());
    model.onPick.push(() => this.reveal());

    const redraw = () => this.redraw();
    this.element.addEventListener("scroll", redraw);
    new ResizeObserver(redraw).observe(this.element);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
    new MutationObserver(redraw).observe(document.body, { attributeFilter: ["class"] }); // VS Code's theme
    this.followPointer();
  }

  arrange() {
    this.marks.arrange();
    find("#lanes > div", HTMLElement).style.height = `${String(this.marks.height)}px`;
    this.redraw();
  }

  /** Draws once before the next frame, however often it is called. */
  redraw() {
    if (!this.isStale) {
      this.isStale = true;
      requestAnimationFrame(() => this.draw());
    }
  }

  draw() {
    const { clientWidth, clientHeight, scrollTop } = this.element;
    this.isStale = false;
    this.axis.left = namesWidth;
    this.axis.width = Math.max(clientWidth - namesWidth - rightMargin, 1);
    this.canvas.style.height = `${String(clientHeight)}px`;
    this.canvas.width = clientWidth * devicePixelRatio;
    this.canvas.height = clientHeight * devicePixelRatio;
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.translate(0, -scrollTop);
    this.marks.draw(clientWidth, scrollTop, clientHeight);
    document.body.dataset.ready = "";
  }

  reveal() {
    const { picked, time } = this.model;
    const y = picked && this.marks.yOf.get(picked);
    this.axis.reveal(time);
    if (y) {
      this.element.scrollTop = clamp(this.element.scrollTop, y + 16 - this.element.clientHeight, y - 16 - rulerHeight);
    }
    this.redraw();
  }

  /**
   * @param {number} factor
   * @param {number} [x]
   */
  zoom(factor, x = this.axis.xOf(this.model.time)) {
    this.axis.zoom(factor, x);
    this.redraw();
  }

  /**
   * Picks the record nearest in time in the lane above or below.
   * @param {1 | -1} way
   */
  changeLane(way) {
    const { picked, time } = this.model;
    const bands = this.marks.bands.filter((band) => band.rows.length > 0);
    const rows = bands[bands.findIndex((band) => band.index === picked?.lane) + way]?.rows ?? [];
    const near = rows.flatMap((row) => {
      const next = firstWhere(row.length, (n) => (row[n]?.time ?? 0) >= time);
      return row.slice(Math.max(next - 1, 0), next + 1);
    });
    this.model.pick(near.sort((a, b) => Math.abs(a.time - time) - Math.abs(b.time - time))[0]);
  }

  /** @param {MouseEvent} event */
  recordAt({ offsetX, offsetY }) {
    const y = offsetY + this.element.scrollTop;
    const distance = (/** @type {import("./marks.js").Mark} */ mark) => Math.max(mark.left - offsetX, offsetX - mark.right, 0);
    const near = this.marks.drawn.filter((mark) => Math.abs(mark.y - y) <= 11 && distance(mark) <= slack);
    return offsetY < rulerHeight || offsetX < namesWidth - 12 ? undefined : near.sort((a, b) => distance(a) - distance(b))[0]?.record;
  }

  /**
   * Picks a time, with the last record before it.
   * @param {number} x
   */
  pickMoment(x) {
    const { shown } = this.model;
    const time = this.axis.timeAt(x);
    this.model.pick(shown[firstWhere(shown.length, (n) => (shown[n]?.time ?? 0) > time) - 1], time);
  }

  /** A drag on the ruler goes through time, and any other moves the view. */
  followPointer() {
    const { canvas } = this;
    const tip = find("#tip", HTMLElement);
    /** @type {{ x: number, isOnRuler: boolean, hasMoved: boolean } | undefined} */
    let press;
    canvas.addEventListener("pointerdown", (event) => {
      press = { x: event.offsetX, isOnRuler: event.offsetY < rulerHeight, hasMoved: false };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      this.showTip(tip, event, press ? undefined : this.recordAt(event));
      if (!press || (!press.hasMoved && Math.abs(event.offsetX - press.x) < slack)) {
        return;
      }
      if (press.isOnRuler) {
        this.pickMoment(clamp(event.offsetX, this.axis.left, this.axis.left + this.axis.width));
      } else {
        this.axis.pan(press.x - event.offsetX);
        this.redraw();
      }
      press.x = event.offsetX;
      press.hasMoved = true;
    });
    canvas.addEventListener("pointerup", (event) => {
      const record = this.recordAt(event);
      if (press && !press.hasMoved && record) {
        this.model.pick(record, Math.min(Math.max(record.time, this.axis.timeAt(this.axis.left)), this.model.endOf(record)));
      } else if (press && !press.hasMoved && event.offsetX >= namesWidth) {
        this.pickMoment(event.offsetX);
      }
    });
    canvas.addEventListener("lostpointercapture", () => (press = undefined));
    canvas.addEventListener("pointerleave", () => (tip.hidden = true));
    canvas.addEventListener("wheel", (event) => this.turnWheel(event), { passive: false });
  }

  /** @param {WheelEvent} event */
  turnWheel(event) {
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      this.zoom(2 ** (-clamp(event.deltaY, -40, 40) / 80), event.offsetX);
    } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      event.preventDefault();
      this.axis.pan(event.deltaX || event.deltaY);
      this.redraw();
    }
  }

  /**
   * @param {HTMLElement} tip
   * @param {MouseEvent} event
   * @param {import("./model.js").Entry | undefined} record
   */
  showTip(tip, event, record) {
    tip.hidden = !record;
    this.canvas.style.cursor = record ? "pointer" : "";
    if (record) {
      tip.textContent = `${seconds(record.time)}  ${this.model.summary(record)}`;
      tip.style.left = "0";
      tip.style.left = `${String(clamp(event.clientX + 12, 0, innerWidth - tip.offsetWidth - 8))}px`;
      tip.style.top = `${String(event.clientY + 16)}px`;
    }
  }
}
