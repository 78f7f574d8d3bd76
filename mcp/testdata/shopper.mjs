// Buys a shield in the example through the official TypeScript client, which checks each reply against its schema.
// Usage: node shopper.mjs RBXLS GAME TARGET SDK_VERSION
import assert from "node:assert/strict";
import process from "node:process";

const [command, cwd, target, version] = process.argv.slice(2);
const modules = {
  1: ["@modelcontextprotocol/sdk/client/index.js", "@modelcontextprotocol/sdk/client/stdio.js"],
  2: ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"],
};
const [{ Client }, { StdioClientTransport }] = await Promise.all(modules[version].map((name) => import(name)));
const client = new Client({ name: "shopper", version: "1" });
await client.connect(new StdioClientTransport({ command, cwd, args: ["mcp"], env: process.env }));

const called = new Set();

async function call(name, args = {}) {
  called.add(name);
  const reply = await client.callTool({ name, arguments: args });
  assert(!reply.isError, `${name}: ${reply.content[0]?.text}`);
  return reply.structuredContent;
}

try {
  const { tools } = await client.listTools();
  const promised = `sync_to_studio run_test run_specs playtest run_code execute_luau bot_query_server bot_observe bot_move
    bot_action bot_command bot_wait_for console list_studios tree inspect script_read performance screenshot save_scenario hunt
    trace watch_line`;
  assert.deepEqual(tools.map((tool) => tool.name).sort(), promised.split(/\s+/).sort());

  while ((await call("list_studios")).target !== target);
  await call("sync_to_studio");
  assert.equal((await call("playtest", { op: "play" })).target, target);
  const coins = 'player:GetAttribute("Coins")';
  assert.equal((await call("bot_wait_for", { condition: coins })).result, 100);
  assert((await call("bot_move", { objectName: "Counter" })).reached);
  await call("bot_action", { action: "interact", name: "Counter" });
  await call("bot_command", { type: "ui", command: "clickButton", args: { path: "ShopUI.Shield" } });
  assert((await call("bot_wait_for", { condition: `${coins} == 40` })).met);
  assert.deepEqual((await call("console", { level: "error" })).lines, []);
  assert.deepEqual((await call("execute_luau", { code: "return 1, { a = true }" })).results, [1, { a: true }]);
  assert.equal((await call("bot_query_server", { code: "nil" })).result, null);
  await call("run_code", { code: "workspace" });
  await call("bot_observe");
  await call("tree");
  await call("inspect", { path: "Workspace" });
  await call("script_read", { path: "ServerScriptService.Server.Main" });
  await call("performance");
  await call("screenshot");
  await call("save_scenario", { name: "Bought" });
  assert.equal((await call("playtest", { op: "stop" })).mode, "edit");
  await call("run_test", { duration: 0.1 });
  await call("run_specs", { studioId: "sim" });
  await call("hunt", { runs: 1 });
  await call("run_test", { studioId: "sim", duration: 0.1 });
  assert.equal((await call("trace")).title, "Playtest");
  await call("watch_line", { file: "Scenarios/Saving.luau", line: 1, expressions: ["1"], scenario: "Saving" });
  assert.equal(called.size, tools.length);

  const refused = await client.callTool({ name: "bot_observe", arguments: {} });
  assert(refused.isError);
} finally {
  await client.close();
}
