// Finds the user's line for a node or a position that the compiler has.
//
// After transformers have run, the compiler prints their result and parses that text again.
// So its nodes lead back to the user's file only through the tree that was printed.
"use strict";
const { ts, wrap } = require("./compiler.cjs");

/** @import { NamedDeclaration, Node, SourceFile } from "typescript" */
/** @typedef {{ line: number, isOriginal?: boolean }} Place A node that a transformer made has the line of what is around it, or 0. */

/** @type {Map<string, SourceFile>} */
const transformedFiles = new Map();
/** @type {WeakMap<Node, Place>} */
const places = new WeakMap();
/** @type {WeakMap<SourceFile, number[]>} */
const lineStarts = new WeakMap();

function keepTransformedFiles() {
  /** @param {SourceFile} file */
  const keep = (file) => {
    transformedFiles.set(file.fileName, file);
    return file;
  };
  wrap("./out/Project/transformers/createTransformerList", "flattenIntoTransformers", (flatten, list) => {
    const transformers = flatten(list);
    return transformers.length > 0 ? [...transformers, () => keep] : transformers;
  });
}

/**
 * Counts only "\n", as editors do. TypeScript also ends a line at U+2028.
 * @param {SourceFile} file
 * @param {number} position
 */
function lineIn(file, position) {
  const starts = lineStarts.get(file) ?? [0, ...[...file.text.matchAll(/\n/g)].map((match) => match.index + 1)];
  lineStarts.set(file, starts);
  return ts.computeLineOfPosition(starts, position) + 1;
}

/**
 * A class or a member is on the line of its name, below any decorators.
 * @param {SourceFile} file
 * @param {Node} node
 */
function lineOf(file, node) {
  const name = ts.canHaveDecorators(node) ? /** @type {NamedDeclaration} */ (node).name : undefined;
  return lineIn(file, (name ?? node).getStart(file));
}

/** @param {Node} node */
function withoutParentheses(node) {
  while (ts.isParenthesizedExpression(node) || ts.isPartiallyEmittedExpression(node)) {
    node = node.expression;
  }
  return node;
}

/**
 * Leaves out what printing may add or drop.
 * @param {Node} parent
 */
function childrenOf(parent) {
  /** @type {Node[]} */
  const children = [];
  ts.forEachChild(parent, (child) => {
    if (!ts.isNotEmittedStatement(child) && !ts.isJsxText(child) && !ts.isModifier(child)) {
      children.push(withoutParentheses(child));
    }
  });
  return children;
}

/**
 * Walks a transformed tree and its printed form together. Where they differ, the lines stay unknown.
 * @param {Node} original The user's file.
 * @param {Node} transformed
 * @param {Node} printed
 * @param {number} outerLine
 */
function pair(original, transformed, printed, outerLine) {
  const source = ts.getParseTreeNode(transformed);
  const isOriginal = source !== undefined && source.pos >= 0 && source !== original && source.getSourceFile() === original;
  const line = isOriginal ? lineOf(source.getSourceFile(), source) : outerLine;
  places.set(printed, { line, isOriginal });
  const before = childrenOf(transformed);
  const after = childrenOf(printed);
  if (before.length === after.length) {
    before.forEach((child, at) => pair(original, child, after[at], line));
  }
}

/**
 * Reports whether a file is the printed result of transformers, and if so gives its nodes their places.
 * @param {SourceFile} file
 */
function isPrinted(file) {
  const transformed = transformedFiles.get(file.fileName);
  const original = transformed && ts.getOriginalNode(transformed);
  if (!transformed || !original || original === file) {
    return false;
  }
  if (!places.has(file)) {
    pair(original, transformed, file, 0);
  }
  return true;
}

/**
 * @param {SourceFile} file
 * @param {Node | undefined} node
 * @returns {Place}
 */
function placeOf(file, node) {
  if (!node || node.pos < 0) {
    return { line: 0 };
  }
  if (isPrinted(file)) {
    return places.get(withoutParentheses(node)) ?? { line: 0 };
  }
  return { line: lineOf(file, node), isOriginal: true };
}

/**
 * @param {SourceFile} file
 * @param {number} position
 * @param {boolean} isUsers Whether the file is known to be as the user wrote it.
 */
function lineAt(file, position, isUsers) {
  if (isUsers || !isPrinted(file)) {
    return lineIn(file, position);
  }
  let node = ts.getTokenAtPosition(file, position);
  while (!places.has(node)) {
    node = node.parent;
  }
  return places.get(node)?.line;
}

module.exports = { keepTransformedFiles, lineAt, placeOf };
