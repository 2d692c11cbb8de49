// Saves the open game as one HTML file: this very page, with all its parts inside it.

import type { Choices, Page, PublishedGame, Suggestion } from "spectris";
import { asset, CARGO_ID, type Cargo } from "./assets";
import { byId, focusScreen, make, onClick, textOf } from "./dom";
import { download } from "./files";
import { closeDialog, openDialog } from "./menu";

/** The browser itself sees to it that a published page uses no network. */
const POLICY = [
  "default-src 'none'",
  "script-src 'unsafe-inline' 'wasm-unsafe-eval' data:",
  "style-src 'unsafe-inline'",
  "img-src data:",
  "connect-src data:",
].join("; ");
const LONGEST_FILE_NAME = 60;

export function offerPublishing(page: Page, pristine: Document): void {
  const dialog = byId("publisher", HTMLDialogElement);
  const [title, keys] = [byId("publish-title", HTMLInputElement), byId("publish-keys", HTMLInputElement)];
  const [fromFile, fromNow] = [byId("from-file", HTMLInputElement), byId("from-now", HTMLInputElement)];
  const joystick = byId("publish-joystick", HTMLSelectElement);
  let hasPaused = false;

  onClick("publish", () => {
    // "From this moment" means the moment of the click.
    hasPaused = byId("pause", HTMLElement).ariaPressed !== "true";
    if (hasPaused) page.command("pause");
    const { choices, file, joysticks }: Suggestion = JSON.parse(page.suggestPublishing());
    title.value = choices.title;
    fromFile.disabled = file === null;
    byId("publish-file", HTMLElement).textContent = `From the beginning${file === null ? "" : ` of ${file}`}`;
    (choices.fromNow ? fromNow : fromFile).checked = true;
    joystick.replaceChildren(
      ...[...joysticks, ["", "None"] as const].map(([value, name]) => make("option", { value }, name)),
    );
    openDialog(dialog);
    title.select();
  });
  onClick("publish-close", () => dialog.close());
  dialog.addEventListener("close", () => {
    closeDialog(dialog);
    if (hasPaused) page.command("pause");
    focusScreen();
  });
  byId("publish-form", HTMLFormElement).addEventListener("submit", async (event) => {
    event.preventDefault();
    const choices: Choices = {
      title: title.value,
      fromNow: fromNow.checked,
      joystick: joystick.value,
      keys: keys.value,
    };
    try {
      const game: PublishedGame = JSON.parse(page.publish(JSON.stringify(choices)));
      download(fileName(game.title), new Blob([await html(pristine, game)], { type: "text/html" }));
      dialog.close();
    } catch (error) {
      page.complain(`Not published: ${textOf(error)}`);
    }
  });
}

function fileName(title: string): string {
  const words = title.match(/[\p{L}\p{N}]+/gu) ?? ["game"];
  return `${Array.from(words.join("-")).slice(0, LONGEST_FILE_NAME).join("")}.html`;
}

async function html(pristine: Document, game: PublishedGame): Promise<string> {
  const [script, style, worklet, wasm, licences] = await Promise.all([
    fetchPart(asset("main.js")).then((part) => part.text()),
    fetchPart(asset("style.css")).then((part) => part.text()),
    fetchPart(asset("worklet.js")).then((part) => dataAddress(part, "text/javascript")),
    fetchPart(asset("spectris.wasm")).then((part) => dataAddress(gzipped(part), "application/gzip")),
    fetchPart("licences.txt").then((part) => part.text()),
  ]);
  const copy = pristine.cloneNode(true) as Document;
  for (const part of copy.querySelectorAll("[data-site]")) part.remove();
  for (const part of copy.querySelectorAll("[data-published]")) part.removeAttribute("hidden");
  copy.querySelector("meta[http-equiv]")?.setAttribute("content", POLICY);
  copy.querySelector("#name")?.replaceChildren(game.title);
  copy.title = game.title;
  copy.body.classList.add("published");
  const add = (tag: string, attributes: Record<string, string>, text: string): void => {
    const element = (tag === "style" ? copy.head : copy.body).appendChild(copy.createElement(tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
  };
  const cargo: Cargo = { game, wasm, worklet };
  add("style", {}, style);
  add("pre", { hidden: "" }, licences);
  // With no "<" in it, no title or name can end its element.
  add("script", { type: "application/json", id: CARGO_ID }, JSON.stringify(cargo).replaceAll("<", "\\u003c"));
  add("script", { type: "module" }, script);
  return `<!doctype html>\n${copy.documentElement.outerHTML}\n`;
}

async function fetchPart(address: string): Promise<Response> {
  const response = await fetch(address).catch(() => undefined);
  if (!response?.ok) throw new Error("a part of the emulator cannot be fetched. Reload the page, and try again");
  return response;
}

function gzipped(part: Response): Response {
  return new Response(part.body?.pipeThrough(new CompressionStream("gzip")));
}

async function dataAddress(part: Response, type: string): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([await part.arrayBuffer()], { type }));
  return new Promise((resolve, reject) => {
    reader.onload = (): void => resolve(String(reader.result));
    reader.onerror = (): void => reject(reader.error);
  });
}
