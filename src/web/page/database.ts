// Keeps a copy of the emulator's files in IndexedDB, and tells other tabs of each change.

import { type IDBPDatabase, openDB } from "idb";
import type { Store } from "spectris";
import { byId, onClick } from "./dom";

/** A file, under its path. This is stored data, and every later version has to read it. */
interface Stored {
  path: string;
  /** There are none in a message that says that the file has been removed. */
  bytes?: Uint8Array;
  modified: number;
}

const FILES = "files";
/** The milliseconds for which the database may keep the game waiting. */
const PATIENCE = 4000;
const FORBIDDEN =
  "This browser does not let the page store anything, so your saves and programs last only until it closes.";
const FULL = "The browser's storage is full, so your latest saves and programs last only until the page closes.";
const ADVICE = " Download any that you want to keep.";

export class Database {
  /** Called when another tab has changed a file. */
  onChange: (path: string) => void = () => undefined;
  /** The changes that could not be written. They are tried again after the next one that can. */
  private readonly failed = new Map<string, Stored>();
  /** The newest change to each file that is being written. */
  private readonly latest = new Map<string, Stored>();
  private readonly tabs: BroadcastChannel;

  private constructor(
    name: string,
    private connection?: IDBPDatabase,
  ) {
    this.tabs = new BroadcastChannel(name);
    onClick("dismiss", () => showWarning(undefined));
  }

  static async open(name: string): Promise<Database> {
    const upgrade = (connection: IDBPDatabase): void => void connection.createObjectStore(FILES, { keyPath: "path" });
    const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE));
    const open = async (): Promise<IDBPDatabase> => openDB(name, 1, { upgrade });
    return new Database(name, await Promise.race([open().catch(() => undefined), late]));
  }

  async copyTo(store: Store): Promise<void> {
    const files: Stored[] | undefined = await this.connection?.getAll(FILES).catch(() => undefined);
    if (!files) {
      // With what is there unknown, a new file could take an old one's name.
      this.connection = undefined;
      showWarning(FORBIDDEN);
    }
    for (const { path, bytes, modified } of files ?? []) store.restore(path, bytes, modified);
    this.tabs.onmessage = ({ data: { path, bytes, modified } }: MessageEvent<Stored>): void => {
      store.restore(path, bytes, modified);
      this.failed.delete(path);
      this.onChange(path);
    };
  }

  copyFrom(store: Store): void {
    for (let change = store.takeChange(); change; change = store.takeChange()) {
      const file = { path: change.path, bytes: change.bytes, modified: change.modified };
      change.free();
      this.tabs.postMessage(file);
      void this.write(file).then((isWritten) => {
        if (isWritten) for (const earlier of [...this.failed.values()]) void this.write(earlier);
      });
    }
  }

  /** Each file has its own transaction, so that a large one cannot keep a small one out. */
  private async write(file: Stored): Promise<boolean> {
    if (!this.connection) return false;
    const hadFailed = this.failed.delete(file.path);
    this.latest.set(file.path, file);
    try {
      const transaction = this.connection.transaction(FILES, "readwrite");
      const request = file.bytes ? transaction.store.put(file) : transaction.store.delete(file.path);
      // Without this, a tab that is closing would take the transaction with it.
      transaction.commit();
      await Promise.all([request, transaction.done]);
      if (hadFailed && this.failed.size === 0) showWarning(undefined);
      return true;
    } catch (error) {
      if (this.latest.get(file.path) === file) this.failed.set(file.path, file);
      if (!hadFailed) showWarning(error instanceof Error && error.name === "QuotaExceededError" ? FULL : FORBIDDEN);
      return false;
    } finally {
      if (this.latest.get(file.path) === file) this.latest.delete(file.path);
    }
  }
}

function showWarning(text: string | undefined): void {
  byId("warning", HTMLElement).hidden = text === undefined;
  byId("warning-text", HTMLElement).textContent = text ? text + ADVICE : "";
}
