// VS Code in a browser, used as a person would use it.
import { join } from "node:path";

import { chromium } from "playwright-core";

const patienceMs = 60_000;

export class Editor {
  static async open(executablePath, address, folder, screenshots) {
    const browser = await chromium.launch({
      executablePath,
      // No name resolves. Playwright's own flags turn off Chromium's updates, sync and reports.
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-background-networking", "--disable-gpu"],
    });
    const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
    page.setDefaultTimeout(patienceMs);
    const editor = Object.assign(new Editor(), { browser, page, screenshots, strayRequests: [] });
    page.context().on("request", (request) => {
      if (request.url().startsWith("http") && !request.url().startsWith(`${address}/`)) {
        editor.strayRequests.push(request.url());
      }
    });
    await editor.until(() => page.goto(`${address}/?folder=${encodeURIComponent(folder)}`));
    return editor;
  }

  /** Tries again while the server is not listening yet, or a view is redrawn under the pointer. */
  async until(attempt) {
    for (const deadline = Date.now() + patienceMs; ; await this.page.waitForTimeout(100)) {
      try {
        return await attempt();
      } catch (error) {
        if (Date.now() > deadline) {
          throw error;
        }
      }
    }
  }

  find(selector, hasText) {
    return this.page.locator(selector, { hasText }).filter({ visible: true }).first();
  }

  sees(selector, hasText) {
    return this.find(selector, hasText).waitFor();
  }

  misses(selector, hasText) {
    return this.find(selector, hasText).waitFor({ state: "hidden" });
  }

  async pick(query, row) {
    await this.until(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      await this.find(".quick-input-box input").fill(query, { timeout: 5000 });
      await this.find(".quick-input-list .monaco-list-row", row).click({ timeout: 10_000 });
    });
  }

  /** A menu takes no click in its first moments. */
  async choose(entry) {
    const item = this.page.getByRole("menuitem", { name: entry });
    await item.hover();
    await this.page.keyboard.press("Enter");
  }

  command(title) {
    return this.pick(`>${title}`, title);
  }

  async openFile(name, line = 1) {
    await this.pick(`${name}:${line}`, name);
    await this.sees(".tab.active", name);
  }

  async snap(name) {
    if (this.screenshots) {
      await this.page.screenshot({ path: join(this.screenshots, `${name}.png`) });
    }
  }
}
