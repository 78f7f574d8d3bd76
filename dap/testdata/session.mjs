// Debugs testdata/game with Microsoft's test client. It takes the paths of rbxls and of the game.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import process from "node:process";
import { DebugClient } from "@vscode/debugadapter-testsupport";

const [binary, project] = process.argv.slice(2);
const file = (name) => path.join(project, name);
const [hud, shop, prices] = ["Hud.client", "Shop.server", "Prices"].map((name) => file(`src/${name}.luau`));

// Runs body in a session that has the breakpoints and has been launched.
async function debug(launch, breakpoints, body) {
  const adapter = spawn(binary, ["dap"], { stdio: ["pipe", "pipe", "inherit"] });
  const client = new DebugClient(binary, "", "rbxls");
  client.defaultTimeout = 120_000;
  client.connect(adapter.stdout, adapter.stdin);
  client.text = "";
  client.on("output", (event) => (client.text += event.body.output));
  const initialized = client.waitForEvent("initialized");
  client.capabilities = (await client.initializeRequest()).body;
  await initialized;
  for (const [source, list] of Object.entries(breakpoints)) {
    await client.setBreakpointsRequest({ source: { path: source }, breakpoints: list });
  }
  await client.launchRequest({ project, ...launch });

  // Sends a request, and returns where the run then stops.
  client.move = async (command) => {
    const stopped = client.waitForEvent("stopped");
    await client.send(command, { threadId: 1 });
    const { threadId, reason, text } = (await stopped).body;
    const frames = (await client.stackTraceRequest({ threadId })).body.stackFrames;
    const { threads } = (await client.threadsRequest()).body;
    const side = threads.find((thread) => thread.id === threadId).name;
    return { at: `${side} ${frames[0].source.name}:${frames[0].line}`, reason, text, frames, threads };
  };
  client.finish = async (command = "continue") => {
    const exited = client.waitForEvent("exited");
    await client.send(command, { threadId: 1 });
    return (await exited).body.exitCode;
  };
  client.value = async (expression, frameId = 1) => (await client.evaluateRequest({ expression, frameId })).body.result;
  client.expand = async (variablesReference) => {
    const { variables } = (await client.variablesRequest({ variablesReference })).body;
    return Object.fromEntries(variables.map((variable) => [variable.name, variable]));
  };
  try {
    await body(client);
    await client.disconnectRequest({});
    assert.equal((await once(adapter, "exit"))[0], 0);
  } finally {
    adapter.kill();
  }
}

async function expectMoves(client, moves) {
  for (const [command, at] of moves) {
    assert.equal((await client.move(command)).at, at, command);
  }
}

await debug({ scenario: "Shopping" }, { [hud]: [{ line: 3 }] }, async (client) => {
  assert.ok(client.capabilities.supportsStepBack);
  const first = await client.move("configurationDone");
  assert.equal(first.at, "Client Ana Hud.client.luau:3");
  assert.deepEqual(
    first.threads.map((thread) => thread.name),
    ["Server", "Client Ana"],
  );
  await expectMoves(client, [
    ["stepIn", "Server Shop.server.luau:9"],
    ["stepBack", "Client Ana Hud.client.luau:3"],
    ["stepIn", "Server Shop.server.luau:9"],
    ["next", "Server Shop.server.luau:10"],
    ["stepIn", "Server Prices.luau:7"],
  ]);
  assert.equal(await client.value("prices[item] + TAX"), "32");
  assert.equal(await client.value("wallet.coins", 2), "100");
  await assert.rejects(client.value("#unrelated"), /value was not kept/);
  await expectMoves(client, [
    ["stepOut", "Server Shop.server.luau:11"],
    ["next", "Server Shop.server.luau:12"],
    ["next", "Server Shop.server.luau:13"],
  ]);

  const { scopes } = (await client.scopesRequest({ frameId: 1 })).body;
  const locals = await client.expand(scopes[0].variablesReference);
  assert.deepEqual(Object.keys(locals), ["player", "item", "wallet", "price"]);
  assert.equal((await client.expand(locals.wallet.variablesReference)).coins.value, "68");
  const player = await client.expand(locals.player.variablesReference);
  assert.equal(player.UserId.value, "1001");
  assert.ok((await client.expand(player["(children)"].variablesReference)).PlayerGui);
  assert.deepEqual(Object.keys(await client.expand(scopes[1].variablesReference)), ["wallets", "priceOf"]);

  await client.value("wallet.coins = 0");
  assert.equal(await client.value("wallet.coins"), "0");
  await expectMoves(client, [["stepBack", "Server Shop.server.luau:12"]]);
  assert.equal(await client.value("wallet.coins"), "100");
  await expectMoves(client, [["continue", "Client Ana Hud.client.luau:3"]]);
  assert.equal(await client.value("item"), '"Potion"');

  await client.setBreakpointsRequest({ source: { path: shop }, breakpoints: [{ line: 14 }] });
  await expectMoves(client, [
    ["reverseContinue", "Server Shop.server.luau:14"],
    ["reverseContinue", "Client Ana Hud.client.luau:3"],
    ["reverseContinue", "Server Shopping.luau:1"],
  ]);
  await client.setBreakpointsRequest({ source: { path: shop }, breakpoints: [] });
  await client.setBreakpointsRequest({ source: { path: hud }, breakpoints: [{ line: 6 }] });
  await expectMoves(client, [
    ["continue", "Client Ana Hud.client.luau:6"],
    ["stepIn", "Client Ana Hud.client.luau:7"], // nothing handles that remote
  ]);
  assert.equal(await client.finish(), 0);
  assert.equal(client.text.match(/Ana has 68/g).length, 1);
});

