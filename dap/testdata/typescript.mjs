// Debugs a compiled copy of internal/robloxts/testdata/shop. It takes the paths of rbxls and of the game.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import path from "node:path";
import process from "node:process";
import { DebugClient } from "@vscode/debugadapter-testsupport";

const [binary, project] = process.argv.slice(2);
const adapter = spawn(binary, ["dap"], { stdio: ["pipe", "pipe", "inherit"] });
const client = new DebugClient(binary, "", "rbxls");
client.defaultTimeout = 120_000;
client.connect(adapter.stdout, adapter.stdin);

async function move(command) {
  const stopped = client.waitForEvent("stopped");
  await client.send(command, { threadId: 1 });
  const { threadId } = (await stopped).body;
  const { stackFrames } = (await client.stackTraceRequest({ threadId })).body;
  return stackFrames.map((frame) => `${frame.source.name}:${frame.line}`).join(" ");
}

try {
  await client.initializeRequest();
  const setBreakpoint = (file, line) => client.setBreakpointsRequest({ source: { path: path.join(project, "src", file) }, breakpoints: [{ line }] });
  assert.equal((await setBreakpoint("server/till.server.ts", 5)).body.breakpoints[0].verified, false);
  const placed = client.waitForEvent("breakpoint");
  await client.launchRequest({ project, play: true });
  assert.equal((await placed).body.breakpoint.verified, true);
  // The line before it is blank.
  assert.equal((await setBreakpoint("shared/cart.ts", 19)).body.breakpoints[0].line, 20);
  await client.setBreakpointsRequest({ source: { path: path.join(project, "src/shared/cart.ts") }, breakpoints: [] });

  assert.equal(await move("configurationDone"), "till.server.ts:5");
  assert.equal(await move("stepIn"), "cart.ts:16 till.server.ts:5");
  // Each of these lines is a loop in the Luau.
  assert.equal(await move("next"), "cart.ts:17 till.server.ts:5");
  assert.equal(await move("stepBack"), "cart.ts:16 till.server.ts:5");
  assert.equal(await move("stepOut"), "till.server.ts:6");
  await client.disconnectRequest({});
} finally {
  adapter.kill();
}
