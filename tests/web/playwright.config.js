import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";
import { QUIET_FLAGS } from "./support.js";

const chromium = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();

export default defineConfig({
  outputDir: "../../target/web-results",
  reporter: "list",
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 30_000 },
  use: { launchOptions: { executablePath: chromium, args: QUIET_FLAGS }, viewport: { width: 1280, height: 800 } },
});
