// Starts the emulator, and joins it to each part of the page.

import init, { type Description, Page, Store } from "spectris";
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
import { offerPublishing } from "./publish";
import { exposeScripts } from "./scripts";
import { Sound } from "./sound";

const FIRST_GAME = "tetris.tap";

async function start(): Promise<void> {
  // A published page is made from this one, as it was before any script had changed it.
  const pristine = document.cloneNode(true) as Document;
  const published = readPublished();
  const name = published ? `spectris ${published.game.id}` : "spectris";
  const [database] = await Promise.all([
    Database.open(name),
    init({ module_or_path: published?.wasm ?? fetch(asset("spectris.wasm")) }),
  ]);
  const store = Store.empty();
  await database.copyTo(store);
  const page = Page.start(store, published && JSON.stringify(published.game));
  const deck = new Deck(page, published?.game);
  play(page, deck, () => database.copyFrom(store), published);
  exposeScripts(page);
  focusScreen();
  if (!published) await serveAsSite(page, deck, database, pristine);
}

function play(page: Page, deck: Deck, keepFiles: () => void, published?: Published): void {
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
      const json = page.takeDescription(TOUCH.matches);
      if (json) {
        const description: Description = JSON.parse(json);
        controls.show(description);
        deck.showKeys(description);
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
async function serveAsSite(page: Page, deck: Deck, database: Database, pristine: Document): Promise<void> {
  const basic = new BasicPane(page, deck);
  database.onChange = (path): void => basic.followOtherTab(path);
  acceptFiles(page, (text) => basic.add(text));
  offerPublishing(page, pristine);
  const address = new URLSearchParams(location.search).get("open");
  const hasOpened = basic.followLink() || (address !== null && (await openAddress(page, address)));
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
