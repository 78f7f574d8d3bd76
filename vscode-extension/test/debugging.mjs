// The steps of journey.mjs that find a bug and explain it.
import { match } from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const lens = ".codelens-decoration a";
const stoppedThread = ".debug-call-stack .thread";
const variable = ".debug-variables .monaco-list-row";
const problem = ".markers-panel .monaco-list-row";

const greedyScenario = `return function(world)
\tworld:Boot()
\tlocal mina, client = world:AddPlayer("Mina")
\tworld:Step(1)
\tclient.Bot:MoveTo("Counter")
\tclient.Bot:Interact("Counter")
\tclient.Bot:Click("Menu.Shield")
\tlocal coins = mina:GetAttribute("Coins")
\tassert(coins == 100)
end
`;

const greetingScript = `game.Players.PlayerAdded:Connect(function(player)
\tprint(player.Greeting)
end)
`;

export function debuggingSteps(editor, game) {
  const scenarios = join(game, "Scenarios");
  const greedy = join(scenarios, "Greedy.luau");
  const press = (title) => editor.find(`.debug-toolbar [aria-label^="${title}"]:not(.disabled)`).click();

  const lineOf = (file, text) => readFileSync(join(game, "src", file), "utf8").split("\n").findIndex((line) => line.includes(text)) + 1;
  const invokes = lineOf("client/ShopMenu.client.luau", "InvokeServer");
  const adds = lineOf("server/Shop.luau", "Cart.add");
  const spends = lineOf("server/Shop.luau", "Wallet.spend");

  async function standsAt(file, line) {
    await editor.sees(".tab.active", file);
    await editor.sees(".debug-call-stack .stack-frame", new RegExp(`${file}\\s*${line}:`));
  }

  async function breakAt(file, line) {
    await editor.openFile(file, line);
    await editor.command("Debug: Toggle Breakpoint");
    await editor.sees(".glyph-margin-widgets .codicon-debug-breakpoint");
  }

  return {
    async "a lens debugs a scenario on a client and then on the server, and steps back"() {
      writeFileSync(greedy, greedyScenario);
      await breakAt("ShopMenu.client.luau", invokes);
      await breakAt("Shop.luau", spends);
      await editor.openFile("Greedy.luau");
      await editor.sees(lens, /^Run\sscenario/);
      await editor.command("Insert Line Above");
      await editor.sees(".tab.dirty");
      await editor.find(lens, /^Debug$/).click();
      await standsAt("ShopMenu.client.luau", invokes);
      match(readFileSync(greedy, "utf8"), /^\nreturn/);
      await editor.sees(stoppedThread, /Client Mina.*breakpoint/i);
      await press("Continue");
      await standsAt("Shop.luau", spends);
      await editor.sees(stoppedThread, /Server.*breakpoint/i);
      await editor.sees(variable, /cart.*Shield = 1/);
      await editor.snap("stopped on the server");
      await press("Step Back");
      await standsAt("Shop.luau", adds);
      await editor.sees(variable, /cart\W*\{\}/);
      await editor.command("Remove All Breakpoints");
      await press("Continue");
      await standsAt("Greedy.luau", 10);
      await editor.sees(".exception-widget", "assertion failed");
      await press("Continue");
      await editor.misses(".debug-toolbar");
    },

    async "a failure shows its locals, and opens a timeline that links to the source"() {
      await editor.openFile("Greedy.luau");
      await editor.find(lens, /^Run\sscenario/).click();
      await editor.sees(".test-error-content-widget", /assertion\sfailed!\s·\scoins\s=\s40/);
      await editor.find(lens, /^Timeline$/).click();
      const page = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
      await page.locator("[data-ready]").waitFor();
      await page.getByRole("option").filter({ hasText: "Checkout" }).first().click();
      await editor.snap("the timeline");
      await page.locator("a.source", { hasText: "ShopMenu.client.luau" }).first().click();
      await editor.sees(".tab.active", "ShopMenu.client.luau");
      await editor.sees(".statusbar-item", `Ln ${invokes},`);
      await editor.command("View: Close All Editor Groups");
    },

    async "the Testing view debugs a test, and shows its result"() {
      writeFileSync(greedy, greedyScenario.replace("== 100", "== 40"));
      await breakAt("Greedy.luau", 9);
      await editor.command("Test: Debug Tests in Current File");
      await standsAt("Greedy.luau", 9);
      await editor.sees(variable, /coins\W*40/);
      await editor.command("Remove All Breakpoints");
      await press("Continue");
      await editor.sees(".glyph-margin-widgets .codicon-testing-passed-icon");
      await editor.command("View: Close All Editor Groups");
      rmSync(greedy);
    },

    async "F5 debugs a playtest, with no launch.json"() {
      await editor.openFile("Bonus.server.luau");
      await editor.command("Debug: Start Debugging");
      await standsAt("Bonus.server.luau", 7);
      await editor.sees(".exception-widget", "attempt to index nil with 'coins'");
      await press("Stop");
      await editor.misses(".debug-toolbar");
    },

    async "a hunt that is cancelled shows its findings, and one can be kept"() {
      const script = join(game, "src", "server", "Greeting.server.luau");
      const before = readdirSync(scenarios);
      writeFileSync(script, greetingScript);
      await editor.openFile("Greeting.server.luau", 2);
      await editor.command("rbxls: Hunt for Bugs");
      await editor.find(".statusbar-item", /Hunting for bugs.*, [1-9]\d* finding/).click();
      await editor.find(".notification-list-item .monaco-button", "Cancel").click();
      await editor.sees(".notification-list-item", "Hunt stopped");
      await editor.command("Problems: Focus on Problems View");
      await editor.sees(problem, /Greeting is not a valid member.*found by a hunt/s);
      await editor.openFile("Greeting.server.luau", 2);
      await editor.sees(".view-line", /Greeting.*player\s=\sPlayers\./);
      await editor.command("Quick Fix...");
      await editor.sees(".action-widget .monaco-list-row", "Keep this finding as a scenario");
      await editor.snap("a finding");
      await editor.page.keyboard.press("Enter");
      await editor.sees(lens, /Run\sscenario\s·\sfailed/);

      await editor.command("View: Close All Editor Groups");
      for (const kept of readdirSync(scenarios).filter((name) => !before.includes(name))) {
        rmSync(join(scenarios, kept));
      }
      rmSync(script);
      await editor.command("rbxls: Clear Results and Errors");
      await editor.command("Notifications: Clear All Notifications");
      await editor.command("Testing: Focus on Test Explorer View");
    },
  };
}
