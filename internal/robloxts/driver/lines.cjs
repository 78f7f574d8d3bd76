// Finds the line of TypeScript for each line of Luau, since roblox-ts writes no source map.
//
// Each Luau node is stamped with the TypeScript node that was being compiled when it was made.
// A file is then rendered a second time, as a shadow copy with a mark around each node. Without
// its marks that copy must equal the real output, which checks the map. Compiling the whole
// project twice could not do that: some transformers, such as Flamework, write random ids.
"use strict";

const stamp = Symbol("the TypeScript node");
const isResult = Symbol("made for a whole expression");
// Unicode sets these aside for a program's own use.
const [open, close, end] = ["\ufdd0", "\ufdd1", "\ufdd2"];
const markOrNewline = new RegExp(`${open}(\\d+)${close}|${end}|\\n`, "g");

// The compiler sees a transformed file only as printed text. These lead back from that text's nodes.
const transformedFiles = new Map();
const originalLines = new WeakMap();

function wrap(module, name, wrapper) {
  const original = module[name];
  if (typeof original !== "function") {
    throw new Error(`it has no function ${name}`);
  }
  module[name] = (...args) => wrapper(original, ...args);
}

// Counts only "\n", as editors do. TypeScript also ends a line at U+2028.
const lineStarts = new WeakMap();
function lineIn(ts, file, position) {
  if (!lineStarts.has(file)) {
    lineStarts.set(file, [0, ...[...file.text.matchAll(/\n/g)].map((match) => match.index + 1)]);
  }
  return ts.computeLineOfPosition(lineStarts.get(file), position) + 1;
}

// A class or a member is on the line of its name, below any decorators.
function startOf(ts, node, file) {
  return (ts.canHaveDecorators(node) && node.name ? node.name : node).getStart(file);
}

// Leaves out what printing adds, drops or has no code for.
function codeIn(ts, parent) {
  const children = [];
  ts.forEachChild(parent, (child) => {
    while (ts.isParenthesizedExpression(child) || ts.isPartiallyEmittedExpression(child)) {
      child = child.expression;
    }
    if (!ts.isNotEmittedStatement(child) && !ts.isJsxText(child) && !ts.isModifier(child)) {
      children.push(child);
    }
  });
  return children;
}

// Walks a transformed tree and its printed form together. Where they differ, the lines stay unknown.
function pair(ts, file, transformed, printed, outerLine) {
  const original = ts.getParseTreeNode(transformed);
  const isOriginal = original && original.pos >= 0 && !ts.isSourceFile(original) && original.getSourceFile() === file;
  const line = isOriginal ? lineIn(ts, file, startOf(ts, original, file)) : outerLine;
  originalLines.set(printed, { line, isOriginal });
  const before = codeIn(ts, transformed);
  const after = codeIn(ts, printed);
  if (before.length === after.length) {
    before.forEach((child, at) => pair(ts, file, child, after[at], line));
  }
}

// Returns null for a file that no transformer has seen.
function pairFile(ts, printed) {
  const found = transformedFiles.get(printed.fileName);
  if (!found || found.original === printed) {
    return null;
  }
  if (!originalLines.has(printed)) {
    pair(ts, found.original, found.transformed, printed, 0);
  }
  return found;
}

function placeOf(ts, file, node) {
  if (!node) {
    return { line: 0 };
  }
  if (!pairFile(ts, file)) {
    return { line: node.pos < 0 ? 0 : lineIn(ts, file, startOf(ts, node, file)), isOriginal: true };
  }
  while (ts.isParenthesizedExpression(node)) {
    node = node.expression;
  }
  return originalLines.get(node) ?? { line: 0 };
}

// Returns the line, in the user's file, of a position that the compiler reports.
function lineAt(ts, file, position) {
  if (!pairFile(ts, file)) {
    return lineIn(ts, file, position);
  }
  let node = ts.getTokenAtPosition(file, position);
  while (node && !originalLines.has(node)) {
    node = node.parent;
  }
  return originalLines.get(node)?.line;
}

