// Starts the emulator, and joins it to each part of the page.

import init, { type Description, Page, type PublishedGame, Store } from "spectris";
import { Address } from "./address";
import { asset, type Published, readPublished } from "./assets";
import { BasicPane } from "./basic";
import { Controls } from "./controls";
import { Database } from "./database";
import { Deck } from "./deck";
import { byId, focusScreen, TOUCH, textOf } from "./dom";
import { acceptFiles, deliver, openAddress } from "./files";
import { Gamepads } from "./gamepads";
import { listenToKeys } from "./keys";
import { Loop } from "./loop";
import { MenuDialog } from "./menu";
import { Picture } from "./picture";
import { dressAsPublished, gameToPreview, Publisher } from "./publish";
import { exposeScripts } from "./scripts";
import { Sound } from "./sound";

const FIRST_GAME = "tetris.tap";

/** What differs between the site, a published page and a preview, as they play. */
interface Hooks {
  keepFiles(): void;
  isTouch(): boolean;
  /** Called with the path of the open game, whenever anything on show has changed. */
  followGame?(game: string | undefined): void;
}

async function start(): Promise<void> {
  // A published page is made from this one, as it was before any script had changed it.
  const pristine = document.cloneNode(true) as Document;
  const published = readPublished();
  const previewed = published ? undefined : gameToPreview();
  if (previewed) return preview(previewed);
  const name = published ? `spectris ${published.game.id}` : "spectris";
  const [database] = await Promise.all([
    Database.open(name),
    init({ module_or_path: published?.wasm ?? fetch(asset("spectris.wasm")) }),
  ]);
  const store = Store.empty();
  await database.copyTo(store);
  const page = Page.start(store, published && JSON.stringify(published.game));
  const deck = new Deck(page, TOUCH.matches, published?.game);
  const hooks: Hooks = { keepFiles: () => database.copyFrom(store), isTouch: () => TOUCH.matches };
  play(page, deck, hooks, published);
  exposeScripts(page);
  focusScreen();
  if (!published) await serveAsSite(page, deck, database, pristine, hooks);
}

/** Shows a game as a phone would show its published page. Nothing is stored, and the focus stays where it is. */
async function preview(game: PublishedGame): Promise<void> {
  dressAsPublished(document.body, document.body, game.title);
  await init({ module_or_path: fetch(asset("spectris.wasm")) });
  const page = Page.start(Store.empty(), JSON.stringify(game));
  play(page, new Deck(page, true, game), { keepFiles: () => undefined, isTouch: () => true });
}

function play(page: Page, deck: Deck, hooks: Hooks, published?: Published): void {
  const { keepFiles } = hooks;
  const sound = new Sound(page, published?.worklet ?? asset("worklet.js"));
  const [picture, controls, gamepads] = [new Picture(page), new Controls(page), new Gamepads(page)];
  const menu = new MenuDialog(page);
  listenToKeys(page, () => deck.letGo());
  new Loop({
    turn(): number {
      gamepads.poll();
      const wait = page.turn(sound.position());
      sound.play();
      keepFiles();
      return wait;
    },
    show(): void {
      picture.show();
      const json = page.takeDescription(hooks.isTouch());
      if (json) {
        const description: Description = JSON.parse(json);
        controls.show(description);
        deck.showKeys(description);
        hooks.followGame?.(description.game ?? undefined);
      }
      menu.show();
      controls.serveRequests();
      deliver(page);
    },
    spare(milliseconds: number): void {
      page.useSpareTime(milliseconds);
    },
    rest(): void {
      deck.letGo();
      page.letGo();
      page.keep();
      keepFiles();
      sound.rest();
    },
    wake: (): void => sound.wake(),
    fail,
  });
}

/** All that a published page does without. */
async function serveAsSite(
  page: Page,
  deck: Deck,
  database: Database,
  pristine: Document,
  hooks: Hooks,
): Promise<void> {
  const address = new Address();
  const basic = new BasicPane(page, address, deck);
  const publisher = new Publisher(page, pristine, basic);
  database.onChange = (path): void => basic.followOtherTab(path);
  acceptFiles(page, (text) => basic.add(text));
  const [earlier, linked] = [Address.earlierGame(), new URLSearchParams(location.search).get("open")];
  let openGame: string | undefined;
  hooks.followGame = (game): void => {
    if (game === openGame) return;
    openGame = game;
    address.follow(game);
    basic.noteGameOpened();
    publisher.noteGame(game);
  };
  // A link's file may have changed on the server, so it is fetched again.
  const hasOpened =
    (linked === null && earlier !== undefined && page.returnTo(earlier)) ||
    basic.followLink() ||
    (linked !== null && (await openAddress(page, linked)));
  if (!hasOpened) page.openFirst(FIRST_GAME);
  basic.showIfThereIsRoom();
  // Without this the page still works, but not offline. Plain HTTP has none, except on localhost.
  navigator.serviceWorker?.register("service-worker.js").catch(() => undefined);
}

function fail(error: unknown): void {
  console.error(error);
  const notice = byId("starting", HTMLElement);
  notice.textContent = `spectris cannot run: ${textOf(error)}. Reload the page to try again.`;
  notice.hidden = false;
}

start().catch(fail);
