// A new user's first minutes. lsp/e2e starts the servers and runs this.
import { deepEqual, equal } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";

import { debuggingSteps } from "./debugging.mjs";
import { Editor } from "./editor.mjs";

const [browser, address, game, screenshots] = process.argv.slice(2);
const editor = await Editor.open(browser, address, game, screenshots);
const lens = ".codelens-decoration a";
const inlineFailure = ".test-error-content-widget";
const cart = join(game, "src", "shared", "Cart.luau");

const receiptSpec = `return function()
	it("lists the change", function()
		print("paid in full")
		expect({ change = 75 }).to.equal({ change = 80 })
	end)
end
`;

const stockSpec = `return function()
	for count = 1, 2 do
		it("holds " .. count, function()
			expect(count).to.equal(1)
		end)
	end
end
`;
const statusBar = ".statusbar-item";
const notification = ".notification-list-item";
const problem = ".markers-panel .monaco-list-row";
const settings = join(game, ".vscode", "settings.json");

/** Edits a script in Studio, as a person would. */
function setInStudio(script, before, after) {
  const code = `local s = ${script} s.Source = s.Source:gsub(${JSON.stringify(before)}, ${JSON.stringify(after)})`;
  execFileSync("rbxls", ["exec", "--on", "studio", "-"], { cwd: game, input: code, stdio: "pipe" });
}

function replaceIn(file, before, after) {
  writeFileSync(file, readFileSync(file, "utf8").replace(before, after));
}

const testRow = (name) => editor.find(".test-explorer .monaco-list-row", name);
const seesTest = (name, state) => testRow(name).locator(`.codicon-testing-${state}-icon`).waitFor();

async function showFilesOnly() {
  // A run may have scrolled the project's row out of reach.
  await editor.find(".test-explorer .monaco-list").press("Home");
  const twistie = testRow("shop").locator(".monaco-tl-twistie");
  if ((await testRow("shop").getAttribute("aria-expanded")) === "true") {
    await twistie.click({ modifiers: ["Alt"] });
  }
  await twistie.click();
}

