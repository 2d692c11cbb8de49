// Makes the library's rows work as a grid, whose shape only the browser knows.

import type { Page } from "spectris";

/** For each arrow key, the tiles across and the lines down that it moves. */
const MOVES: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class TileGrid {
  private readonly inView = new Set<number>();
  private readonly observer = new IntersectionObserver((entries) => this.followView(entries));

  constructor(
    private readonly page: Page,
    private readonly list: HTMLElement,
  ) {}

  /** Starts to tell the emulator which of these tiles are in view, so that it finds their pictures. */
  watch(tiles: HTMLElement[]): void {
    this.observer.disconnect();
    this.inView.clear();
    for (const tile of tiles) this.observer.observe(tile);
  }

  /** The tile that an arrow key leads to from the one at `index`. */
  neighbour(tiles: HTMLElement[], index: number, key: string): HTMLElement | undefined {
    const [across, down] = MOVES[key] ?? [0, 0];
    const from = tiles[index];
    if (!from) return down > 0 ? tiles[0] : undefined;
    if (down === 0) return tiles[index + across];
    const beyond = down > 0 ? tiles.slice(index) : tiles.slice(0, index).reverse();
    const top = beyond.find((tile) => tile.offsetTop !== from.offsetTop)?.offsetTop;
    const line = tiles.filter((tile) => tile.offsetTop === top);
    return line.find((tile) => tile.offsetLeft >= from.offsetLeft) ?? line.at(-1);
  }

  private followView(entries: IntersectionObserverEntry[]): void {
    for (const { target, isIntersecting } of entries) {
      const place = Number(target instanceof HTMLElement && target.dataset.place);
      if (isIntersecting) this.inView.add(place);
      else this.inView.delete(place);
    }
    if (this.inView.size === 0) return;
    const columns = getComputedStyle(this.list).gridTemplateColumns.split(" ").length;
    this.page.viewGrid(columns, Math.min(...this.inView), this.inView.size);
  }
}
