// Uses timelines in Chromium, as a person would. page_test.go makes the pages and runs this.
import { deepEqual, equal, match, notEqual, ok } from "node:assert/strict";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const [executablePath, hop, odd, oddReport, large, screenshots] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath,
  args: ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking", "--disable-gpu"],
});
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
page.setDefaultTimeout(60_000);
const problems = [];
page.on("pageerror", (error) => problems.push(error.stack));
page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
page.on("request", (request) => /^(file|data|blob):/.test(request.url()) || problems.push(request.url()));

const text = (selector, within = page) => within.locator(selector).first().innerText();
const picked = () => text('[role=option][aria-selected="true"]');
const drawn = () => page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
const lanes = () => drawn().then(() => page.evaluate("document.querySelector('canvas').toDataURL()"));
const firstPixel = () => drawn().then(() => page.evaluate("document.querySelector('canvas').getContext('2d').getImageData(1, 1, 1, 1).data[0]"));

async function open(file) {
  await page.goto(pathToFileURL(file).href);
  await page.waitForSelector("[data-ready]");
}

async function press(...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
  }
}

/** Returns the pictures that are shown, once the browser has been able to draw each. */
function pictures(within = page) {
  return within.locator("#pictures img").evaluateAll((images) =>
    Promise.all(images.map((image) => image.decode().then(() => ({ title: image.alt, svg: decodeURIComponent(image.src) })))),
  );
}

async function theDuplicationIsPlain() {
  await open(hop);
  match(await text("#findings"), /the sword was duplicated[^]*server 1 began GetAsync\("1001"\) at [\d.]+ s, before server 2's SetAsync ended/);
  deepEqual(await page.locator("#lane option").allInnerTexts(), ["All lanes", "scenario", "Wallets", "server 1 main", "server 2 Arena", "Mina", "Omar"]);
  match(await text("#details"), /assert\(hers \+ his == 1[^]*hers\s+1\s+his\s+1/);
  equal(await page.locator("a.source").count(), 0);

  await press("e");
  match(await text("#details"), /Sword = 1[^]*It missed this write:[^]*Sword = 0[^]*faulty\/WalletStore.luau:\d+/);
  match(await text("#details .here"), /store:GetAsync/);
  if (screenshots) {
    await drawn();
    await page.screenshot({ path: join(screenshots, "timeline.png"), clip: { x: 0, y: 0, width: 1280, height: 724 } });
  }
  await press("c");
  match(await picked(), /Mina[^]*arrives by teleport/);
  await press("ArrowLeft");
  match(await picked(), /Mina[^]*leaves: teleported/);
  await page.focus("#lanes");
  await press("ArrowUp");
  match(await picked(), /server 2[^]*Gift receives \(Players.Mina, Players.Omar, "Sword"\)/);
  match(await text("#details .here"), /FireServer/);
}

async function aMomentHasItsPictures() {
  const box = await page.locator("canvas").boundingBox();
  const at = async (share) => {
    await page.mouse.click(box.x + box.width * share, box.y + 10);
    return pictures();
  };
  const [early, later, inArena] = [await at(0.18), await at(0.3), await at(0.6)];
  deepEqual(early.map(({ title }) => title), ["The map on server 1", "Mina's screen", "Omar's screen"]);
  notEqual(early[0].svg, later[0].svg);
  match(inArena.find(({ title }) => title === "The map on server 2").svg, />Mina</);
  ok(!inArena.find(({ title }) => title === "The map on server 1").svg.includes(">Mina<"));
  await page.locator("#pictures button").first().press("Enter");
  ok(await page.locator("#large img").isVisible());
  await press("Escape");
}

async function itFiltersAndZooms() {
  await press("/");
  await page.keyboard.type("gift:fire");
  await press("Enter");
  equal(await page.locator("[role=option]").count(), 1);
  match(await picked(), /Gift:FireServer\(Players.Omar, "Sword"\)/);
  await page.getByRole("button", { name: "Remotes" }).press("Space");
  equal(await text("#list"), "No record passes the filter.");
  await page.fill("#search", "");
  await page.selectOption("#lane", "Omar");
  equal(await page.locator("[role=option]").count(), 4);
  await page.focus("#list");
  const whole = await lanes();
  await press("+");
  notEqual(await lanes(), whole);
  await press("0");
  equal(await lanes(), whole);
}

async function itFollowsTheTheme() {
  ok((await firstPixel()) > 200);
  await page.emulateMedia({ colorScheme: "dark" });
  ok((await firstPixel()) < 50);
  await page.evaluate("document.body.className = 'vscode-light'");
  ok((await firstPixel()) > 200);
}

async function textStaysText() {
  const markup = `</script></title></text>"'><img src=x onerror="document.title='run'">{{script}}&amp;`;
  await open(odd);
  equal(await page.title(), `Timeline: S ${markup}`);
  await page.goto(pathToFileURL(oddReport).href);
  await page.locator("iframe").scrollIntoViewIfNeeded();
  const frame = page.frameLocator("iframe");
  await frame.locator("[data-ready]").waitFor();
  for (const selector of ["h1", "#findings", "#details", "#list"]) {
    ok((await text(selector, frame)).includes(markup), selector);
  }
  equal(await frame.locator("img[src=x]").count(), 0);
  const shown = await pictures(frame);
  equal(shown.length, 2);
  match(shown[0].svg, /&lt;b&gt;.&amp;/);
}

async function aHostOpensSource() {
  await page.addInitScript("window.sent = []; window.acquireVsCodeApi = () => ({ postMessage: (message) => sent.push(message) })");
  await open(odd);
  await page.click("a.source");
  await page.focus("#list");
  await press("Enter");
  const message = { type: "open", file: "Main.server.luau", line: 5 };
  deepEqual(await page.evaluate("sent"), [message, message]);
}

async function itHoldsManyRecords() {
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () => (await devTools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  const timed = async (what, action) => {
    const began = what === "open" ? 0 : await busy();
    await action();
    await drawn();
    console.log(`${what}: ${Math.round(((await busy()) - began) * 1000)} ms of CPU`);
  };
  await timed("open", () => open(large));
  await timed("pick", () => press("End"));
  equal(await page.getAttribute('[aria-selected="true"]', "aria-posinset"), "100000");
  ok((await page.locator("*").count()) < 1000);
  await timed("zoom", () => press("+"));
  await timed("filter", () => page.fill("#search", "Gift:Fire"));
  ok(Number(await page.locator("[role=option]").first().getAttribute("aria-setsize")) < 5000);
}

try {
  for (const check of [theDuplicationIsPlain, aMomentHasItsPictures, itFiltersAndZooms, itFollowsTheTheme, textStaysText, aHostOpensSource, itHoldsManyRecords]) {
    await check();
    deepEqual(problems, [], check.name);
  }
} finally {
  await browser.close();
}
