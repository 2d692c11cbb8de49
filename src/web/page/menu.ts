// Shows the emulator's menus as a dialog. It knows rows, values and questions, but no menu by name.

import type { KeyView, MenuView, Page, RowView } from "spectris";
import { byId, focusScreen, make, onClick, setText } from "./dom";
import { pickFiles, pickFolder } from "./files";
import { paint } from "./picture";
import { TileGrid } from "./tiles";

/** The title of the first menu, which has the credits below it. */
const MAIN_TITLE = "spectris";
const MOVES: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** Opens a dialog. All else is then out of a screen reader's reach, so the messages go with it. */
export function openDialog(dialog: HTMLDialogElement): void {
  if (dialog.open) return;
  const messages = byId("messages", HTMLElement);
  dialog.querySelector("header")?.after(messages);
  dialog.showModal();
}

export function closeDialog(dialog: HTMLDialogElement): void {
  byId("stage", HTMLElement).append(byId("messages", HTMLElement));
  dialog.close();
}

export class MenuDialog {
  private readonly dialog = byId("menu", HTMLDialogElement);
  private readonly rows = byId("menu-rows", HTMLElement);
  private readonly field = byId("menu-field", HTMLInputElement);
  private readonly keys = byId("menu-keys", HTMLElement);
  private readonly search = byId("menu-search", HTMLInputElement);
  private readonly position = byId("menu-position", HTMLInputElement);
  private readonly grid: TileGrid;
  /** The element of each row that is shown. The list also has headings. */
  private items: HTMLElement[] = [];
  private shown: MenuView | null = null;
  /** Whether a menu has opened, closed or given way to another since the last click. */
  private hasChanged = false;

