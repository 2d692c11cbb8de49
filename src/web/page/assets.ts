// Where the page's other parts are: beside this script on a site, or inside a published page.

import type { PublishedGame } from "spectris";

/** All that a published page carries, besides its script and its style. */
export interface Cargo {
  game: PublishedGame;
  /** `data:` addresses. The WebAssembly is gzipped. */
  wasm: string;
  worklet: string;
}

export const CARGO_ID = "cargo";

export interface Published {
  game: PublishedGame;
  wasm: Promise<ArrayBuffer>;
  worklet: string;
}

export function asset(name: string): string {
  return new URL(name, import.meta.url).href;
}

export function readPublished(): Published | undefined {
  const json = document.getElementById(CARGO_ID)?.textContent;
  if (!json) return undefined;
  const { game, wasm, worklet }: Cargo = JSON.parse(json);
  const unpack = (packed: Response): Promise<ArrayBuffer> =>
    new Response(packed.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  return { game, worklet, wasm: fetch(wasm).then(unpack) };
}
