// Files in, by dropping, picking, pasting or a link, and files out.

import { Batch, Folder, type Page } from "spectris";
import { byId, focusScreen, make, onClick } from "./dom";

/** The milliseconds for which a download's address is kept. */
const DOWNLOAD_TIME = 60_000;
/** The most entries of a dropped folder that are looked at. */
const MAX_ENTRIES = 50_000;

/** A file, and its path within the folder that the user gave. */
type FoundFile = [string, File];

export function pickFiles(): void {
  byId("picker", HTMLInputElement).click();
}

export function pickFolder(): void {
  byId("folder-picker", HTMLInputElement).click();
}

/** `edit` is given the text of any listing. */
export function acceptFiles(page: Page, edit: (text: string) => void): void {
  const open = (files: FileList | null | undefined): void => void openFiles(page, Array.from(files ?? []), edit);
  const picker = byId("picker", HTMLInputElement);
  onClick("open", pickFiles);
  picker.addEventListener("change", () => {
    open(picker.files);
    picker.value = "";
  });
  const folderPicker = byId("folder-picker", HTMLInputElement);
  folderPicker.addEventListener("change", () => {
    const files = Array.from(folderPicker.files ?? [], (file): FoundFile => [file.webkitRelativePath, file]);
    folderPicker.value = "";
    void addFolder(page, files);
  });
  addEventListener("paste", (event) => open(event.clipboardData?.files));
  for (const name of ["dragover", "dragleave", "drop"] as const) {
    // The editor would take a dropped file for text, so this comes before it.
    const follow = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("dropping", name === "dragover");
      if (name !== "drop") return;
      const entries = Array.from(event.dataTransfer.items).flatMap((item) => item.webkitGetAsEntry() ?? []);
      if (entries.some((entry) => entry.isDirectory)) void filesUnder(entries).then((files) => addFolder(page, files));
      else open(event.dataTransfer.files);
    };
    addEventListener(name, follow, { capture: true });
  }
}

async function openFiles(page: Page, files: File[], edit: (text: string) => void): Promise<void> {
  if (files.length === 0) return;
  const batch = Batch.empty();
  let refusal: string | undefined;
  for (const file of files) {
    const isTooLarge = file.size > batch.room();
    const bytes = isTooLarge ? undefined : await file.arrayBuffer().catch(() => undefined);
    if (bytes) batch.add(file.name, new Uint8Array(bytes));
    else refusal ??= isTooLarge ? batch.tooLarge(file.name) : `${file.name}: it cannot be read`;
  }
  const listing = batch.listing();
  if (listing !== undefined) edit(listing);
  if (page.open(batch)) focusScreen();
  if (refusal) page.complain(refusal);
}

/** Every file that can be read in some dropped files and folders. */
async function filesUnder(dropped: FileSystemEntry[]): Promise<FoundFile[]> {
  const found: FoundFile[] = [];
  const entries = [...dropped];
  for (const entry of entries) {
    if (entry.isFile) {
      const file = await new Promise<File | null>((done) =>
        (entry as FileSystemFileEntry).file(done, () => done(null)),
      );
      if (file) found.push([entry.fullPath.slice(1), file]);
      continue;
    }
    // A reader gives a folder's entries a hundred at a time.
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    while (entries.length < MAX_ENTRIES) {
      const some = await new Promise<FileSystemEntry[]>((done) => reader.readEntries(done, () => done([])));
      if (some.length === 0) break;
      entries.push(...some);
    }
  }
  return found;
}

async function addFolder(page: Page, files: FoundFile[]): Promise<void> {
  const folder = Folder.empty();
  // The inlays come last, so that they are what is left out if there is no room for everything.
  const isImage = ([, file]: FoundFile): number => Number(file.type.startsWith("image/"));
  for (const [path, file] of files.sort((one, other) => isImage(one) - isImage(other))) {
    const bytes = folder.takes(path, file.size) ? await file.arrayBuffer().catch(() => undefined) : undefined;
    if (bytes) folder.add(path, new Uint8Array(bytes));
  }
  page.addFolder(folder);
}

/** Opens the file that `?open=` names. Returns whether it could. */
export async function openAddress(page: Page, address: string): Promise<boolean> {
  const batch = Batch.empty();
  try {
    const url = new URL(address, location.href);
    if (url.origin !== location.origin) throw new Error(`${address}: a link can only open a file on this site`);
    const name = nameIn(url);
    const response = await fetch(url, { mode: "same-origin" }).catch(() => undefined);
    const isPage = response?.headers.get("Content-Type")?.startsWith("text/html");
    if ((!response?.ok || isPage) && page.openBundled(address)) return true;
    if (!response && page.openStored(name)) return true;
    if (!response) throw new Error(`${name}: it cannot be fetched`);
    if (!response.ok) throw new Error(`${name}: the server answered ${response.status} ${response.statusText}`);
    if (Number(response.headers.get("Content-Length")) > batch.room()) throw new Error(batch.tooLarge(name));
    batch.add(name, new Uint8Array(await response.arrayBuffer()));
  } catch (error) {
    page.complain(
      error instanceof Error && error.name === "Error" ? error.message : `${address}: it cannot be fetched`,
    );
    return false;
  }
  return page.open(batch);
}

function nameIn(url: URL): string {
  const name = url.pathname.split("/").pop() ?? "";
  try {
    return decodeURIComponent(name);
  } catch {
    // The name has a percent sign of its own.
    return name;
  }
}

/** Saves the file that the emulator has made for the user, if there is one. */
export function deliver(page: Page): void {
  const file = page.takeDownload();
  if (!file) return;
  download(file.path, new Blob([file.bytes as BufferSource], { type: "application/octet-stream" }));
  file.free();
}

export function download(name: string, contents: Blob): void {
  const href = URL.createObjectURL(contents);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIME);
}
