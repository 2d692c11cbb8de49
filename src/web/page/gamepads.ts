// Passes the state of each gamepad to the emulator. A browser has no events for their buttons.

import type { Page } from "spectris";

export class Gamepads {
  private readonly connected = new Set<number>();

  constructor(private readonly page: Page) {
    addEventListener("gamepadconnected", ({ gamepad }) => this.connected.add(gamepad.index));
    addEventListener("gamepaddisconnected", ({ gamepad }) => {
      this.connected.delete(gamepad.index);
      page.gamepad(gamepad.index, new Float32Array(), new Float32Array());
    });
  }

  poll(): void {
    if (this.connected.size === 0) return;
    for (const pad of navigator.getGamepads()) {
      if (!pad) continue;
      const buttons = Float32Array.from(pad.buttons, (button) => Number(button.pressed));
      this.page.gamepad(pad.index, buttons, Float32Array.from(pad.axes));
    }
  }
}
