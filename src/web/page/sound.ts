// Passes the emulator's sound to the worklet. A browser allows none before the user's first gesture.

import type { Page } from "spectris";

type Player = (start: number, samples: Float32Array) => void;

export class Sound {
  private context?: AudioContext;
  private player?: Player;

  constructor(
    private readonly page: Page,
    private readonly worklet: string,
  ) {
    for (const gesture of ["keydown", "pointerdown", "pointerup", "touchend", "click"]) {
      addEventListener(gesture, () => this.start(), { capture: true });
    }
  }

  /** The number of the sample that the browser is playing, if it is playing. */
  position(): number | undefined {
    const { context, player } = this;
    return player && context?.state === "running" ? Math.round(context.currentTime * context.sampleRate) : undefined;
  }

  play(): void {
    const piece = this.page.takeSound();
    if (!piece) return;
    this.player?.(piece.start, piece.samples);
    piece.free();
  }

  rest(): void {
    this.context?.suspend().catch(() => undefined);
  }

  wake(): void {
    if (this.context?.state !== "running") this.context?.resume().catch(() => undefined);
  }

  private start(): void {
    if (this.context || navigator.userActivation?.hasBeenActive === false) {
      this.wake();
      return;
    }
    // Otherwise an iPhone's silent switch mutes the page. Only Safari has this.
    const { audioSession } = navigator as { audioSession?: { type: string } };
    if (audioSession) audioSession.type = "playback";
    const context = new AudioContext({ latencyHint: "interactive" });
    this.context = context;
    void viaWorklet(context, this.worklet)
      .catch(() => viaBuffers(context))
      .then((player) => {
        this.page.startSound(context.sampleRate, context.baseLatency);
        this.player = player;
      });
  }
}

async function viaWorklet(context: AudioContext, address: string): Promise<Player> {
  await context.audioWorklet.addModule(address);
  const node = new AudioWorkletNode(context, "spectris", { numberOfInputs: 0, outputChannelCount: [2] });
  node.connect(context.destination);
  return (start, samples) => node.port.postMessage({ start, samples }, [samples.buffer]);
}

/** A page that comes over plain HTTP, as to a phone on a home network, may not have a worklet. */
function viaBuffers(context: AudioContext): Player {
  return (start, samples) => {
    const buffer = context.createBuffer(2, samples.length / 2, context.sampleRate);
    for (const side of [0, 1]) {
      buffer.getChannelData(side).set(samples.filter((_, index) => index % 2 === side));
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(start / context.sampleRate);
  };
}
