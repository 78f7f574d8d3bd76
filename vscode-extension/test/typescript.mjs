// A roblox-ts project that has never been compiled. lsp/e2e starts the server and runs this.
import { equal } from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";

import { Editor } from "./editor.mjs";

const [browser, address, game, screenshots] = process.argv.slice(2);
const editor = await Editor.open(browser, address, game, screenshots);
const lens = ".codelens-decoration a";

try {
  await editor.find(".statusbar-item", "Restricted Mode").click();
  await editor.find(".workspace-trust-editor .monaco-button", /^Trust$/).click();
  await editor.sees(".statusbar-item", "rbxls");
  await editor.openFile("cart.spec.ts");
  await editor.find(lens, "Run file").click();

  await editor.sees(".notification-list-item", "run its roblox-ts compiler");
  equal(existsSync(join(game, "out")), false, "the compiler ran before the user had agreed");
  await editor.find(".notification-list-item .monaco-button", /^Allow$/).click();
  await editor.sees(lens, /Run file · 1 failed, 3 passed/);

  await editor.command("View: Focus Problems");
  await editor.find(".markers-panel .monaco-list-row", /bad price -1.*\[Ln 10,/).click();
  await editor.sees(".tab.active", "cart.ts");
} finally {
  await editor.snap("a lens runs a test in TypeScript");
  await editor.browser.close();
}
