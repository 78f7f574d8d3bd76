// Each server's map and each player's screen, at the picked moment.
import { button, find, make } from "./dom.js";
import { seconds } from "./model.js";

/** @typedef {import("./model.js").Picture} Picture */

export class Pictures {
  /** @param {import("./model.js").Model} model */
  constructor(model) {
    this.model = model;
    this.element = find("#pictures", HTMLElement);
    this.byLane = Map.groupBy(model.timeline.pictures, (picture) => picture.lane);
    /** @type {Map<Picture, HTMLElement>} those that are shown, which need not be drawn again */
    this.figures = new Map();
    model.onPick.push(() => this.draw());
  }

  /** Returns the lanes of those who are there, with the picked record's server and player first. */
  lanesNow() {
    const { timeline, picked, time } = this.model;
    const serverNow = (/** @type {number} */ lane) =>
      timeline.lanes[lane]?.stays?.findLast((stay) => stay.time <= time && time <= (stay.end ?? Infinity))?.server;
    const own = picked ? [picked.on ?? serverNow(picked.lane), picked.lane] : [];
    const all = [...this.byLane.keys()].sort((a, b) => Number(serverNow(b) === b) - Number(serverNow(a) === a));
    return [...new Set([...own, ...all])].filter((lane) => lane !== undefined).filter((lane) => serverNow(lane) !== undefined);
  }

  draw() {
    const now = this.lanesNow().flatMap((lane) => this.byLane.get(lane)?.findLast((picture) => picture.time <= this.model.time) ?? []);
    const before = [...this.figures.keys()];
    if (now.length > 0 && now.length === before.length && now.every((picture, n) => picture === before[n])) {
      return;
    }
    this.figures = new Map(now.map((picture) => [picture, this.figures.get(picture) ?? this.figure(picture)]));
    this.element.replaceChildren(...(now.length > 0 ? this.figures.values() : [make("p", "faint", "There is no picture of this moment.")]));
  }

  /** @param {Picture} picture */
  figure(picture) {
    const { lanes, shapes } = this.model.timeline;
    const name = this.model.nameOf(picture.lane);
    const map = this.model.servers.length > 1 ? `The map on ${name}` : "The map";
    const title = lanes[picture.lane]?.kind === "client" ? `${name}'s screen` : map;
    const runs = picture.runs ?? [];
    if (runs.length === 0) {
      return make("figure", "", make("figcaption", "", `${title} is empty.`));
    }
    const svg = runs.flatMap((first, n) => (n % 2 === 0 ? shapes.slice(first, first + (runs[n + 1] ?? 0)) : [])).join("");
    const image = make("img", "");
    image.alt = title;
    image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    const enlarge = () => {
      find("#large span", HTMLElement).textContent = title;
      find("#large img", HTMLImageElement).src = image.src;
      find("#large", HTMLDialogElement).showModal();
    };
    return make("figure", "", make("figcaption", "", title, make("span", "faint", ` as of ${seconds(picture.time)}`)), button("", enlarge, image));
  }
}
