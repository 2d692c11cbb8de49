// Drives WebKitGTK, which is Safari's engine, in a real window under Xvfb. Playwright's own WebKit would
// have to be downloaded, so this speaks WebDriver to Debian's.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect } from "@playwright/test";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
export const ENTER = "\uE007";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Starts the browser with `home` for its files. The caller must call `stop`. */
export async function startWebKit(home) {
  const port = await freePort();
  const env = { ...process.env, HOME: home, XDG_DATA_HOME: home, XDG_CACHE_HOME: home, NO_AT_BRIDGE: "1" };
  const command = `openbox & exec WebKitWebDriver --host=127.0.0.1 --port=${port}`;
  const driver = spawn("xvfb-run", ["-a", "-s", "-screen 0 1280x900x24", "sh", "-c", command], {
    env,
    detached: true,
    stdio: "ignore",
  });
  const stop = () => process.kill(-driver.pid);
  const ask = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  };
  let session;
  try {
    await expect(() => ask("GET", "/status")).toPass({ timeout: 30_000 });
    session = await ask("POST", "/session", { capabilities: {} });
  } catch (error) {
    stop();
    throw error;
  }
  const send = (path, body = {}) => ask("POST", `/session/${session.sessionId}${path}`, body);
  const evaluate = (script, ...args) => send("/execute/sync", { script, args });
  const text = (selector) => evaluate("return document.querySelector(arguments[0])?.textContent ?? ''", selector);
  return {
    stop,
    send,
    evaluate,
    open: (url) => send("/url", { url }),
    shows: (selector, words) => expect.poll(() => text(selector)).toContain(words),
    /** Clicks the first element whose text has `words`, once there is one. */
    async click(selector, words = "") {
      const find =
        "return [...document.querySelectorAll(arguments[0])].find((it) => it.textContent.includes(arguments[1]))";
      await expect(async () => send(`/element/${(await evaluate(find, selector, words))[ELEMENT]}/click`)).toPass({
        timeout: 30_000,
      });
    },
    type(characters) {
      const press = (value) => [
        { type: "keyDown", value },
        { type: "pause", duration: 60 },
        { type: "keyUp", value },
        { type: "pause", duration: 60 },
      ];
      return send("/actions", { actions: [{ type: "key", id: "keyboard", actions: [...characters].flatMap(press) }] });
    },
  };
}
