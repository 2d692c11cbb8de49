// Gives the emulator its turns, while the page can be seen.
//
// A timer sets the pace, and the display does not. So frames and their sound come at the Spectrum's
// own rate, whatever the display's is.

import { isPictureDue } from "spectris";

export interface Work {
  /** Returns the milliseconds until the next turn. */
  turn(): number;
  show(): void;
  /** Uses some of the milliseconds that are left before the next turn. */
  spare(milliseconds: number): void;
  /** The page has been hidden, and may never be seen again. */
  rest(): void;
  wake(): void;
  fail(error: unknown): void;
}

export class Loop {
  /** A message comes back at once, where a timer would take 4 ms. */
  private readonly hurry = new MessageChannel();
  private isScheduled = false;
  private hasFailed = false;
  private shownAt = 0;

  constructor(private readonly work: Work) {
    this.hurry.port1.onmessage = (): void => this.turn();
    document.addEventListener("visibilitychange", () => (document.hidden ? work.rest() : this.wake()));
    addEventListener("pagehide", () => work.rest());
    addEventListener("pageshow", () => this.wake());
    this.schedule(0);
  }

  private wake(): void {
    this.work.wake();
    this.schedule(0);
  }

  private schedule(wait: number): void {
    if (this.isScheduled || this.hasFailed) return;
    this.isScheduled = true;
    if (wait > 0) setTimeout(() => this.turn(), Math.ceil(wait));
    else this.hurry.port2.postMessage(null);
  }

  private turn(): void {
    this.isScheduled = false;
    if (document.hidden) return;
    try {
      const wait = this.work.turn();
      this.schedule(wait);
      const now = performance.now();
      if (isPictureDue(now - this.shownAt, wait <= 0)) {
        this.shownAt = now;
        this.work.show();
      }
      this.work.spare(wait - (performance.now() - now));
    } catch (error) {
      this.hasFailed = true;
      this.work.fail(error);
    }
  }
}
