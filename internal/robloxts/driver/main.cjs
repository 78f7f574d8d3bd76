// Runs the project's own roblox-ts through the steps of `rbxtsc`, and stays to compile again.
//
// Each line of input is a request. Its reply is a line that begins with
// replyMark, since transformers print too. compiler.go has the types of both.
"use strict";
const path = require("node:path");
const process = require("node:process");
const readline = require("node:readline");
const { setTimeout } = require("node:timers");
const { home, load, ts } = require("./compiler.cjs");
const { trackLines } = require("./lines.cjs");
const { lineAt } = require("./origins.cjs");

/** @import { BuilderProgram, Diagnostic, Program, SourceFile } from "typescript" */
/** @typedef {{ edited: string[], all: boolean }} Request */

const replyMark = "\nrbxls-reply ";

const [configFile, givenOptions, ...flags] = process.argv.slice(3);
// Transformers read the compiler's command line.
process.argv = [process.argv[0], path.join(home, "out/CLI/cli.js"), ...flags];

const renderedAs = trackLines();

/** @param {string} name */
const step = (name) => load(`./out/Project/functions/${name}`)[name];

function projectOptions() {
  const inConfig = ts.readConfigFile(configFile, ts.sys.readFile).config?.rbxts;
  const defaults = load("./out/Shared/constants").DEFAULT_PROJECT_OPTIONS;
  return { ...defaults, ...inConfig, ...JSON.parse(givenOptions), watch: false, writeOnlyChanged: true };
}

/** @type {any} The compiler's state, which it keeps between compiles. */
let data;

/** @param {Request} request */
function compile({ edited, all }) {
  data ??= step("createProjectData")(configFile, projectOptions());
  /** @type {BuilderProgram} */
  const builder = step("createProjectProgram")(data);
  const program = builder.getProgram();
  const translator = step("createPathTranslator")(builder, data);
  step("cleanup")(translator);
  step("copyInclude")(data);
  step("copyFiles")(data, translator, new Set(load("./out/Shared/util/getRootDirs").getRootDirs(program.getCompilerOptions())));

  // The transformers' copy of the program keeps each file's text until it is told of another.
  for (const file of edited.flatMap((name) => program.getSourceFile(name) ?? [])) {
    data.transformerWatcher?.updateFile(file.fileName, file.text);
  }
  const sources = program.getSourceFiles().filter((file) => !file.isDeclarationFile && !file.fileName.endsWith(".json"));
  const affected = affectedBy(edited, builder);
  const chosen = new Set(sources.filter((file) => all || affected.has(file)));
  const result = step("compileFiles")(program, data, translator, [...chosen]);

  return {
    problems: result.diagnostics.map((/** @type {Diagnostic} */ diagnostic) => describe(diagnostic, program)),
    failed: result.emitSkipped,
    read: [...program.getSourceFiles().map((file) => file.fileName), ...Object.keys(require.cache)].filter(isProjectFile),
    files: sources.map((file) => ({
      source: file.fileName,
      output: translator.getOutputPath(file.fileName),
      ...(chosen.has(file) && { compiled: true, ...renderedAs(file.fileName) }),
    })),
  };
}

/**
 * @param {string[]} edited
 * @param {BuilderProgram} builder
 * @returns {Set<SourceFile>}
 */
function affectedBy(edited, builder) {
  const hinted = step("getChangedSourceFiles")(builder, edited);
  // With no hints it takes what the project's .tsbuildinfo lacks, and marks that as compiled.
  const unrecorded = step("getChangedSourceFiles")(builder);
  return new Set(builder.getCompilerOptions().incremental ? [...hinted, ...unrecorded] : hinted);
}

/** @param {string} file */
function isProjectFile(file) {
  return !file.split(/[\\/]/).includes("node_modules") && path.dirname(file) !== module.path;
}

/**
 * @param {Diagnostic} diagnostic
 * @param {Program} [program]
 */
function describe({ file, start, code, category, messageText }, program) {
  return {
    message: ts.flattenDiagnosticMessageText(messageText, "\n") + (code > 0 ? ` (TS${code})` : ""),
    isError: category === ts.DiagnosticCategory.Error,
    file: file?.fileName,
    line: file && start !== undefined ? lineAt(file, start, program?.getSourceFile(file.fileName) === file) : 0,
  };
}

/** @param {Request} request */
function answer(request) {
  try {
    return compile(request);
  } catch (error) {
    const { diagnostics } = /** @type {{ diagnostics?: Diagnostic[] }} */ (error ?? {});
    if (!diagnostics) {
      throw error;
    }
    return { problems: diagnostics.map((diagnostic) => describe(diagnostic)), failed: true };
  }
}

const requests = readline.createInterface({ input: process.stdin });
requests.on("line", (line) => {
  const reply = answer(JSON.parse(line));
  // Flamework writes its files from a timer, which this one follows.
  setTimeout(() => process.stdout.write(replyMark + JSON.stringify(reply) + "\n"));
});
requests.on("close", () => process.exit());
