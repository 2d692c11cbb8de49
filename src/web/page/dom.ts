// Finding and making elements. Text only ever goes in as text, and never as HTML.

/** Whether a finger, and not a mouse, is the main way to point. */
export const TOUCH = matchMedia("(pointer: coarse)");

export function byId<T extends Element>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no #${id}`);
  return found;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Leaves an element alone if it has this text already, so that a screen reader does not repeat it. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function onClick(id: string, listener: (event: MouseEvent) => void): void {
  byId(id, HTMLElement).addEventListener("click", listener);
}

/** Whether a click came from the keyboard or a screen reader, and not from a mouse or a finger. */
export function isVirtual(click: MouseEvent): boolean {
  return click.detail === 0;
}

/** Gives the keyboard to the Spectrum. */
export function focusScreen(): void {
  byId("screen", HTMLElement).focus({ preventScroll: true });
}

export function textOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
