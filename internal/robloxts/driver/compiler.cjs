// Loads the modules of the project's own roblox-ts, whose folder is the first argument. They come with no types.
"use strict";
const { createRequire } = require("node:module");
const path = require("node:path");
const process = require("node:process");

/** @import { Node, SourceFile } from "typescript" */

const home = process.argv[2];
const load = createRequire(path.join(home, "package.json"));

/**
 * @type {typeof import("typescript") & {
 *   computeLineOfPosition(lineStarts: number[], position: number): number,
 *   getTokenAtPosition(file: SourceFile, position: number): Node,
 * }}
 */
const ts = load("typescript");

/**
 * Puts a function of ours around one of the compiler's.
 * @param {string} file
 * @param {string} name
 * @param {(original: Function, ...args: any[]) => any} wrapper
 */
function wrap(file, name, wrapper) {
  const exported = load(file);
  const original = exported[name];
  if (typeof original !== "function") {
    throw new Error(`${file} has no function ${name}`);
  }
  exported[name] = (/** @type {any[]} */ ...args) => wrapper(original, ...args);
}

module.exports = { home, load, ts, wrap };
