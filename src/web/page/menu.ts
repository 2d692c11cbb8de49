// Shows the emulator's menus as a dialog. It knows rows, values and questions, but no menu by name.

import type { KeyView, MenuView, Page, RowView } from "spectris";
import { byId, focusScreen, make, onClick, setText } from "./dom";
import { pickFiles } from "./files";
import { paint } from "./picture";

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
  private shown: MenuView | null = null;
  /** Whether a menu has opened, closed or given way to another since the last click. */
  private hasChanged = false;

  constructor(private readonly page: Page) {
    const { dialog } = this;
    addEventListener("click", (event) => this.dropSecondClick(event), { capture: true });
    dialog.addEventListener("keydown", (event) => this.followKey(event));
    // A phone's Back button closes a dialog by itself.
    dialog.addEventListener("close", () => this.shown && !dialog.open && page.closeMenus());
    dialog.addEventListener("click", (event) => event.target === dialog && page.closeMenus());
    onClick("menu-close", () => page.closeMenus());
    onClick("menu-file", pickFiles);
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
    if (isNew) {
      this.rows.replaceChildren(...menu.rows.map((row) => this.rowElement(row)));
      this.field.value = menu.typed;
    }
    menu.rows.forEach((row, index) => {
      const note = this.rows.children[index]?.querySelector(".note");
      if (note) setText(note, row.note);
    });
    openDialog(this.dialog);
    if (isNew || menu.wantsKey || before?.selected !== menu.selected) this.focus(menu);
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
      "menu-file": menu.takesFile,
      "menu-question": menu.question !== null && !menu.wantsKey,
      "menu-wanted": menu.wantsKey,
      "menu-preview": menu.hasPreview,
      "menu-rows": menu.rows.length > 0,
      credits: menu.title === MAIN_TITLE,
    };
    for (const [id, isShown] of Object.entries(parts)) byId(id, HTMLElement).hidden = !isShown;
    setText(byId("menu-title", HTMLElement), menu.title);
    setText(byId("menu-subtitle", HTMLElement), menu.subtitle);
    for (const id of ["menu-label", "menu-request"]) setText(byId(id, HTMLElement), menu.question ?? "");
    const [canvas, image] = [byId("menu-preview", HTMLCanvasElement), this.page.menuPicture()];
    if (image) paint(canvas, image);
    else canvas.getContext("2d")?.clearRect(0, 0, canvas.width, canvas.height);
  }

  private focus(menu: MenuView): void {
    const row = this.rows.children[menu.rows.findIndex((it) => it.place === menu.selected)];
    if (menu.wantsKey) {
      byId("menu-request", HTMLElement).focus();
    } else if (menu.question !== null) {
      this.field.focus();
      this.field.select();
    } else if (!row?.contains(document.activeElement)) {
      row?.querySelector("button")?.focus();
    }
  }

  private rowElement({ place, label, help, hasValue, hasPicture }: RowView): HTMLElement {
    const button = (step: number, className: string, ...children: (Node | string)[]): HTMLButtonElement =>
      make("button", { type: "button", className, onclick: () => this.page.choose(place, step) }, ...children);
    const words = make("span", { className: "words" }, make("span", {}, label), " ", make("small", {}, help));
    const main = button(0, "row", words, " ", make("span", { className: "note" }));
    if (hasPicture) {
      const [canvas, image] = [make("canvas", { ariaHidden: "true" }), this.page.menuPicture(place)];
      if (image) paint(canvas, image);
      main.prepend(canvas);
    }
    const arrow = (step: number, sign: string, name: string): HTMLElement =>
      Object.assign(button(step, "step", sign), { ariaLabel: `${label}: ${name}`, tabIndex: -1 });
    const row = make("li", {}, main, ...(hasValue ? [arrow(-1, "‹", "previous"), arrow(1, "›", "next")] : []));
    row.addEventListener("focusin", () => this.page.select(place));
    row.addEventListener("pointermove", (event) => {
      // The picture beside the list follows the mouse.
      if (this.shown?.hasPreview && event.pointerType === "mouse") this.page.select(place);
    });
    row.addEventListener("keydown", (event) => {
      const step = STEPS[event.key];
      if (step && hasValue && !event.altKey) this.page.choose(place, step);
    });
    return row;
  }

  private followKey(event: KeyboardEvent): void {
    const move = MOVES[event.key];
    const buttons = Array.from(this.rows.querySelectorAll<HTMLElement>(".row"));
    if (event.key === "Escape") {
      event.stopPropagation();
      this.page.command("back");
    } else if (move && buttons.length > 0) {
      const place = buttons.findIndex((button) => button.parentElement?.contains(document.activeElement));
      buttons.at((place + move) % buttons.length)?.focus();
    } else {
      return;
    }
    event.preventDefault();
  }
}
