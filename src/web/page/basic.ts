// The pane beside the screen: the user's listings, their mistakes, running one, and links to one.

import { checkListing, type Finding, fragmentFor, type ListingName, listingIn, type Page } from "spectris";
import type { Address } from "./address";
import { asset } from "./assets";
import type { Deck } from "./deck";
import { byId, focusScreen, make, onClick, setText, TOUCH, textOf } from "./dom";
import type { Editor } from "./editor";
import { download } from "./files";

/** From this size up, the pane has room beside the picture and its keyboard. */
const ROOMY = matchMedia("(min-width: 1100px) and (min-height: 521px)");
const MOST_LISTED = 3;
const EXAMPLE = `10 REM Change this, and press Run
20 BORDER 0: PAPER 0: CLS
30 FOR r=8 TO 80 STEP 12
40 CIRCLE INK 2+r/20;127,87,r
50 BEEP .05,r/4
60 NEXT r
70 PRINT INK 7;AT 10,13;"Hello!"
`;

function setTyping(isTyping: boolean): void {
  document.body.classList.toggle("typing", isTyping);
}

export class BasicPane {
  private readonly list = byId("listings", HTMLSelectElement);
  private editor?: Editor;
  private isLoading = false;
  /** The file of the listing that is on show. */
  private path?: string;
  private isEdited = false;

  constructor(
    private readonly page: Page,
    private readonly address: Address,
    deck: Deck,
  ) {
    deck.onOpen = (): void => void (ROOMY.matches || this.show(false));
    onClick("show-basic", () => this.show(byId("basic", HTMLElement).hidden === true, true));
    onClick("run", () => this.run());
    onClick("new-listing", () => {
      this.add("");
      this.editor?.focus();
    });
    onClick("take-listing", () => this.attempt(() => this.add(page.listProgram())));
    onClick("share", () => this.attempt(() => this.share()));
    onClick("download-listing", () => download("listing.bas", new Blob([this.text()], { type: "text/x-basic" })));
    this.list.addEventListener("change", () => {
      this.path = this.list.value;
      this.isEdited = true;
      this.editor?.load(this.text());
    });
    this.makeRoomForTyping();
    addEventListener("hashchange", () => this.followLink());
  }

  showIfThereIsRoom(): void {
    if (ROOMY.matches) this.show(true);
  }

  /** Shows a listing, and keeps the one that was there. */
  add(text: string): void {
    this.attempt(() => {
      this.path = this.page.addListing(text.replace(/\r\n?/g, "\n"));
      this.load();
    });
  }

  /** The listing that is on show, if there is one. It is `isAhead` if it has changed since a program was last opened. */
  shown(): { path: string; isAhead: boolean } | undefined {
    const isOnShow = !byId("basic", HTMLElement).hidden || this.isEdited;
    return this.path !== undefined && isOnShow ? { path: this.path, isAhead: this.isEdited } : undefined;
  }

  noteGameOpened(): void {
    this.isEdited = false;
  }

  /** Runs the program that the page's address carries, or shows its mistakes. Returns whether there is one. */
  followLink(): boolean {
    const text = this.attempt(() => listingIn(location.hash));
    if (text === undefined) return false;
    this.add(text);
    this.address.link(this.path);
    if (!this.run()) this.show(true);
    return true;
  }

  followOtherTab(path: string): void {
    if (path === this.path) this.load();
    else if (this.editor && path.endsWith(".bas")) this.listListings();
  }

  /** On a phone, the editor has all that the phone's own keyboard leaves of the screen. */
  private makeRoomForTyping(): void {
    const editor = byId("editor", HTMLElement);
    editor.addEventListener("focusin", () => setTyping(TOUCH.matches && !ROOMY.matches));
    onClick("done-typing", () => {
      setTyping(false);
      focusScreen();
    });
    // Safari lays its keyboard over the page, and changes only this viewport.
    const fit = (): void => {
      const { height, offsetTop } = visualViewport ?? { height: innerHeight, offsetTop: 0 };
      document.body.style.setProperty("--seen-height", `${height}px`);
      document.body.style.setProperty("--seen-top", `${offsetTop}px`);
    };
    for (const name of ["resize", "scroll"]) visualViewport?.addEventListener(name, fit);
    fit();
  }

