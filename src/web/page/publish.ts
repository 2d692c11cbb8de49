// Saves the open game as one HTML file: this very page, with all its parts inside it.

import type { Choices, Page, PublishedGame, Suggestion } from "spectris";
import { asset, CARGO_ID, type Cargo } from "./assets";
import type { BasicPane } from "./basic";
import { byId, focusScreen, make, onClick, setText, textOf } from "./dom";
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
/** The milliseconds of quiet after which the preview follows the form. */
const PREVIEW_DELAY = 300;

export class Publisher {
  private readonly dialog = byId("publisher", HTMLDialogElement);
  private readonly title = byId("publish-title", HTMLInputElement);
  private readonly keys = byId("publish-keys", HTMLInputElement);
  private readonly joystick = byId("publish-joystick", HTMLSelectElement);
  private readonly fromListing = byId("from-listing", HTMLInputElement);
  private readonly fromFile = byId("from-file", HTMLInputElement);
  private readonly fromNow = byId("from-now", HTMLInputElement);
  /** What the author last put in the form, for each game or listing. */
  private readonly remembered = new Map<string, Choices>();
  private subject = "";
  /** The path of the game that is open, if one is. */
  private game?: string;
  private listing?: string;
  /** True from `open` until `close` has tidied up. The browser can close the dialog itself before that. */
  private isShown = false;
  private hasPaused = false;
  private isSaving = false;
  private previewTimer?: number;

  constructor(
    private readonly page: Page,
    private readonly pristine: Document,
    basic: BasicPane,
  ) {
    const form = byId("publish-form", HTMLFormElement);
    onClick("publish", () => this.open(basic));
    onClick("publish-close", () => this.close());
    // Esc sends the dialog "cancel" at once. Its "close" event comes later, when the user may be typing elsewhere.
    this.dialog.addEventListener("cancel", () => this.close());
    // A phone's Back button may close the dialog with no "cancel".
    this.dialog.addEventListener("close", () => {
      // The user may have opened the dialog again before this event arrives.
      if (!this.dialog.open) this.close();
    });
    form.addEventListener("input", () => {
      this.remembered.set(this.subject, this.choices());
      clearTimeout(this.previewTimer);
      this.previewTimer = setTimeout(() => this.preview(), PREVIEW_DELAY);
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.isSaving && this.dialog.open) void this.save();
    });
  }

  noteGame(game: string | undefined): void {
    this.game = game;
  }

  private open(basic: BasicPane): void {
    // "From this moment" means the moment of the click.
    this.hasPaused = !this.page.isPaused();
    if (this.hasPaused) this.page.command("pause");
    const { choices, file, joysticks }: Suggestion = JSON.parse(this.page.suggestPublishing());
    const listing = basic.shown();
    this.listing = listing?.path;
    const isListing = listing !== undefined && (listing.isAhead || (listing.path === this.game && !choices.fromNow));
    this.subject = (isListing ? listing.path : this.game) ?? "";
    const [automatic] = joysticks.find(([, name]) => name === "Automatic") ?? [];
    const usual = isListing ? { title: "", keys: "SPACE ENTER", joystick: automatic } : choices;
    const { title, keys, joystick } = this.remembered.get(this.subject) ?? usual;
    this.title.value = title;
    this.keys.value = keys;
    const options = [...joysticks, ["", "None"] as const];
    this.joystick.replaceChildren(
      ...options.map(([value, name]) => make("option", { value, selected: value === joystick }, name)),
    );
    byId("from-listing-row", HTMLElement).hidden = listing === undefined;
    byId("from-file-row", HTMLElement).hidden = file === null || this.game === listing?.path;
    setText(byId("publish-file", HTMLElement), `From the beginning of ${file}`);
    (isListing ? this.fromListing : choices.fromNow ? this.fromNow : this.fromFile).checked = true;
    this.isShown = true;
    openDialog(this.dialog);
    this.title.select();
    this.preview();
  }

  private close(): void {
    if (!this.isShown) return;
    this.isShown = false;
    clearTimeout(this.previewTimer);
    byId("publish-preview", HTMLElement).replaceChildren();
    closeDialog(this.dialog);
    if (this.hasPaused) this.page.command("pause");
    focusScreen();
  }

  private choices(): Choices {
    return {
      title: this.title.value,
      fromNow: this.fromNow.checked,
      listing: this.fromListing.checked ? this.listing : undefined,
      joystick: this.joystick.value,
      keys: this.keys.value,
    };
  }

  /** Plays what would be published in a frame of a phone's size, or says why nothing can be. */
  private preview(): void {
    const place = byId("publish-preview", HTMLElement);
    try {
      const game = this.page.publish(JSON.stringify({ ...this.choices(), title: this.title.value.trim() || "Title" }));
      const frame = make("iframe", { title: "The published page on a phone", inert: true, src: location.pathname });
      frame.dataset.game = game;
      place.replaceChildren(frame);
    } catch (error) {
      place.replaceChildren(make("p", { role: "status" }, textOf(error)));
    }
  }

  private async save(): Promise<void> {
    this.isSaving = true;
    try {
      const game: PublishedGame = JSON.parse(this.page.publish(JSON.stringify(this.choices())));
      download(fileName(game.title), new Blob([await html(this.pristine, game)], { type: "text/html" }));
      this.close();
    } catch (error) {
      this.page.complain(`Not published: ${textOf(error)}`);
    }
    this.isSaving = false;
  }
}

/** The game that this page is to show, if it is the preview in another page's dialog. */
export function gameToPreview(): PublishedGame | undefined {
  const json = window.frameElement?.getAttribute("data-game");
  return json ? JSON.parse(json) : undefined;
}

/** Removes from a part of the page all that is only for the site, and shows what is only for one game. */
export function dressAsPublished(root: Element, body: HTMLElement, title: string): void {
  for (const part of root.querySelectorAll("[data-site]")) part.remove();
  for (const part of root.querySelectorAll("[data-published]")) part.removeAttribute("hidden");
  root.querySelector("#name")?.replaceChildren(title);
  body.classList.add("published");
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
  dressAsPublished(copy.documentElement, copy.body, game.title);
  copy.querySelector("meta[http-equiv]")?.setAttribute("content", POLICY);
  copy.title = game.title;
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
