// The keyboard and the joystick on the screen. Each finger holds whatever it is over.

import type { Description, KeyView, Page, PublishedGame } from "spectris";
import { byId, focusScreen, isVirtual, make, onClick } from "./dom";

type Mode = "none" | "keyboard" | "joystick";

const KEYS_IN_A_ROW = 10;
/** The most buttons that go under Fire. Any more go under the stick. */
const KEYS_UNDER_FIRE = 6;
/** The share of the stick's radius in which it presses nothing. */
const DEAD_ZONE = 0.22;
/** A diagonal needs the lesser direction to be this share of the greater, so the main four are easy to hit. */
const DIAGONAL = 0.55;

export class Deck {
  /** Called when the user asks for the keyboard or the joystick. */
  onOpen: () => void = () => undefined;
  private readonly element = byId("deck", HTMLElement);
  private readonly offered = byId("offered", HTMLElement);
  /** What each finger holds: `key:` and a key's name, or `pad:` and a control's. */
  private readonly fingers = new Map<number, string[]>();
  private buttonNames = "";
  private held = new Set<string>();
  /** The finger that is on the stick keeps it, however far it strays. */
  private stickFinger?: number;
  /** Whether the keyboard comes up by itself for a prompt, as on a published page until the player chooses. */
  private followsProgram: boolean;

  constructor(
    private readonly page: Page,
    private readonly isTouch: boolean,
    private readonly game?: PublishedGame,
  ) {
    const legends: KeyView[] = JSON.parse(page.keyLegends());
    legends.forEach((key, index) => {
      const half = index % KEYS_IN_A_ROW < KEYS_IN_A_ROW / 2 ? "keys-left" : "keys-right";
      byId(half, HTMLElement).append(keyElement(key));
    });
    const hasStick = game?.joystick !== "";
    const hasOwnKeys = game !== undefined && (hasStick || game.keys.length > 0);
    this.fitButtons(game?.keys ?? [], hasStick);
    byId("show-joystick", HTMLElement).hidden = game !== undefined && !hasOwnKeys;
    for (const mode of ["keyboard", "joystick"] as const) {
      onClick(`show-${mode}`, () => {
        const isHidden = this.element.getClientRects().length === 0 && document.body.classList.contains("has-basic");
        this.show(document.body.dataset.deck === mode && !isHidden ? "none" : mode);
        this.followsProgram = false;
        this.onOpen();
      });
    }
    this.followsProgram = isTouch && hasOwnKeys;
    this.show(!isTouch ? "none" : hasOwnKeys ? "joystick" : "keyboard");
    for (const element of [this.element, this.offered]) this.listenTo(element);
    this.followFingers();
  }

  /** Shows the game's buttons and any shift that waits. A gamepad's Select brings up the keyboard, with a cursor. */
  showKeys(description: Description): void {
    const { waitingShift, cursor, touchKeys, activeKeys, offeredKeys, chosenKey, fittingDeck } = description;
    if (this.followsProgram && fittingDeck && fittingDeck !== document.body.dataset.deck)
      this.show(fittingDeck as Mode);
    document.body.classList.toggle("can-break", this.isTouch && fittingDeck === "joystick");
    this.element.classList.toggle("extended", description.isExtended);
    this.offer(offeredKeys, chosenKey ?? undefined);
    for (const key of this.element.querySelectorAll<HTMLElement>(".rubber")) {
      key.classList.toggle("active", activeKeys.includes(key.dataset.control?.slice("key:".length) ?? ""));
    }
    if (!this.game && this.buttonNames !== touchKeys.join()) {
      this.fitButtons(touchKeys, true);
    }
    this.element.dataset.waiting = waitingShift ?? "";
    const before = this.element.querySelector(".cursor");
    before?.classList.remove("cursor");
    if (cursor) this.element.querySelector(`.rubber[data-control="key:${cursor}"]`)?.classList.add("cursor");
    if (cursor && !before) this.show("keyboard");
    if (before && !cursor) this.show("none");
  }

  letGo(): void {
    this.fingers.clear();
    this.stickFinger = undefined;
    this.update();
  }

