// Passes keys and pasted text to the emulator, which decides what they mean.

import type { Page } from "spectris";

/** Whether an event is for the Spectrum, and not for a button, a menu or the editor. */
function isForSpectrum({ target }: Event): boolean {
  return target === document.body || (target instanceof Element && target.matches("#screen, [data-takes-keys]"));
}

/** `letGo` releases the keys that are on the screen. */
export function listenToKeys(page: Page, letGo: () => void): void {
  const pass = (event: KeyboardEvent): void => {
    const isDown = event.type === "keydown";
    // A release counts wherever it comes, since the focus may have moved meanwhile.
    if (event.isComposing || (isDown && !isForSpectrum(event))) return;
    const { code, key, repeat, shiftKey: shift, ctrlKey: ctrl, altKey: alt, metaKey: meta } = event;
    // Firefox on a Mac calls Option AltGraph as well as Alt.
    const altGraph = event.getModifierState?.("AltGraph") && !(alt && !ctrl);
    const isTaken = page.key(JSON.stringify({ code, key, isDown, repeat, shift, ctrl, alt, altGraph, meta }));
    if (isTaken && isForSpectrum(event)) event.preventDefault();
  };
  addEventListener("keydown", pass);
  addEventListener("keyup", pass);
  addEventListener("blur", () => {
    letGo();
    page.letGo();
  });
  addEventListener(
    "paste",
    (event) => {
      // A browser aims a paste at the selection, which may be far from the focus.
      if (!document.activeElement?.matches("body, #screen") || event.clipboardData?.files.length) return;
      event.preventDefault();
      event.stopPropagation();
      page.paste(event.clipboardData?.getData("text/plain") ?? "");
    },
    { capture: true },
  );
}
