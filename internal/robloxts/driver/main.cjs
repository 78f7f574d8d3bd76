// Runs the project's own roblox-ts through the steps of `rbxtsc`, and stays to compile again.
//
// Its first argument is the compiler's folder. Each line of input is a request, and its reply
// is a line that begins with replyMark, since transformers print too. compiler.go has their types.
"use strict";
const path = require("node:path");
const readline = require("node:readline");
const { createRequire } = require("node:module");
const { trackLines, lineAt } = require("./lines.cjs");

const replyMark = "\nrbxls-reply ";

const [home, configFile, givenOptions, ...flags] = process.argv.slice(2);
// Transformers read the compiler's command line.
process.argv = [process.argv[0], path.join(home, "out/CLI/cli.js"), ...flags];

const load = createRequire(path.join(home, "package.json"));
const ts = load("typescript");
const step = (name) => load(`./out/Project/functions/${name}`)[name];

function projectOptions() {
  const inConfig = ts.readConfigFile(configFile, ts.sys.readFile).config?.rbxts;
  const defaults = load("./out/Shared/constants").DEFAULT_PROJECT_OPTIONS;
  return { ...defaults, ...inConfig, ...JSON.parse(givenOptions), watch: false, writeOnlyChanged: true };
}

let data;
let takeRendered;

function compile({ edited, all }) {
  data ??= step("createProjectData")(configFile, projectOptions());
  takeRendered ??= trackLines(load, ts);
  const builder = step("createProjectProgram")(data);
  const program = builder.getProgram();
  const options = program.getCompilerOptions();
  const translator = step("createPathTranslator")(builder, data);
  step("cleanup")(translator);
  step("copyInclude")(data);
  step("copyFiles")(data, translator, new Set(load("./out/Shared/util/getRootDirs").getRootDirs(options)));

  // The transformers' copy of the program keeps each file's text until it is told of another.
  for (const file of edited.map((name) => program.getSourceFile(name)).filter(Boolean)) {
    data.transformerWatcher?.updateFile(file.fileName, file.text);
  }
  const sources = program
    .getSourceFiles()
    .filter((file) => !file.isDeclarationFile && !ts.isJsonSourceFile(file));
  const affected = new Set(step("getChangedSourceFiles")(builder, edited));
  // With no hints it also marks the changes as compiled, for the project's .tsbuildinfo.
  const pending = step("getChangedSourceFiles")(builder);
  if (options.incremental) {
    pending.forEach((file) => affected.add(file));
  }
  const chosen = sources.filter((file) => all || affected.has(file));
  const result = step("compileFiles")(program, data, translator, chosen);

  const rendered = takeRendered();
  const compiled = new Set(chosen);
  return {
    problems: result.diagnostics.map(describe),
    failed: result.emitSkipped,
    read: [...program.getSourceFiles().map((file) => file.fileName), ...Object.keys(require.cache)].filter(isProjectFile),
    files: sources.map((file) => ({
      source: file.fileName,
      output: translator.getOutputPath(file.fileName),
      compiled: compiled.has(file),
      ...rendered.get(file.fileName),
    })),
  };
}

function isProjectFile(file) {
  return !file.split(/[\\/]/).includes("node_modules") && path.dirname(file) !== __dirname;
}

function describe(diagnostic) {
  const { file, start, code, category, messageText } = diagnostic;
  const problem = {
    message: ts.flattenDiagnosticMessageText(messageText, "\n") + (typeof code === "number" && code > 0 ? ` (TS${code})` : ""),
    isError: category === ts.DiagnosticCategory.Error,
    file: file?.fileName,
  };
  if (file && start !== undefined) {
    problem.line = lineAt(ts, file, start);
  }
  return problem;
}

function answer(request) {
  try {
    return compile(request);
  } catch (error) {
    if (!error?.diagnostics) {
      throw error;
    }
    return { problems: error.diagnostics.map(describe), failed: true };
  }
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const reply = answer(JSON.parse(line));
  // Flamework writes its files from a timer, which this one follows.
  setTimeout(() => process.stdout.write(replyMark + JSON.stringify(reply) + "\n"));
}).on("close", () => process.exit());