await debug({ scenario: "Asking" }, { [file("Scenarios/Asking.luau")]: [{ line: 4 }] }, async (client) => {
  assert.equal((await client.move("configurationDone")).at, "Server Asking.luau:4");
  assert.equal(await client.value("sum"), "0.30000000000000004");
  const typed = await client.evaluateRequest({ expression: 'string.rep("x", 500)', frameId: 1, context: "repl" });
  assert.equal(typed.body.result.length, 502);
  await expectMoves(client, [["stepOut", "Client Asker Ask.client.luau:3"]]);
  assert.equal(await client.finish(), 0);
});

const conditional = [
  { line: 12, condition: "price < 10", hitCondition: ">= 3" },
  { line: 15, logMessage: "{player.Name} owns {#wallet.items}: { {item} }" },
];
await debug({ play: { duration: 4 } }, { [shop]: conditional }, async (client) => {
  assert.equal((await client.move("configurationDone")).at, "Server Shop.server.luau:12");
  assert.equal(await client.value("#wallet.items"), "2");
  assert.match(client.text, /Player1 owns 1: \{"Sword"\}\n\[Server\] Player1 has 68\n/);
  assert.equal(await client.finish(), 0);
});

await debug({ test: "src/Prices.spec.luau" }, {}, async (client) => {
  const stop = await client.move("configurationDone");
  assert.deepEqual([stop.reason, stop.at], ["exception", "Server Prices.luau:8"]);
  assert.match((await client.exceptionInfoRequest({ threadId: 1 })).body.description, /arithmetic/);
  assert.equal(await client.value("item"), '"Hat"');
  await client.setExceptionBreakpointsRequest({ filters: ["all"] });
  const caught = await client.move("reverseContinue");
  assert.deepEqual([caught.text, caught.at], ["caught", "Server Prices.spec.luau:8"]);
  await client.setExceptionBreakpointsRequest({ filters: [] });
  assert.equal(await client.finish(), 1);
  assert.match(client.text, /1 failed/);
});

await debug({ play: { duration: 600_000 }, stopOnEntry: true }, {}, async (client) => {
  assert.equal((await client.move("configurationDone")).reason, "entry");
  const output = client.waitForEvent("output");
  await client.continueRequest({ threadId: 1 });
  await output;
  await assert.rejects(client.scopesRequest({ frameId: 1 }), /not stopped/);
  assert.equal((await client.move("pause")).reason, "pause");
  await client.continueRequest({ threadId: 1 }); // and disconnect while it runs
});

await debug({ test: "src/Prices.spec.luau::knows a sword" }, { [prices]: [{ line: 7 }] }, async (client) => {
  await assert.rejects(client.nextRequest({ threadId: 1 }), /not stopped/);
  await client.move("configurationDone");
  for (const [command, args, message] of [
    ["dance", {}, /no request named/],
    ["launch", { project, play: true }, /already/],
    ["scopes", { frameId: 99 }, /no frame 99/],
    ["scopes", { frameId: "one" }, /not valid/],
    ["variables", { variablesReference: -1 }, /no variables/],
    ["stackTrace", { threadId: 99 }, /no thread 99/],
    ["exceptionInfo", {}, /not stopped at an error/],
    ["evaluate", { expression: "1 +" }, /Expected identifier/],
    ["evaluate", { expression: "task.wait(1)" }, /no time passes/],
    ["evaluate", { expression: "error({})" }, /\{\}/],
    ["setBreakpoints", { source: {} }, /needs a path/],
    ["setExceptionBreakpoints", { filters: ["some"] }, /filters are/],
  ]) {
    await assert.rejects(client.send(command, args), message);
  }
  const odd = [{ line: 5 }, { line: 99 }, { line: 7, condition: "x ==" }, { line: 7, hitCondition: "soon" }];
  const set = await client.setBreakpointsRequest({ source: { path: prices }, breakpoints: odd });
  assert.deepEqual(
    set.body.breakpoints.map((breakpoint) => breakpoint.verified && breakpoint.line),
    [6, false, false, false],
  );
  assert.equal(await client.finish(), 0);
});

for (const [launch, message] of [
  [{}, /exactly one/],
  [{ scenario: "Shopping", play: true }, /exactly one/],
  [{ scenario: "Absent" }, /no scenario named/],
  [{ test: "src/Absent.spec.luau" }, /does not exist/],
  [{ play: true, on: "studio" }, /only a run in the simulator/],
]) {
  const adapter = spawn(binary, ["dap"]);
  const client = new DebugClient(binary, "", "rbxls");
  client.connect(adapter.stdout, adapter.stdin);
  await assert.rejects(client.launchRequest({ project, ...launch }), message);
  adapter.stdin.end();
  assert.equal((await once(adapter, "exit"))[0], 0);
}