  private text(): string {
    return this.path === undefined ? "" : this.page.readListing(this.path);
  }

  private load(): void {
    this.editor?.load(this.text());
    this.listListings();
  }

  private listListings(): void {
    const all: ListingName[] = JSON.parse(this.page.listings());
    const options = all.map(({ path, name }) => make("option", { value: path, selected: path === this.path }, name));
    this.list.replaceChildren(...options);
  }

  private show(isShown: boolean, takesFocus = false): void {
    byId("basic", HTMLElement).hidden = !isShown;
    byId("show-basic", HTMLElement).ariaPressed = String(isShown);
    document.body.classList.toggle("has-basic", isShown);
    if (!isShown) {
      if (takesFocus) focusScreen();
      return;
    }
    if (this.path === undefined) {
      const [newest]: ListingName[] = JSON.parse(this.page.listings());
      this.path = newest?.path ?? this.page.addListing(EXAMPLE);
    }
    void this.loadEditor().then(() => takesFocus && this.editor?.focus());
  }

  private async loadEditor(): Promise<void> {
    if (this.editor || this.isLoading) return;
    this.isLoading = true;
    try {
      const module: { Editor: typeof Editor } = await import(asset("editor.js"));
      this.editor = new module.Editor(byId("editor", HTMLElement), {
        changed: (text) => this.keep(text),
        check: (text) => this.check(text),
        run: () => this.run(),
      });
      this.load();
    } catch {
      this.page.complain("The editor cannot be fetched. Reload the page to try again");
    }
    this.isLoading = false;
  }

  private keep(text: string): void {
    if (this.path !== undefined) this.page.writeListing(this.path, text);
    this.isEdited = true;
    // The address carries the text as it was, which a reload would bring back.
    if (location.hash) this.address.unlink();
  }

  private check(text: string): Finding[] {
    const findings: Finding[] = JSON.parse(checkListing(text));
    const kind = findings[0]?.isMistake === false ? "warning" : "mistake";
    const count = `${findings.length || "No"} ${kind}${findings.length === 1 ? "" : "s"}`;
    setText(byId("verdict", HTMLElement), count);
    byId("verdict", HTMLElement).className = findings.length > 0 ? kind : "";
    const item = (finding: Finding): HTMLElement => {
      const start = text.split("\n", finding.line).pop()?.trim().slice(0, 16) ?? "";
      const goTo = (): void => this.editor?.goTo(finding);
      return make(
        "li",
        {},
        make("button", { type: "button", onclick: goTo }, make("code", {}, start), " ", finding.message),
      );
    };
    byId("findings", HTMLElement).replaceChildren(...findings.slice(0, MOST_LISTED).map(item));
    if (document.activeElement !== this.list) this.listListings();
    return findings;
  }

  private run(): boolean {
    const isRunning = this.path !== undefined && this.page.runListing(this.path);
    if (!isRunning) return false;
    this.isEdited = false;
    setTyping(false);
    if (TOUCH.matches && !ROOMY.matches) this.show(false);
    focusScreen();
    return true;
  }

  private share(): void {
    const link = location.origin + location.pathname + fragmentFor(this.text());
    // With no game remembered, a reload follows the link.
    history.replaceState(null, "", link);
    this.address.link(this.path);
    const copy = async (): Promise<void> => navigator.clipboard.writeText(link);
    copy().then(
      () => this.page.announce("Copied a link that runs this program"),
      () => this.page.announce("The page's address is now a link that runs this program"),
    );
  }

  /** Shows any error as a message. */
  private attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.page.complain(textOf(error));
      return undefined;
    }
  }
}