  constructor(private readonly page: Page) {
    const { dialog, search } = this;
    this.grid = new TileGrid(page, this.rows);
    addEventListener("click", (event) => this.dropSecondClick(event), { capture: true });
    dialog.addEventListener("keydown", (event) => this.followKey(event));
    // A phone's Back button closes a dialog by itself.
    dialog.addEventListener("close", () => this.shown && !dialog.open && page.closeMenus());
    dialog.addEventListener("click", (event) => event.target === dialog && page.closeMenus());
    onClick("menu-close", () => page.closeMenus());
    onClick("menu-file", pickFiles);
    onClick("menu-folder", pickFolder);
    search.addEventListener("input", () => page.search(search.value));
    this.position.addEventListener("input", () => page.scrub(this.position.valueAsNumber));
    search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      page.choose(0, 0);
    });
    byId("menu-question", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      page.answer(this.field.value);
    });
    const legends: KeyView[] = JSON.parse(page.keyLegends());
    for (const { name } of legends) {
      const tap = (): void => {
        for (const isDown of [true, false]) page.touchKey(name, isDown);
      };
      this.keys.append(
        make("button", { type: "button", className: name.length > 1 ? "named" : "", onclick: tap }, name),
      );
    }
    onClick("menu-skip", () => page.skipKey());
  }

  show(): void {
    const json = this.page.takeMenu();
    if (json === undefined) return;
    const [before, menu]: [MenuView | null, MenuView | null] = [this.shown, JSON.parse(json)];
    this.shown = menu;
    const outline = (it: MenuView | null): string => JSON.stringify([it?.title, it?.rows.map((row) => row.label)]);
    const isNew = outline(before) !== outline(menu);
    this.hasChanged ||= isNew;
    if (!menu) {
      closeDialog(this.dialog);
      if (!document.activeElement?.matches(":focus-visible")) focusScreen();
      return;
    }
    this.showFrame(menu);
    if (menu.filmstrip) this.showStrip(menu.filmstrip, isNew);
    if (isNew) this.makeRows(menu);
    menu.rows.forEach((row, index) => {
      this.updateRow(row, this.items[index]);
    });
    openDialog(this.dialog);
    const isSearching = before?.isGrid && menu.isGrid && document.activeElement === this.search;
    const hasMoved = before?.selected !== menu.selected && before?.typed === menu.typed;
    if (hasMoved || menu.wantsKey || (isNew && !isSearching)) this.focus(menu);
  }

  private showStrip([position, count]: [number, number], isNew: boolean): void {
    this.dialog.className = "filmstrip";
    // The slider is left alone while it is being dragged, since its position comes back rounded.
    if (isNew || document.activeElement !== this.position) this.position.valueAsNumber = position;
    if (!isNew) return;
    const picture = (_: unknown, index: number): HTMLElement => {
      const canvas = make("canvas", {});
      const image = this.page.stripPicture(index);
      if (image) paint(canvas, image);
      return canvas;
    };
    byId("menu-strip-pictures", HTMLElement).replaceChildren(...Array.from({ length: count }, picture));
  }

  private makeRows(menu: MenuView): void {
    this.items = menu.rows.map((row) => this.rowElement(row));
    const withHeading = (item: HTMLElement, index: number): HTMLElement[] => {
      const section = menu.rows[index]?.section ?? "";
      const isFirst = section !== (menu.rows[index - 1]?.section ?? "");
      return isFirst ? [make("li", { className: "heading" }, make("h3", {}, section)), item] : [item];
    };
    this.rows.replaceChildren(...this.items.flatMap(withHeading));
    this.grid.watch(menu.isGrid ? this.items : []);
    this.field.value = menu.typed;
    if (this.search.value !== menu.typed) this.search.value = menu.typed;
  }

  private updateRow({ place, note, help, isPictureReady }: RowView, item?: HTMLElement): void {
    const [words, advice] = [item?.querySelector(".note"), item?.querySelector("small")];
    if (words) setText(words, note);
    if (advice) setText(advice, help);
    const canvas = item?.querySelector("canvas");
    const image = isPictureReady && canvas?.width === 0 ? this.page.rowPicture(place) : undefined;
    if (canvas && image) paint(canvas, image);
  }

  /** Keeps the second click of a double click from acting on whatever the first has brought up. */
  private dropSecondClick(click: MouseEvent): void {
    const isRepeat = click.detail > 1;
    // The first click's menu may not have been shown yet.
    if (isRepeat) this.show();
    if (isRepeat && this.hasChanged) {
      click.stopPropagation();
      click.preventDefault();
    } else {
      this.hasChanged = false;
    }
  }

  private showFrame(menu: MenuView): void {
    const parts = {
      "menu-subtitle": menu.subtitle !== "",
      "menu-tools": menu.takesFile,
      "menu-search": menu.isGrid,
      "menu-folder": menu.isGrid,
      "menu-text": menu.text !== null,
      "menu-question": menu.question !== null && !menu.wantsKey,
      "menu-wanted": menu.wantsKey,
      "menu-previews": menu.previews.length > 0,
      "menu-strip": menu.filmstrip !== null,
      "menu-rows": menu.rows.length > 0,
      credits: menu.title === MAIN_TITLE,
    };
    for (const [id, isShown] of Object.entries(parts)) byId(id, HTMLElement).hidden = !isShown;
    setText(byId("menu-title", HTMLElement), menu.title);
    setText(byId("menu-subtitle", HTMLElement), menu.subtitle);
    for (const id of ["menu-label", "menu-request"]) setText(byId(id, HTMLElement), menu.question ?? "");
    setText(byId("menu-text", HTMLElement), menu.text ?? "");
    this.dialog.className = menu.isGrid ? "grid" : menu.rows.length === 0 && menu.question === null ? "reading" : "";
    const preview = (_: boolean, index: number): HTMLElement => {
      const canvas = make("canvas", { width: 256, height: 192, role: "img", ariaLabel: "A picture of the game" });
      const image = this.page.menuPicture(index);
      if (image) paint(canvas, image);
      return canvas;
    };
    byId("menu-previews", HTMLElement).replaceChildren(...menu.previews.map(preview));
  }

  private focus(menu: MenuView): void {
    const row = this.items[menu.rows.findIndex((it) => it.place === menu.selected)];
    if (menu.wantsKey) {
      byId("menu-request", HTMLElement).focus();
    } else if (menu.question !== null) {
      this.field.focus();
      this.field.select();
    } else if (menu.text !== null) {
      const text = byId("menu-text", HTMLElement);
      text.focus({ preventScroll: true });
      // A gamepad scrolls by moving the selection, which is a number of lines.
      text.parentElement?.scrollTo(0, menu.selected * Number.parseFloat(getComputedStyle(text).lineHeight));
    } else if (!row?.contains(document.activeElement)) {
      row?.querySelector("button")?.focus();
    }
  }

  private rowElement({ place, label, help, hasValue, hasPicture, hasDetails }: RowView): HTMLElement {
    const button = (step: number, className: string, ...children: (Node | string)[]): HTMLButtonElement =>
      make("button", { type: "button", className, onclick: () => this.page.choose(place, step) }, ...children);
    const words = make("span", { className: "words" }, make("span", {}, label), " ", make("small", {}, help));
    const main = button(0, "row", words, " ", make("span", { className: "note" }));
    // The canvas has no pixels until its picture comes.
    if (hasPicture) main.prepend(make("canvas", { width: 0, height: 0, ariaHidden: "true" }));
    const arrow = (step: number, sign: string, name: string): HTMLElement =>
      Object.assign(button(step, "step", sign), { ariaLabel: `${label}: ${name}`, tabIndex: -1 });
    const row = make("li", {}, main, ...(hasValue ? [arrow(-1, "‹", "previous"), arrow(1, "›", "next")] : []));
    row.dataset.place = String(place);
    if (hasDetails) {
      const onclick = (): void => this.page.showDetails(place);
      row.append(make("button", { type: "button", className: "details", ariaLabel: `About ${label}`, onclick }, "i"));
    }
    row.addEventListener("focusin", () => this.page.select(place));
    row.addEventListener("pointermove", (event) => {
      // The picture beside the list follows the mouse.
      if (this.shown?.previews.length && event.pointerType === "mouse") this.page.select(place);
    });
    row.addEventListener("keydown", (event) => {
      const step = STEPS[event.key];
      if (step && (hasValue || this.shown?.filmstrip) && !event.altKey) this.page.choose(place, step);
    });
    return row;
  }

  private followKey(event: KeyboardEvent): void {
    const move = MOVES[event.key];
    const buttons = Array.from(this.rows.querySelectorAll<HTMLElement>(".row"));
    if (event.key === "Escape") {
      event.stopPropagation();
      this.page.command("back");
    } else if (this.shown?.isGrid) {
      if (!this.followGridKey(event)) return;
    } else if (move && buttons.length > 0) {
      const place = buttons.findIndex((button) => button.parentElement?.contains(document.activeElement));
      buttons.at((place + move) % buttons.length)?.focus();
    } else {
      return;
    }
    event.preventDefault();
  }

  /** Arrows move among the tiles, and letters go to the search. Returns whether the key was used up. */
  private followGridKey(event: KeyboardEvent): boolean {
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    const isTyping = event.key === "Backspace" || (event.key.length === 1 && event.key !== " ");
    if (isTyping) this.search.focus();
    if (!event.key.startsWith("Arrow")) return false;
    const index = this.items.findIndex((item) => item.contains(document.activeElement));
    const next = this.grid.neighbour(this.items, index, event.key);
    next?.querySelector("button")?.focus();
    return next !== undefined;
  }
}
