// The buttons round the picture, and the hint, marks and messages.

import type { Description, MessageView, Page } from "spectris";
import { byId, focusScreen, isVirtual, make, onClick, setText } from "./dom";

export class Controls {
  private readonly volume = byId("volume", HTMLInputElement);

  constructor(private readonly page: Page) {
    addEventListener("click", (event) => this.follow(event));
    for (const button of document.querySelectorAll<HTMLElement>("[data-hold]")) this.makeHeld(button);
    this.volume.addEventListener("input", () => page.setVolume(this.volume.valueAsNumber));
    this.volume.addEventListener("pointerup", () => setTimeout(focusScreen));
    byId("full-screen", HTMLElement).hidden = !document.fullscreenEnabled;
    onClick("full-screen", () => this.toggleFullScreen());
    document.addEventListener("fullscreenchange", () => {
      const isFull = document.fullscreenElement !== null;
      byId("full-screen", HTMLElement).ariaPressed = String(isFull);
      document.body.classList.toggle("full-screen", isFull);
    });
  }

  show(description: Description): void {
    document.title = description.title;
    setText(byId("machine-name", HTMLElement), description.machine);
    byId("pause", HTMLElement).ariaPressed = String(description.isPaused);
    byId("mute", HTMLElement).ariaPressed = String(description.isMuted);
    this.volume.valueAsNumber = description.volume;
    byId("hint", HTMLElement).replaceChildren(...description.hint.flatMap((text) => [phrase(text), " "]));
    byId("marks", HTMLElement).replaceChildren(...description.marks.map((mark) => make("span", {}, mark)));
    showMessage(description.message);
  }

  /** Does what the emulator's menus have asked of the browser. */
  serveRequests(): void {
    const request = this.page.takeRequest();
    if (request === "full-screen") this.toggleFullScreen();
    if (request === "clipboard") void this.paste();
  }

  private follow(click: MouseEvent): void {
    const button = click.target instanceof Element ? click.target.closest("button") : null;
    if (!button) return;
    const { command, game } = button.dataset;
    if (command) this.page.command(command);
    if (game) this.page.openBundled(game);
    // The next SPACE or ENTER is for the game. Someone who came by keyboard keeps their place,
    // unless they have just started a game or the button is about to go.
    const startsPlay = game !== undefined || command === "restart" || button.closest("#messages") !== null;
    if (startsPlay || (!isVirtual(click) && button.matches(".bar button:not([data-keeps-focus])"))) focusScreen();
  }

  /** Makes a button act for as long as a finger, the mouse or a key holds it. */
  private makeHeld(button: HTMLElement): void {
    const control = button.dataset.hold ?? "";
    const hold = (isDown: boolean): void => {
      if (button.classList.contains("held") !== isDown) this.page.hold(control, isDown);
      button.classList.toggle("held", isDown);
    };
    const followKey = (event: KeyboardEvent): void => {
      if (event.key !== " " && event.key !== "Enter") return;
      event.preventDefault();
      hold(event.type === "keydown");
    };
    button.addEventListener("pointerdown", (event) => {
      button.setPointerCapture(event.pointerId);
      hold(event.button === 0);
    });
    button.addEventListener("keydown", followKey);
    button.addEventListener("keyup", followKey);
    for (const end of ["lostpointercapture", "blur"]) button.addEventListener(end, () => hold(false));
    button.addEventListener("contextmenu", (event) => event.preventDefault());
    // A screen reader cannot hold a button, so its click makes one step.
    button.addEventListener("click", (event) => isVirtual(event) && this.page.command(control));
  }

  private toggleFullScreen(): void {
    const toggle = async (): Promise<void> =>
      document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
    toggle().catch(() => this.page.complain("The browser does not allow full screen here"));
  }

  private async paste(): Promise<void> {
    try {
      this.page.paste(await navigator.clipboard.readText());
    } catch {
      this.page.complain("The browser keeps the clipboard to itself. Click the picture, and press Ctrl+V");
    }
  }
}

/** A phrase of the hint, whose keys are between stars. */
function phrase(text: string): HTMLElement {
  return make("span", {}, ...text.split("*").map((part, index) => (index % 2 ? make("kbd", {}, part) : part)));
}

/** A message that stays keeps its element, so that it is read out once and its button keeps the focus. */
function showMessage(message: MessageView | undefined): void {
  const place = byId("messages", HTMLElement);
  if (place.querySelector("p")?.dataset.text === message?.text) return;
  place.replaceChildren(...(message ? [messageElement(message)] : []));
}

function messageElement({ text, isError, button }: MessageView): HTMLElement {
  const element = make("p", { className: isError ? "error" : "" }, make("span", {}, text));
  element.dataset.text = text;
  if (button) element.appendChild(make("button", { type: "button" }, button[1])).dataset.command = button[0];
  return element;
}