  /** Fills the row of keys that the game is waiting for. A gamepad may have selected one of them. */
  private offer(names: string[], chosen?: string): void {
    const { offered } = this;
    if (offered.dataset.names !== names.join()) {
      offered.dataset.names = names.join();
      offered.replaceChildren(...names.map(keyButton));
    }
    offered.classList.toggle("choosing", chosen !== undefined);
    for (const button of offered.children) {
      button.classList.toggle("cursor", button.textContent === chosen);
      if (button.textContent === chosen) button.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }

  private show(mode: Mode): void {
    this.letGo();
    document.body.dataset.deck = mode;
    for (const own of ["keyboard", "joystick"]) byId(`show-${own}`, HTMLElement).ariaPressed = String(own === mode);
  }

  /** With no stick, the keys are shared between the two thumbs. */
  private fitButtons(names: string[], hasStick: boolean): void {
    for (const part of this.element.querySelectorAll<HTMLElement>("#stick, .fire")) part.hidden = !hasStick;
    this.element.classList.toggle("keys-only", !hasStick);
    this.buttonNames = names.join();
    const onLeft = hasStick ? Math.max(names.length - KEYS_UNDER_FIRE, 0) : Math.floor(names.length / 2);
    const sides = { "own-left": names.slice(0, onLeft), "own-right": names.slice(onLeft) };
    for (const [id, own] of Object.entries(sides)) {
      const side = byId(id, HTMLElement);
      const columns = Math.max(Math.min(own.length, hasStick ? 3 : 2), 1);
      side.replaceChildren(...own.map(keyButton));
      side.parentElement?.style.setProperty("--columns", String(columns));
      side.parentElement?.style.setProperty("--rows", String(Math.ceil(own.length / columns)));
    }
    this.element.classList.toggle("crowded", hasStick && names.length > 3);
  }

  private listenTo(element: HTMLElement): void {
    element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      event.preventDefault();
      focusScreen();
      if (event.target instanceof Element && event.target.closest("#stick")) this.stickFinger = event.pointerId;
      this.follow(event);
    });
    // A long press must not select text or bring up a menu, nor two quick ones zoom.
    for (const name of ["contextmenu", "touchstart"]) {
      element.addEventListener(name, (event) => event.preventDefault(), { passive: false });
    }
    element.addEventListener("click", (event) => {
      const control = isVirtual(event) ? controlOf(event.target) : undefined;
      if (control) for (const isDown of [true, false]) this.send(control, isDown);
    });
  }

  private followFingers(): void {
    addEventListener("pointermove", (event) => this.fingers.has(event.pointerId) && this.follow(event));
    for (const end of ["pointerup", "pointercancel"] as const) {
      addEventListener(end, ({ pointerId }) => {
        if (this.stickFinger === pointerId) this.stickFinger = undefined;
        if (this.fingers.delete(pointerId)) this.update();
      });
    }
  }

  private follow({ pointerId, clientX, clientY }: PointerEvent): void {
    if (pointerId === this.stickFinger) {
      this.fingers.set(pointerId, directions(clientX, clientY));
    } else {
      // A finger may slide from key to key in a game. On the keyboard that would only mistype.
      const isTyping = document.body.dataset.deck === "keyboard" && this.fingers.has(pointerId);
      const control = controlOf(document.elementFromPoint(clientX, clientY));
      if (!isTyping) this.fingers.set(pointerId, control ? [control] : []);
    }
    this.update();
  }

  private update(): void {
    const [before, now] = [this.held, new Set([...this.fingers.values()].flat())];
    this.held = now;
    for (const control of before) if (!now.has(control)) this.send(control, false);
    for (const control of now) if (!before.has(control)) this.send(control, true);
  }

  private send(control: string, isDown: boolean): void {
    const [kind, name = ""] = control.split(":");
    if (kind === "key") this.page.touchKey(name, isDown);
    else this.page.hold(name, isDown);
    for (const part of document.querySelectorAll(`[data-control="${control}"]`)) {
      part.classList.toggle("held", isDown);
    }
  }
}

function keyButton(name: string): HTMLElement {
  const button = make("button", { type: "button", className: "key", tabIndex: -1 }, name);
  button.dataset.control = `key:${name}`;
  return button;
}

function controlOf(target: EventTarget | null): string | undefined {
  return target instanceof Element ? target.closest<HTMLElement>("[data-control]")?.dataset.control : undefined;
}

/** What the stick presses when a finger is at this place. */
function directions(x: number, y: number): string[] {
  const { left, top, width, height } = byId("stick", HTMLElement).getBoundingClientRect();
  const [across, down] = [(2 * (x - left)) / width - 1, (2 * (y - top)) / height - 1];
  const least = Math.max(DEAD_ZONE, DIAGONAL * Math.max(Math.abs(across), Math.abs(down)));
  const along = (distance: number, ends: [string, string]): string[] =>
    Math.abs(distance) < least ? [] : [`pad:${distance < 0 ? ends[0] : ends[1]}`];
  return [...along(across, ["left", "right"]), ...along(down, ["up", "down"])];
}

function keyElement(key: KeyView): HTMLElement {
  // The spaces are for a screen reader, which reads the legends in this order.
  const legends = (...names: (keyof KeyView)[]): (HTMLElement | string)[] =>
    names.flatMap((className) => [make("span", { className }, key[className]), " "]);
  const cap = make("span", { className: "cap" }, ...legends("face", "keyword", "symbol"));
  const className = `rubber ${key.face.length > 1 ? "named" : key.keyword ? "letter" : "digit"}`;
  const element = make("button", { type: "button", className, tabIndex: -1 }, cap, ...legends("above", "below"));
  element.dataset.control = `key:${key.name}`;
  return element;
}
