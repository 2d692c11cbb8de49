// `spectris.run` and `spectris.runHeadless`, for the browser's console and for tests.

import { type Page, runHeadless, Store } from "spectris";

export interface Scripts {
  run(steps: string[]): string;
  runHeadless(steps: string[], file?: string, files?: Files): { printed: string; files: Files };
}

/** Each file's bytes, under its name. */
type Files = Record<string, Uint8Array>;

export function exposeScripts(page: Page): void {
  const spectris: Scripts = {
    run: (steps) => page.run(steps),
    runHeadless(steps, file, files = {}) {
      const store = Store.empty();
      for (const [name, bytes] of Object.entries(files)) store.restore(name, bytes, 0);
      const printed = runHeadless(store, file, steps);
      const written: Files = {};
      for (let change = store.takeChange(); change; change = store.takeChange()) {
        if (change.bytes) written[change.path.split("/").pop() ?? ""] = change.bytes;
      }
      store.clear();
      return { printed, files: written };
    },
  };
  Object.assign(window, { spectris });
}
