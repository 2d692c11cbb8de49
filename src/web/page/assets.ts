// Where the page's other parts are: beside this script on a site, or inside a published page.

import type { Cargo, Edition } from "./types";

export const CARGO_ID = "cargo";

export interface Published {
  edition: Edition;
  wasm: Promise<ArrayBuffer>;
  worklet: string;
}

export function asset(name: string): string {
  return new URL(name, import.meta.url).href;
}

export function readPublished(): Published | undefined {
  const json = document.getElementById(CARGO_ID)?.textContent;
  if (!json) return undefined;
  const { edition, wasm, worklet }: Cargo = JSON.parse(json);
  const unpack = (packed: Response): Promise<ArrayBuffer> =>
    new Response(packed.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  return { edition, worklet, wasm: fetch(wasm).then(unpack) };
}
