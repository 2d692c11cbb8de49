// The Spectrum's picture, its text for a screen reader, the mouse over it, and the printer's paper beside it.

import type { Image, Page } from "spectris";
import { byId, make, setText } from "./dom";

/** The picture is enlarged by a whole number up to this, and the browser smooths only the rest. */
const LARGEST_SCALE = 6;
/** The milliseconds between readings of the screen as text. */
const READING_GAP = 250;
const RIGHT_BUTTON = 2;

/** Draws an image at its own size, and frees it. */
export function paint(canvas: HTMLCanvasElement, image: Image): void {
  const { width, height, rgba } = image;
  image.free();
  resize(canvas, width, height);
  canvas.getContext("2d")?.putImageData(new ImageData(rgba as ImageDataArray, width, height), 0, 0);
}

function resize(canvas: HTMLCanvasElement, width: number, height: number): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

export class Picture {
  private readonly canvas = byId("picture", HTMLCanvasElement);
  private readonly source = make("canvas");
  /** The canvas's width in the display's own pixels. */
  private width = 0;
  private isStale = false;
  private readAt = 0;

  constructor(private readonly page: Page) {
    new ResizeObserver(() => {
      this.width = this.canvas.clientWidth * devicePixelRatio;
      this.isStale = this.source.height > 0;
    }).observe(this.canvas);
    this.source.height = 0;
    this.followMouse();
  }

  show(): void {
    const image = this.page.takePicture(this.width);
    if (image) {
      paint(this.source, image);
      byId("starting", HTMLElement).hidden = true;
    }
    if (image || this.isStale) this.enlarge();
    this.showPrintout();
    if (performance.now() - this.readAt >= READING_GAP) {
      this.readAt = performance.now();
      setText(byId("screen-text", HTMLElement), this.page.screenText());
    }
  }

  private showPrintout(): void {
    const image = this.page.takePrintout();
    if (!image) return;
    byId("printout", HTMLElement).hidden = image.height === 0;
    if (image.height > 0) paint(byId("paper", HTMLCanvasElement), image);
    else image.free();
  }

  private enlarge(): void {
    const { canvas, source } = this;
    const scale = Math.min(Math.max(Math.round(this.width / source.width), 1), LARGEST_SCALE);
    resize(canvas, scale * source.width, scale * source.height);
    const context = canvas.getContext("2d", { alpha: false });
    if (!context) return;
    context.imageSmoothingEnabled = false;
    context.drawImage(source, 0, 0, canvas.width, canvas.height);
    this.isStale = false;
  }

  /** For programs that use a Kempston mouse. */
  private followMouse(): void {
    const { canvas, page } = this;
    const point = (event: PointerEvent): void =>
      page.point(event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientHeight);
    canvas.addEventListener("pointermove", point);
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      point(event);
      page.mouseButton(event.button === RIGHT_BUTTON, true);
    });
    canvas.addEventListener("lostpointercapture", () => {
      for (const isRight of [false, true]) page.mouseButton(isRight, false);
    });
    canvas.addEventListener("contextmenu", (event) => {
      if (page.hasMouse()) event.preventDefault();
    });
  }
}
