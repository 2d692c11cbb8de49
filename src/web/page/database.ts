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
/** The milliseconds after which a write that has failed is tried again. */
const RETRY_DELAY = 3000;
const FORBIDDEN =
  "This browser does not let the page store anything, so your saves and programs last only until it closes.";
const FULL = "The browser's storage is full, so your latest saves and programs last only until the page closes.";
const ADVICE = " Download any that you want to keep.";

export class Database {
  /** Called when another tab has changed a file. */
  onChange: (path: string) => void = () => undefined;
  /** The newest change to each file that is not yet known to be stored. */
  private readonly unstored = new Map<string, Stored>();
  /** The changes whose transactions are under way. */
  private readonly underWay = new Set<Stored>();
  private readonly tabs: BroadcastChannel;
  /** There is none if the database could not be read, and it is then never written either. */
  private connection?: IDBPDatabase;
  private reopening?: Promise<void>;
  private retryTimer?: number;
  private hasWarned = false;

  private constructor(private readonly name: string) {
    this.tabs = new BroadcastChannel(name);
    onClick("dismiss", () => showWarning(undefined));
  }

  static async open(name: string): Promise<Database> {
    const database = new Database(name);
    database.connection = await database.connect();
    return database;
  }

  async copyTo(store: Store): Promise<void> {
    const readAll = async (): Promise<Stored[] | undefined> => this.connection?.getAll(FILES);
    const files = await readAll().catch(() => undefined);
    if (!files) {
      // With what is there unknown, a new file could take an old one's name.
      this.connection = undefined;
      showWarning(FORBIDDEN);
    }
    for (const { path, bytes, modified } of files ?? []) store.restore(path, bytes, modified);
    this.tabs.onmessage = ({ data: { path, bytes, modified } }: MessageEvent<Stored>): void => {
      store.restore(path, bytes, modified);
      this.unstored.delete(path);
      this.onChange(path);
    };
  }

  copyFrom(store: Store): void {
    const changes: Stored[] = [];
    for (let change = store.takeChange(); change; change = store.takeChange()) {
      const file = { path: change.path, bytes: change.bytes, modified: change.modified };
      change.free();
      this.tabs.postMessage(file);
      if (this.connection) changes.push(file);
    }
    for (const file of changes) this.unstored.set(file.path, file);
    for (const file of changes) if (file.bytes) void this.store(file);
    if (changes.length > 0) this.removeWhatIsReplaced();
  }

  /** Resolves to nothing if the browser refuses, or takes too long. */
  private async connect(): Promise<IDBPDatabase | undefined> {
    const upgrade = (connection: IDBPDatabase): void => void connection.createObjectStore(FILES, { keyPath: "path" });
    const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE));
    const open = async (): Promise<IDBPDatabase> => openDB(this.name, 1, { upgrade });
    return Promise.race([open().catch(() => undefined), late]);
  }

  /** A browser may close the connection at any time, as Safari does to a tab in the background. */
  private reopen(): Promise<void> {
    this.reopening ??= this.connect().then((connection) => {
      if (connection) {
        this.connection?.close();
        this.connection = connection;
      }
      this.reopening = undefined;
    });
    return this.reopening;
  }

  /** Stores a change. If that fails for any reason but room, it is tried on a new connection. */
  private async store(file: Stored): Promise<void> {
    const isNewest = (): boolean => this.unstored.get(file.path) === file;
    this.underWay.add(file);
    try {
      await this.write(file).catch(async (error: unknown) => {
        if (isFull(error)) throw error;
        await this.reopen();
        if (isNewest()) await this.write(file);
      });
      if (isNewest()) this.unstored.delete(file.path);
      if (this.hasWarned && this.unstored.size === 0) showWarning(undefined);
      this.hasWarned &&= this.unstored.size > 0;
      this.removeWhatIsReplaced();
    } catch (error) {
      if (!this.hasWarned) showWarning(isFull(error) ? FULL : FORBIDDEN);
      this.hasWarned = true;
      this.retryTimer ??= setTimeout(() => this.retry(), RETRY_DELAY);
    } finally {
      this.underWay.delete(file);
    }
  }

  private retry(): void {
    this.retryTimer = undefined;
    for (const file of this.unstored.values()) {
      if (file.bytes && !this.underWay.has(file)) void this.store(file);
    }
    this.removeWhatIsReplaced();
  }

  /**
   * Carries out the removals, once every write has been stored. An old save is removed because a new
   * one has taken its place, so it has to stay for as long as the new one is only in memory.
   */
  private removeWhatIsReplaced(): void {
    const changes = [...this.unstored.values()];
    if (changes.some((file) => file.bytes)) return;
    for (const file of changes) if (!this.underWay.has(file)) void this.store(file);
  }

  /** Each file has its own transaction, so that a large one cannot keep a small one out. */
  private async write(file: Stored): Promise<void> {
    if (!this.connection) throw new Error("there is no database");
    const transaction = this.connection.transaction(FILES, "readwrite");
    const request = file.bytes ? transaction.store.put(file) : transaction.store.delete(file.path);
    // Without this, a tab that is closing would take the transaction with it.
    transaction.commit();
    await Promise.all([request, transaction.done]);
  }
}

function isFull(error: unknown): boolean {
  return error instanceof Error && error.name === "QuotaExceededError";
}

function showWarning(text: string | undefined): void {
  byId("warning", HTMLElement).hidden = text === undefined;
  byId("warning-text", HTMLElement).textContent = text ? text + ADVICE : "";
}