// Each of these decides its Luau line, even if its first expression is further down.
function isSimpleStatement(ts, node) {
  return ts.isVariableStatement(node) || ts.isReturnStatement(node) || ts.isThrowStatement(node) || ts.isIfStatement(node) ||
    ts.isWhileStatement(node) || ts.isExpressionStatement(node);
}

// A Luau line takes the line of the first statement or expression that begins on it, or else of the node around it.
function readMarks(ts, file, shadow, nodes) {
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
      const node = nodes[index];
      const { line, isOriginal } = placeOf(ts, file, node[stamp]);
      const rank = isOriginal && (node[isResult] || isSimpleStatement(ts, node[stamp])) ? 2 : 1;
      around.push(line);
      if (line > 0 && rank > best.rank) {
        best = { line, rank };
      }
    }
    if (best.rank === 0) {
      best.line = around.at(-1);
    }
  }
  return lines;
}

function stampNodes(load, luau, current) {
  wrap(luau("LuauAST/impl/create"), "create", (create, ...args) => Object.assign(create(...args), { [stamp]: current.node }));
  for (const name of ["statements/transformStatement", "expressions/transformExpression", "transformMethodDeclaration", "class/transformClassConstructor"]) {
    wrap(load(`./out/TSTransformer/nodes/${name}`), name.split("/").at(-1), (transform, state, node, ...rest) => {
      const outer = current.node;
      current.node = node;
      try {
        const result = transform(state, node, ...rest);
        if (result[stamp] === node) {
          result[isResult] = true;
        }
        return result;
      } finally {
        current.node = outer;
      }
    });
  }
}

function keepTransformedFiles(load, ts) {
  const keep = () => (transformed) => {
    transformedFiles.set(transformed.fileName, { transformed, original: ts.getParseTreeNode(transformed) });
    return transformed;
  };
  wrap(load("./out/Project/transformers/createTransformerList"), "flattenIntoTransformers", (flatten, list) => {
    const transformers = flatten(list);
    return transformers.length > 0 ? [...transformers, keep] : transformers;
  });
}

function hook(load, ts, rendered) {
  // Its modules import each other, and work only when loaded in the usual order.
  load("./out/Project/functions/compileFiles");
  const luau = (name) => load(`@roblox-ts/luau-ast/out/${name}`);
  const current = {};
  stampNodes(load, luau, current);
  keepTransformedFiles(load, ts);
  wrap(load("./out/TSTransformer/nodes/transformSourceFile"), "transformSourceFile", (transform, state, file) => {
    current.file = file;
    return transform(state, file);
  });

  let marked = null;
  const renderer = luau("LuauRenderer/render");
  wrap(renderer, "render", (render, state, node) => {
    if (!marked) {
      return render(state, node);
    }
    return `${open}${marked.push(node) - 1}${close}${render(state, node)}${end}`;
  });
  wrap(renderer, "renderAST", (renderAST, ast) => {
    const text = renderAST(ast);
    const nodes = (marked = []);
    const shadow = renderAST(ast);
    marked = null;
    const isSame = shadow.replace(markOrNewline, (found) => (found === "\n" ? found : "")) === text;
    rendered.set(
      current.file.fileName,
      isSame ? { text, lines: readMarks(ts, current.file, shadow, nodes) } : { text, why: "a copy with line marks came out differently" },
    );
    return text;
  });
}

// Returns a function that gives, by file name, what has been rendered since its last call.
function trackLines(load, ts) {
  const rendered = new Map();
  let why;
  try {
    hook(load, ts, rendered);
  } catch (error) {
    why = `rbxls does not know this version of roblox-ts (${error.message.split("\n")[0]})`;
  }
  return () => {
    const taken = new Map(rendered);
    rendered.clear();
    return { get: (name) => (why ? { why } : taken.get(name)) };
  };
}

module.exports = { trackLines, lineAt };
