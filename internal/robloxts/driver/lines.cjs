// Finds the line of TypeScript for each line of Luau, since roblox-ts writes no source map.
//
// Each Luau node is stamped with the TypeScript node that was being compiled when it was made.
// A file is then rendered a second time, as a shadow copy with a mark around each node. Without
// its marks that copy must equal the real output, which checks the map. Compiling the whole
// project twice could not do that: some transformers, such as Flamework, write random ids.
"use strict";
const { load, ts, wrap } = require("./compiler.cjs");
const { keepTransformedFiles, placeOf } = require("./origins.cjs");

/** @import { Node, SourceFile } from "typescript" */
/** @typedef {{ [stamp]?: Node, [isResult]?: boolean }} LuauNode */
/** @typedef {{ text?: string, lines?: number[], why?: string }} Rendered */

const stamp = Symbol("the TypeScript node");
const isResult = Symbol("made for a whole expression");
// Unicode sets these aside for a program's own use.
const [open, close, end] = ["\ufdd0", "\ufdd1", "\ufdd2"];
const markOrNewline = new RegExp(`${open}(\\d+)${close}|${end}|\\n`, "g");

const transforms = ["statements/transformStatement", "expressions/transformExpression", "transformMethodDeclaration", "class/transformClassConstructor"];

/**
 * Each of these decides its Luau line, even if its first expression is further down.
 * @param {Node} node
 */
function isSimpleStatement(node) {
  const tests = [ts.isVariableStatement, ts.isReturnStatement, ts.isThrowStatement, ts.isIfStatement, ts.isWhileStatement, ts.isExpressionStatement];
  return tests.some((is) => is(node));
}

/**
 * A Luau line takes the line of the first statement or expression that begins on it, or else of the node around it.
 * @param {SourceFile} file
 * @param {string} shadow
 * @param {LuauNode[]} nodes
 */
function readMarks(file, shadow, nodes) {
  const lines = [];
  const around = [0];
  let best = { line: 0, rank: 0 };
  for (const [text, index] of shadow.matchAll(markOrNewline)) {
    if (text === "\n") {
      lines.push(best.line);
      best = { line: 0, rank: 0 };
    } else if (text === end) {
      around.pop();
    } else {
      const { [stamp]: source, [isResult]: isWhole } = nodes[Number(index)];
      const { line, isOriginal } = placeOf(file, source);
      const rank = source && isOriginal && (isWhole || isSimpleStatement(source)) ? 2 : 1;
      around.push(line);
      if (line > 0 && rank > best.rank) {
        best = { line, rank };
      }
    }
    if (best.rank === 0) {
      best.line = around[around.length - 1];
    }
  }
  return lines;
}

function stampNodes() {
  /** @type {Node | undefined} */
  let current;
  wrap("@roblox-ts/luau-ast/out/LuauAST/impl/create", "create", (create, ...args) => Object.assign(create(...args), { [stamp]: current }));
  for (const name of transforms) {
    wrap(`./out/TSTransformer/nodes/${name}`, name.slice(name.indexOf("/") + 1), (transform, state, node, ...rest) => {
      const outer = current;
      current = node;
      try {
        const result = transform(state, node, ...rest);
        result[isResult] ||= result[stamp] === node;
        return result;
      } finally {
        current = outer;
      }
    });
  }
}

/** @param {Map<string, Rendered>} rendered */
function renderTwice(rendered) {
  /** @type {SourceFile} */
  let file;
  wrap("./out/TSTransformer/nodes/transformSourceFile", "transformSourceFile", (transform, state, next) => {
    file = next;
    return transform(state, next);
  });

  /** @type {LuauNode[] | undefined} */
  let marked;
  const renderer = "@roblox-ts/luau-ast/out/LuauRenderer/render";
  wrap(renderer, "render", (render, state, node) => {
    return marked ? `${open}${marked.push(node) - 1}${close}${render(state, node)}${end}` : render(state, node);
  });
  wrap(renderer, "renderAST", (renderAST, ast) => {
    const text = renderAST(ast);
    marked = [];
    /** @type {string} */
    const shadow = renderAST(ast);
    if (shadow.replace(markOrNewline, (found) => (found === "\n" ? found : "")) === text) {
      rendered.set(file.fileName, { text, lines: readMarks(file, shadow, marked) });
    } else {
      rendered.set(file.fileName, { text, why: "a copy with line marks came out differently" });
    }
    marked = undefined;
    return text;
  });
}

/**
 * Starts following the compiler. What it returns gives the result for a file that has just been compiled.
 * @returns {(fileName: string) => Rendered}
 */
function trackLines() {
  /** @type {Map<string, Rendered>} */
  const rendered = new Map();
  const unknown = { why: "rbxls cannot follow the lines in this version of roblox-ts" };
  // Its modules import each other, and work only when loaded in the usual order.
  load("./out/Project/functions/compileFiles");
  try {
    stampNodes();
    keepTransformedFiles();
    renderTwice(rendered);
  } catch {
    return () => unknown;
  }
  return (fileName) => rendered.get(fileName) ?? unknown;
}

module.exports = { trackLines };
