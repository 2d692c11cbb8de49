// Plays pieces of sound on the browser's audio thread, each at the sample that it names.

export type {};

interface Piece {
  start: number;
  /** Left and right, by turns. */
  samples: Float32Array;
}

/** How much of the level is left at each sample while there is nothing to play. A drop would click. */
const FADE = 0.9995;

class Player extends AudioWorkletProcessor {
  private readonly pieces: Piece[] = [];
  private position = 0;
  private left = 0;
  private right = 0;

  constructor() {
    super();
    this.port.onmessage = (event: MessageEvent<Piece>): void => void this.pieces.push(event.data);
  }

  process(_: Float32Array[][], [output]: Float32Array[][]): boolean {
    const [left, right] = output ?? [];
    if (!left || !right) return true;
    // Chromium now and then gives the same `currentFrame` twice.
    this.position = Math.max(this.position, currentFrame);
    for (let index = 0; index < left.length; index++) {
      this.advance();
      left[index] = this.left;
      right[index] = this.right;
    }
    return true;
  }

  private advance(): void {
    let piece = this.pieces[0];
    while (piece && piece.start + piece.samples.length / 2 <= this.position) {
      this.pieces.shift();
      piece = this.pieces[0];
    }
    if (piece && piece.start <= this.position) {
      const offset = 2 * (this.position - piece.start);
      this.left = piece.samples[offset] ?? 0;
      this.right = piece.samples[offset + 1] ?? 0;
    } else {
      this.left *= FADE;
      this.right *= FADE;
    }
    this.position++;
  }
}

registerProcessor("spectris", Player);
