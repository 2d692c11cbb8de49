// The pane beside the screen: the user's listings, their mistakes, running one, and links to one.

import { checkListing, type Finding, fragmentFor, type ListingName, listingIn, type Page } from "spectris";
import { asset } from "./assets";
import type { Deck } from "./deck";
import { byId, focusScreen, make, onClick, setText, textOf } from "./dom";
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

export class BasicPane {
  private readonly list = byId("listings", HTMLSelectElement);
  private editor?: Editor;
  private isLoading = false;
  /** The file of the listing that is on show. */
  private path?: string;

  constructor(
    private readonly page: Page,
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
    this.list.addEventListener("change", () => this.add(page.readListing(this.list.value)));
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

  /** Runs the program that the page's address carries. Returns whether there is one that runs. */
  followLink(): boolean {
    const text = this.attempt(() => listingIn(location.hash));
    if (text === undefined) return false;
    this.add(text);
    return this.run();
  }

  followOtherTab(path: string): void {
    if (path === this.path) this.load();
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
    // The address carries the text as it was, which a reload would bring back.
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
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
    if (isRunning) focusScreen();
    return isRunning;
  }

  private share(): void {
    const link = location.origin + location.pathname + fragmentFor(this.text());
    history.replaceState(null, "", link);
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