const steps = {
  async "nothing runs until the folder is trusted"() {
    await editor.sees(".statusbar-item", "Restricted Mode");
    await editor.command("Show Extensions Unsupported By Workspace");
    await editor.sees(".extension-list-item", "rbxls");
    equal(await editor.find(".statusbar-item", "rbxls").count(), 0);
    await editor.find(".statusbar-item", "Restricted Mode").click();
    await editor.find(".workspace-trust-editor .monaco-button", /^Trust$/).click();
    await editor.sees(".statusbar-item", "rbxls: Studio connected, not syncing");
    await editor.page.keyboard.press("Escape");
  },

  async "a lens runs a test"() {
    await editor.command("Testing: Focus on Test Explorer View");
    await editor.openFile("Cart.spec.luau");
    await editor.find(lens, /^Run\stest$/).click();
    await editor.sees(lens, /^Run\sfile\s·\s\d+\sof\s\d+\snot\srun$/);
    await editor.find(lens, /^Run\sfile/).click();
    await editor.sees(lens, /Run\sfile\s·\s\d+\spassed/);
    await editor.sees(lens, /Run\stest\s·\spassed\sin/);
    await editor.sees(".glyph-margin-widgets .codicon-testing-passed-icon");
    await testRow("shop").locator(".monaco-tl-twistie").click({ modifiers: ["Alt"] });
    await seesTest("Cart.spec.luau", "passed");
  },

  async "a failure shows on its line"() {
    replaceIn(cart, "BULK_DISCOUNT = 0.2", "BULK_DISCOUNT = 0.25");
    await editor.find(lens, /^Run\sfile/).click();
    await editor.sees(lens, /1\sfailed/);
    await editor.openFile("Cart.spec.luau", 34);
    await editor.sees(inlineFailure, /Expected.*80/);
    await editor.sees(".squiggly-error");
    await editor.sees(lens, /Run\stest\s·\sfailed\sin/);
    await seesTest("Cart.spec.luau", "failed");
  },

  async "an error opens with its stack"() {
    replaceIn(cart, "Prices[item] * count", "Prices[item].cost * count");
    await editor.find(lens, /^Run\stests\s·\s1\sfailed/).click();
    await editor.sees(lens, /Run\stests\s·\s2\sfailed/);
    await editor.openFile("Cart.luau", 26);
    await editor.find(inlineFailure, /attempt\sto\sindex/).click();
    await editor.sees(".multiCallStackWidget", "Cart.spec.luau");
  },

  async "a lens runs a scenario"() {
    replaceIn(cart, "Prices[item].cost", "Prices[item]");
    await editor.openFile("Shopping.luau");
    await editor.find(lens, /^Run\sscenario/).click();
    await seesTest("Shopping", "passed");
  },

  ...debuggingSteps(editor, game),

  async "a new spec runs in Studio, and shows its output and a diff"() {
    writeFileSync(join(game, "src", "shared", "Receipt.spec.luau"), receiptSpec);
    await testRow("Receipt.spec.luau").click({ button: "right" });
    await editor.choose("Execute Using Profile");
    await editor.find(".quick-input-list .monaco-list-row", "Studio").click();
    await seesTest("Receipt.spec.luau", "failed");
    await editor.openFile("Receipt.spec.luau");
    await editor.sees(lens, /failed\sin.*in\sStudio/);
    // The output is taller than the panel.
    await editor.command("View: Toggle Maximized Panel");
    await editor.sees(".xterm-rows", /In\sStudio:\s\w.*lists\sthe\schange.*paid\sin\sfull/);
    await editor.command("View: Toggle Maximized Panel");
    await editor.find(inlineFailure).click();
    await editor.sees(".test-output-peek .editor.original", /change\s=\s80/);
    await editor.sees(".test-output-peek .editor.modified", /change\s=\s75/);
  },

  async "a save reruns the tests, after a restart of the server too"() {
    await editor.openFile("Cart.spec.luau");
    await editor.command("Test: Start Continuous Run");
    await editor.sees(lens, /Run\sfile\s·\s1\sfailed/);
    await editor.command("rbxls: Restart the Server");
    replaceIn(cart, "BULK_DISCOUNT = 0.25", "BULK_DISCOUNT = 0.2");
    await editor.sees(lens, /Run\sfile\s·\s\d+\spassed/);
    await seesTest("Cart.spec.luau", "passed");
    await editor.command("Test: Stop Continuous Run");
  },

  async "coverage has a view"() {
    await editor.command("Test: Run All Tests with Coverage");
    await editor.sees(".test-coverage-list-item", /\d+(\.\d+)?%/);
  },

  async "a playtest in Studio puts its error on the line"() {
    await editor.openFile("Bonus.server.luau");
    await editor.find(lens, /Playtest\sin\sStudio/).click();
    await editor.sees(notification, /Studio is behind your files.*Receipt.spec.luau/);
    await editor.sees(notification, /Playtest: 1 error/);
    await editor.command("Problems: Focus on Problems View");
    await editor.sees(".markers-panel .monaco-list-row", /attempt to index nil with 'coins' \(server\).*Ln 7,/);
  },

  async "the console links to the line"() {
    await editor.openFile("Cart.luau");
    await editor.command("rbxls: Show the Game's Console");
    await editor.sees(".output-view .view-line", /Playtest\sin\sStudio:\s\w/);
    await editor.find(".output-view :is(.detected-link, .detected-link-active)", "Bonus.server.luau:7").click({ modifiers: ["ControlOrMeta"] });
    await editor.sees(".tab.active", "Bonus.server.luau");
    await editor.sees(".statusbar-item", "Ln 7,");
  },

  async "a first sync shows what it would replace"() {
    await editor.command("Notifications: Clear All Notifications");
    setInStudio("game.ReplicatedStorage.Shared.Cart", "BULK_DISCOUNT = 0.2", "BULK_DISCOUNT = 0.5");
    setInStudio("game.ServerScriptService.Server.Bonus", "welcome", "hello");
    await editor.command("rbxls: Sync with Studio");
    await editor.sees(".multiDiffEditor .editor.original", /hello/);
    await editor.sees(statusBar, "Studio is out of sync");
    await editor.snap("the first sync's differences");
    await editor.find(`${notification} .monaco-button`, /^Sync$/).click();
    await editor.misses(".tab", "Studio ↔ Files");
    await editor.sees(statusBar, "rbxls: in sync with Studio");
  },

  async "a conflict opens the diff view, and its prompt says when it is too late"() {
    await editor.command("Notifications: Clear All Notifications");
    setInStudio("game.ReplicatedStorage.Shared.Cart", "BULK_DISCOUNT = 0.2", "BULK_DISCOUNT = 0.3");
    await editor.sees(statusBar, "Studio is out of sync");
    replaceIn(cart, "BULK_DISCOUNT = 0.2", "BULK_DISCOUNT = 0.20");
    await editor.sees(".monaco-diff-editor .view-line", /BULK_DISCOUNT\s=\s0.3/);
    await editor.sees(notification, "Conflict");
    await editor.snap("a conflict");
    setInStudio("game.ReplicatedStorage.Shared.Cart", "BULK_DISCOUNT = 0.3", "BULK_DISCOUNT = 0.20");
    await editor.misses(".tab", "Studio ↔ Files");
    await editor.command("Notifications: Show Notifications");
    await editor.find(`${notification} .monaco-button`, "Keep Studio's").click();
    await editor.sees(notification, "already settled");
    await editor.command("Notifications: Clear All Notifications");
  },

  async "clearing the results clears the Testing view"() {
    await showFilesOnly();
    await seesTest("Cart.spec.luau", "passed");
    await editor.command("rbxls: Clear Results and Errors");
    await seesTest("Cart.spec.luau", "unset");
    await editor.misses(problem, "attempt to index");
  },

  async "an open tab is not used for a deleted file"() {
    await editor.openFile("Receipt.spec.luau");
    await editor.openFile("Cart.luau");
    rmSync(join(game, "src", "shared", "Receipt.spec.luau"));
    renameSync(cart, `${cart}.away`);
    await editor.misses(".test-explorer .monaco-list-row", "Receipt.spec.luau");
    await editor.command("rbxls: Run All Tests");
    await seesTest("Cart.spec.luau", "failed");
    renameSync(`${cart}.away`, cart);
  },

  async "a test with a computed name stays failed when it moves, and goes with its folder"() {
    const folder = join(game, "src", "shared", "Stock");
    mkdirSync(folder);
    writeFileSync(join(folder, "Stock.spec.luau"), stockSpec);
    await testRow("Stock.spec.luau").waitFor();
    await editor.openFile("Stock.spec.luau");
    await editor.command("rbxls: Run All Tests");
    await seesTest("Stock.spec.luau", "failed");
    await editor.command("Problems: Focus on Problems View");
    await editor.sees(problem, /Expected.*Ln 4,/);
    replaceIn(join(folder, "Stock.spec.luau"), "return", "-- Stock\nreturn");
    await editor.sees(problem, /Expected.*Ln 5,/);
    await testRow("Stock.spec.luau").locator(".monaco-tl-twistie").click({ modifiers: ["Alt"] });
    await seesTest("holds 2", "failed");
    await editor.snap("a computed name");
    rmSync(folder, { recursive: true });
    await editor.misses(problem, "Expected");
    await editor.misses(".test-explorer .monaco-list-row", "Stock.spec.luau");
  },

  async "a run that fails though no test did does not look passed"() {
    const noisy = join(game, "src", "shared", "Noisy.spec.luau");
    writeFileSync(noisy, 'return function()\n\titSKIP("waits", function() end)\nend\n');
    await testRow("Noisy.spec.luau").waitFor();
    await editor.openFile("Noisy.spec.luau");
    await editor.find(lens, /^Run\sfile/).click();
    await seesTest("Noisy.spec.luau", "error");
    await editor.sees(statusBar, "run failed");
    await editor.snap("a failed run");
    rmSync(noisy);
    await editor.command("rbxls: Run All Tests");
    await seesTest("shop", "passed");
    await editor.misses(statusBar, "run failed");
  },

  async "a wrong setting is an error until it is fixed, and a command says so plainly"() {
    await editor.command("Notifications: Clear All Notifications");
    replaceIn(join(game, "rbxls.toml"), /^/, "sede = 3\n");
    await editor.sees(statusBar, "wrong setting");
    await editor.command("rbxls: Playtest in Studio");
    await editor.sees(notification, /rbxls: .*unknown setting "sede"/);
    equal(await editor.find(notification, /executeCommand|-32/).count(), 0);
    await editor.command("Problems: Focus on Problems View");
    await editor.sees(problem, 'unknown setting "sede"');
    await testRow("Cart.spec.luau").waitFor();
    await editor.snap("a wrong setting");
    replaceIn(join(game, "rbxls.toml"), "sede = 3\n", "");
    await editor.misses(statusBar, "wrong setting");
  },

  async "the tree comes back with the project file, while its tab is open"() {
    const project = join(game, "default.project.json");
    const whole = readFileSync(project, "utf8");
    await editor.openFile("default.project.json");
    await editor.find(".view-line", "DataModel").click(); // keys are lost until the editor has the focus
    await editor.page.keyboard.press("ControlOrMeta+Home");
    await editor.page.keyboard.type("oops");
    await editor.page.keyboard.press("ControlOrMeta+s");
    await editor.misses(".test-explorer .monaco-list-row", "Cart.spec.luau");
    await editor.until(() => equal(readFileSync(project, "utf8").includes("oops"), true));
    await editor.misses(".tab.dirty");
    writeFileSync(project, whole);
    await testRow("Cart.spec.luau").waitFor();
  },

  async "after a reload with continuous testing on, each test has one row"() {
    replaceIn(settings, "{", '{"rbxls.continuous": true,');
    await editor.page.reload();
    await editor.sees(statusBar, "rbxls: in sync with Studio");
    await editor.command("Testing: Focus on Test Explorer View");
    await seesTest("shop", "passed");
    replaceIn(cart, "BULK_DISCOUNT = 0.20", "BULK_DISCOUNT = 0.25");
    await seesTest("shop", "failed");
    await showFilesOnly();
    await seesTest("Cart.spec.luau", "failed");
    const rows = await editor.page.locator('.test-explorer .monaco-list-row[aria-level="2"]').allInnerTexts();
    deepEqual(rows.filter((row) => !/\.spec\.luau|Scenarios/.test(row)), []);
  },

  async "the lock shows in the status bar"() {
    await editor.command("rbxls: Lock Agents' Playtests");
    await editor.sees(".statusbar-item .codicon-lock");
  },

  async "agents are offered the MCP server"() {
    await editor.command("MCP: List Servers");
    await editor.sees(".quick-input-list .monaco-list-row", "rbxls");
  },

  async "a program that cannot start is explained"() {
    await editor.page.keyboard.press("Escape");
    replaceIn(settings, "{", '{"rbxls.path": "no/such/rbxls",');
    await editor.sees(".notification-list-item", /rbxls cannot start: .*no.such.rbxls does not exist/);
    await editor.sees(".statusbar-item", "rbxls: stopped");
  },
};

try {
  for (const [name, step] of Object.entries(steps)) {
    console.log(`${Math.round(process.uptime())} s: ${name}`);
    await step().finally(() => editor.snap(name));
  }
  deepEqual(editor.strayRequests, [], "the page asked another host for something");
} finally {
  await editor.browser.close();
}
