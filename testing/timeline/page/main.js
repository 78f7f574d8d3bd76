// Puts the page together, and gives it its header, its filters and its keys.
import { Details } from "./details.js";
import { button, find, make } from "./dom.js";
import { Lanes } from "./lanes.js";
import { List } from "./list.js";
import { kinds, loadTimeline, lookOf, Model, seconds, symbolOf } from "./model.js";
import { Pictures } from "./pictures.js";

const model = new Model(await loadTimeline());
const lanes = new Lanes(model);
const list = new List(model);
const details = new Details(model);
new Pictures(model);
const search = find("#search", HTMLInputElement);
const showKeys = () => find("#keys", HTMLDialogElement).showModal();

function showHeader() {
  const { status = "", records, notes = [], failure } = model.timeline;
  find("#status", HTMLElement).textContent = status;
  find("#status", HTMLElement).className = status;
  const count = records.length === 1 ? "1 record" : `${records.length.toLocaleString("en")} records`;
  find("#length", HTMLElement).textContent = `${seconds(model.timeline.seconds)} of game time, ${count}`;

  const findings = find("#findings", HTMLElement);
  /** @type {(record: import("./model.js").Entry, colour: string, title: string, text: string) => void} */
  const addFinding = (record, colour, title, text) => {
    const finding = button("line", () => model.pick(record), make("b", "", title), " ", text);
    finding.style.setProperty("--colour", `var(--${colour})`);
    finding.title = text;
    findings.append(finding);
  };
  const failed = model.record(failure);
  if (failed) {
    addFinding(failed, "error", `Failed at ${seconds(failed.time)}`, model.summary(failed));
  }
  const stale = records.filter((record) => record.missed);
  if (stale[0]) {
    addFinding(stale[0], "warning", stale.length > 1 ? `Stale read (1 of ${String(stale.length)})` : "Stale read", model.staleRead(stale[0]));
  }
  findings.append(...notes.map((note) => make("p", "faint", note)));
}

function showFilters() {
  const { filter, timeline } = model;
  const byKind = Map.groupBy(timeline.records, (record) => record.kind);
  for (const kind of /** @type {import("./model.js").Kind[]} */ (Object.keys(kinds))) {
    const count = byKind.get(kind)?.length;
    if (!count) {
      continue;
    }
    const toggle = () => {
      if (!filter.hidden.delete(kind)) {
        filter.hidden.add(kind);
      }
      chip.ariaPressed = String(!filter.hidden.has(kind));
      model.applyFilter();
    };
    const chip = button("", toggle, symbolOf(kind), ` ${kinds[kind].label} `, make("span", "faint", count.toLocaleString("en")));
    chip.ariaPressed = "true";
    find("#kinds", HTMLElement).append(chip);
  }

  const choice = find("#lane", HTMLSelectElement);
  choice.append(new Option("All lanes", "-1"), ...lanes.marks.bands.map((band) => new Option(band.lane.name, String(band.index))));
  choice.addEventListener("change", () => {
    filter.lane = Number(choice.value);
    model.applyFilter();
  });
  search.addEventListener("input", () => {
    filter.text = search.value;
    model.applyFilter();
  });
}

/** @param {1 | -1} way */
function moveInLane(way) {
  const { picked, shown } = model;
  const isFurther = (/** @type {import("./model.js").Entry} */ record) => !picked || (record.lane === picked.lane && (record.id - picked.id) * way > 0);
  model.pick(way > 0 ? shown.find(isFurther) : shown.findLast(isFurther));
}

function pickNextProblem() {
  const problems = model.shown.filter((record) => record.missed || lookOf(record) === "error");
  model.pick(problems.find((record) => record.id > (model.picked?.id ?? 0)) ?? problems[0]);
}

/** @param {1 | -1} way */
function moveUpOrDown(way) {
  if (document.activeElement === lanes.element) {
    lanes.changeLane(way);
  } else {
    list.move(way);
  }
}

/** @type {Record<string, () => void>} */
const actions = {
  ArrowUp: () => moveUpOrDown(-1),
  ArrowDown: () => moveUpOrDown(1),
  ArrowLeft: () => moveInLane(-1),
  ArrowRight: () => moveInLane(1),
  PageUp: () => list.move(-list.rowsInView()),
  PageDown: () => list.move(list.rowsInView()),
  Home: () => list.move(-Infinity),
  End: () => list.move(Infinity),
  Enter: () => details.openSource(),
  e: pickNextProblem,
  c: () => model.pick(model.record(model.picked?.cause)),
  "+": () => lanes.zoom(2),
  "=": () => lanes.zoom(2),
  "-": () => lanes.zoom(0.5),
  0: () => lanes.zoom(0),
  "/": () => search.focus(),
  "?": showKeys,
};

/** @param {KeyboardEvent} event */
function pressKey(event) {
  const { key, target } = event;
  if (target === search && (key === "Enter" || key === "ArrowDown")) {
    list.element.focus();
    model.pick(model.shown[0]);
    event.preventDefault();
    return;
  }
  const ownKeys = key === "Enter" ? "input, select, dialog, button, a" : "input, select, dialog";
  const scrolls = target === details.element && /^(Arrow(Up|Down)|Page)/.test(key);
  if (!event.ctrlKey && !event.metaKey && !event.altKey && !scrolls && !(target instanceof Element && target.closest(ownKeys)) && actions[key]) {
    event.preventDefault();
    actions[key]();
  }
}

showHeader();
showFilters();
document.addEventListener("keydown", pressKey);
find("#zoom-in", HTMLElement).addEventListener("click", () => lanes.zoom(2));
find("#zoom-out", HTMLElement).addEventListener("click", () => lanes.zoom(0.5));
find("#zoom-fit", HTMLElement).addEventListener("click", () => lanes.zoom(0));
find("#show-keys", HTMLElement).addEventListener("click", showKeys);
model.pick(model.record(model.timeline.failure) ?? model.timeline.records[0], model.record(model.timeline.failure)?.time ?? 0);
