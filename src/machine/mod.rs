//! The hardware: CPU, memory, ULA, key matrix and tape lead. It knows nothing of what the ROM
//! does, and is plain data: pictures and sound go to `Outputs`, which the caller owns.

mod board;
mod joystick;
mod keys;
mod listening;
mod memory;
mod model;
mod picture;
mod screen;
mod snapshot;
#[cfg(test)]
mod tests;
mod video;

pub use board::Outputs;
use board::{Board, Wiring};
pub use joystick::{Joystick, Switch};
pub use keys::{Key, Keys};
pub use memory::{Memory, RAM_LENGTH, RAM_START, ROM_LENGTH, Rom};
pub use model::Model;
pub use picture::{PALETTE, Picture};
pub use screen::{COLUMNS, ROWS, SCREEN, cell_bitmap};
pub use snapshot::{BANK_LENGTH, BANKS_48K, Hardware, Snapshot, SoundChip};

use crate::cpu::{AddressSet, Cpu, LONGEST_INSTRUCTION, Registers};
use crate::tape::Deck;

/// Nothing drives the data bus during an interrupt, so its pull-ups win.
const IDLE_BUS: u8 = 0xFF;

#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    pub cpu: Cpu,
    board: Box<Board>,
}

/// Why running stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    FrameEnd,
    /// The instruction here is next. `step` gets past it.
    Address(u16),
}

impl Machine {
    pub fn new(model: Model, rom: &Rom) -> Self {
        Self { cpu: Cpu::new(&Registers::at_power_on()), board: Box::new(Board::new(model, rom)) }
    }

    /// Pulls the reset line, which reaches only the CPU, of what is now a `model`.
    pub fn reset(&mut self, model: Model) {
        self.cpu = Cpu::new(&Registers::at_power_on());
        (self.board.model, self.board.nmi_pending) = (model, false);
    }

    /// The CPU takes it as soon as its instruction ends.
    pub fn trigger_nmi(&mut self) {
        self.board.nmi_pending = true;
    }

    pub fn model(&self) -> &Model {
        &self.board.model
    }

    /// Frames completed since power-on.
    pub fn frame(&self) -> u64 {
        self.board.frame
    }

    /// Whether this frame's interrupt is over. Between frames, only a snapshot brings that about.
    pub fn is_inside_frame(&self) -> bool {
        self.board.now >= self.board.model.interrupt_length
    }

    pub fn memory(&self) -> &Memory {
        &self.board.memory
    }

    pub fn memory_mut(&mut self) -> &mut Memory {
        &mut self.board.memory
    }

    pub fn keys(&self) -> Keys {
        self.board.keys
    }

    pub fn set_keys(&mut self, keys: Keys) {
        self.board.keys = keys;
    }

    pub fn joystick_mut(&mut self) -> &mut Joystick {
        &mut self.board.joystick
    }

    /// Nothing, if no program ever has.
    pub fn frames_since_joystick_was_read(&self) -> Option<u64> {
        self.board.joystick.last_read.map(|frame| self.board.frame - frame)
    }

    pub fn deck(&self) -> &Deck {
        &self.board.deck
    }

    pub fn deck_mut(&mut self, outputs: &mut Outputs) -> &mut Deck {
        Wiring::timed(&mut self.board, outputs).catch_up_tape();
        &mut self.board.deck
    }

    /// The word `depth` words below the top of the stack.
    pub fn stack_word(&self, depth: u16) -> u16 {
        self.memory().word(self.cpu.sp().wrapping_add(2 * depth))
    }

    pub fn run(&mut self, outputs: &mut Outputs, stops: &AddressSet) -> Stop {
        let model = self.board.model;
        let first_timed = model.first_contended() - LONGEST_INSTRUCTION;
        loop {
            let now = self.board.now;
            if now >= model.frame_length() {
                Wiring::timed(&mut self.board, outputs).end_frame();
                return Stop::FrameEnd;
            }
            if self.offer_interrupt(outputs) {
                continue;
            }
            // Above and below the paper the ULA leaves memory alone, so no address is timed.
            let (cpu, board) = (&mut self.cpu, &mut *self.board);
            let has_stopped = if now < model.interrupt_length || board.nmi_pending {
                cpu.run(Wiring::timed(board, outputs), now + 1, stops)
            } else if board.deck.is_playing() {
                cpu.run(Wiring::loading(board, outputs), model.frame_length(), stops)
            } else if now < first_timed {
                cpu.run(Wiring::untimed(board, outputs), first_timed, stops)
            } else if now < model.paper_end() {
                cpu.run(Wiring::timed(board, outputs), model.paper_end(), stops)
            } else {
                outputs.video.fetch_until(&board.memory, &model, now);
                cpu.run(Wiring::untimed(board, outputs), model.frame_length(), stops)
            };
            if has_stopped {
                return Stop::Address(self.cpu.pc());
            }
        }
    }

    /// Accepts an interrupt or executes one instruction, with none of `run`'s shortcuts. Only
    /// `run` ends a frame.
    pub fn step(&mut self, outputs: &mut Outputs) {
        if !self.offer_interrupt(outputs) {
            self.cpu.step(Wiring::timed(&mut self.board, outputs));
        }
    }

    fn offer_interrupt(&mut self, outputs: &mut Outputs) -> bool {
        if self.board.nmi_pending {
            let accepted = self.cpu.nmi(&mut Wiring::timed(&mut self.board, outputs));
            self.board.nmi_pending = !accepted;
            return accepted;
        }
        let (now, model) = (self.board.now, &self.board.model);
        now < model.interrupt_length
            && (now >= model.marginal_interrupt || self.cpu.interlude().ended_with_fetch)
            && self.cpu.interrupt(&mut Wiring::timed(&mut self.board, outputs), IDLE_BUS)
    }
}
