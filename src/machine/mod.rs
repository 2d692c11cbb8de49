//! The hardware: CPU, memory, ULA, key matrix and tape lead. It knows nothing of what the ROM
//! does, and is plain data: pictures and sound go to `Outputs`, which the caller owns.

mod board;
mod hardware;
mod joystick;
mod keys;
mod listening;
mod memory;
mod model;
mod outputs;
mod picture;
mod ports;
mod screen;
mod snapshot;
#[cfg(test)]
mod tests;
mod video;
mod watch;
mod wiring;

use board::Board;
pub use hardware::{BANKS_48K, Hardware};
pub use joystick::{Joystick, Switch};
pub use keys::{Key, Keys};
use memory::KeptMemory;
pub use memory::{BANK_LENGTH, Memory, Paging, RAM_LENGTH, RAM_START, ROM_LENGTH, Rom, Roms};
pub use model::Model;
pub use outputs::{Answers, Outputs};
pub use picture::{PALETTE, Picture};
pub use screen::{COLUMNS, ROWS, SCREEN, cell_bitmap};
pub use snapshot::{Snapshot, SoundChip};
use watch::Watched;
pub use watch::{Access, Cause, Use, Watch};
use wiring::Wiring;

use crate::audio::Chip;
use crate::cpu::{AddressSet, Bus, Cpu, LONGEST_INSTRUCTION, Registers};
use crate::tape::Deck;

/// Nothing drives the data bus during an interrupt, so its pull-ups win.
const IDLE_BUS: u8 = 0xFF;

#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    pub cpu: Cpu,
    board: Box<Board>,
    memory: Box<Memory>,
}

/// A machine that is being kept for later, in little room.
#[derive(Clone)]
pub struct KeptMachine {
    cpu: Cpu,
    board: Box<Board>,
    memory: KeptMemory,
}

impl KeptMachine {
    pub fn bring_back(&self) -> Machine {
        Machine {
            cpu: self.cpu.clone(),
            board: self.board.clone(),
            memory: self.memory.bring_back(),
        }
    }

    pub fn frame(&self) -> u64 {
        self.board.frame
    }

    pub fn clock(&self) -> u64 {
        self.board.clock()
    }
}

impl Machine {
    pub fn new(model: Model, roms: Roms) -> Self {
        let cpu = Cpu::new(&Registers::at_power_on());
        Self { cpu, board: Box::new(Board::new(model)), memory: Memory::new(model.hardware, roms) }
    }

    /// Pulls the reset line of what is now a `model`. RAM keeps what it has, if it is the same RAM.
    pub fn reset(&mut self, model: Model, roms: Roms) {
        self.cpu = Cpu::new(&Registers::at_power_on());
        if model.hardware != self.board.model.hardware {
            self.memory = Memory::new(model.hardware, roms);
        }
        if model.hardware.has_paging() {
            self.memory.set_paging(if model.usr_0 { Paging::AFTER_USR_0 } else { Paging(0) });
        }
        (self.board.model, self.board.nmi_pending, self.board.chip) =
            (model, false, Chip::default());
    }

    pub fn keep(&self, earlier: Option<&KeptMachine>) -> KeptMachine {
        let memory = self.memory.keep(earlier.map(|kept| &kept.memory));
        KeptMachine { cpu: self.cpu.clone(), board: self.board.clone(), memory }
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

    /// T-states since the frame began.
    pub fn time(&self) -> u32 {
        self.board.now
    }

    /// T-states since power-on.
    pub fn clock(&self) -> u64 {
        self.board.clock()
    }

    pub fn has_nmi_pending(&self) -> bool {
        self.board.nmi_pending
    }

    /// Whether this frame's interrupt is over.
    pub fn is_inside_frame(&self) -> bool {
        self.board.now >= self.board.model.interrupt_length
    }

    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    pub fn memory_mut(&mut self) -> &mut Memory {
        &mut self.memory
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
        self.wired(outputs).1.catch_up_tape();
        &mut self.board.deck
    }

    /// The word `depth` words below the top of the stack.
    pub fn stack_word(&self, depth: u16) -> u16 {
        self.memory().word(self.cpu.sp().wrapping_add(2 * depth))
    }

    fn wired<'a>(&'a mut self, outputs: &'a mut Outputs) -> (&'a mut Cpu, Wiring<'a>) {
        (&mut self.cpu, Wiring::new(&mut self.board, &mut self.memory, outputs))
    }

    /// Empties the outputs of the last frame.
    pub fn start_frame(&self, outputs: &mut Outputs) {
        outputs.banks_asked_for = 0;
        let (sound, model) = (&mut outputs.sound, &self.board.model);
        sound.steps.clear();
        sound.chip_writes.clear();
        (sound.length, sound.chip) =
            (model.frame_length(), model.has_sound_chip.then_some(self.board.chip));
    }

    pub fn frame_is_over(&self) -> bool {
        self.board.now >= self.board.model.frame_length()
    }

    /// Whether or not it is over: a recording's frames end on a count of opcode fetches.
    pub fn end_frame(&mut self, outputs: &mut Outputs) {
        let overrun = self.board.now.checked_sub(self.board.model.frame_length());
        let time = overrun.filter(|&time| time < 2 * LONGEST_INSTRUCTION).unwrap_or(0);
        self.wired(outputs).1.end_frame(time);
    }

    pub fn run_frame(&mut self, outputs: &mut Outputs) {
        self.start_frame(outputs);
        while !self.frame_is_over() {
            if !self.offer_interrupt(outputs) {
                self.run(outputs, AddressSet::empty(), self.board.model.frame_length());
            }
        }
        self.end_frame(outputs);
    }

    /// Executes instructions until the time `until` at the latest, and not past a moment at which
    /// an interrupt should be offered. Returns true if the next one is at one of `stops`.
    pub fn run(&mut self, outputs: &mut Outputs, stops: &AddressSet, until: u32) -> bool {
        if let Some(watch) = outputs.watch.clone() {
            let is_free = self.is_inside_frame() && !self.has_nmi_pending();
            let until = if is_free { until } else { until.min(self.time() + 1) };
            let (cpu, wiring) = self.wired(outputs);
            return cpu.run(Watched::new(wiring, &watch), until, stops);
        }
        let Self { cpu, board, memory } = self;
        let (now, model) = (board.now, &board.model);
        let first_timed = model.first_contended() - LONGEST_INSTRUCTION;
        // Above and below the paper the ULA leaves memory alone, so no address is timed.
        let (is_timed, end) = if now < model.interrupt_length || board.nmi_pending {
            (true, now + 1)
        } else if board.deck.is_playing() && !outputs.is_tapped() {
            return match memory.is_flat() {
                true => {
                    cpu.run(Wiring::<true, false, true>::new(board, memory, outputs), until, stops)
                }
                false => {
                    cpu.run(Wiring::<true, true, true>::new(board, memory, outputs), until, stops)
                }
            };
        } else if now < first_timed {
            (false, first_timed)
        } else if now < model.paper_end() {
            (true, model.paper_end())
        } else {
            outputs.video.fetch_until(memory, model, now);
            (false, until)
        };
        let until = until.min(end);
        match (is_timed, memory.is_flat()) {
            (true, true) => {
                cpu.run(Wiring::<true, false>::new(board, memory, outputs), until, stops)
            }
            (false, true) => {
                cpu.run(Wiring::<false, false>::new(board, memory, outputs), until, stops)
            }
            (true, false) => {
                cpu.run(Wiring::<true, true>::new(board, memory, outputs), until, stops)
            }
            (false, false) => {
                cpu.run(Wiring::<false, true>::new(board, memory, outputs), until, stops)
            }
        }
    }

    /// Accepts an interrupt or executes one instruction, with none of `run`'s shortcuts.
    pub fn step(&mut self, outputs: &mut Outputs) {
        if !self.offer_interrupt(outputs) {
            self.execute(outputs);
        }
    }

    pub fn execute(&mut self, outputs: &mut Outputs) {
        let watch = outputs.watch.clone();
        let (cpu, wiring) = self.wired(outputs);
        match watch {
            Some(watch) => cpu.step(Watched::new(wiring, &watch)),
            None => cpu.step(wiring),
        }
    }

    /// Returns whether one was due, and accepted.
    pub fn offer_interrupt(&mut self, outputs: &mut Outputs) -> bool {
        if self.board.nmi_pending {
            self.board.nmi_pending = !self.interrupt(outputs, true);
            return !self.board.nmi_pending;
        }
        let (now, model) = (self.board.now, &self.board.model);
        now < model.interrupt_length
            && (now >= model.marginal_interrupt || self.cpu.interlude().ended_with_fetch)
            && self.force_interrupt(outputs)
    }

    /// Offers one whatever the time.
    pub fn force_interrupt(&mut self, outputs: &mut Outputs) -> bool {
        self.interrupt(outputs, false)
    }

    fn interrupt(&mut self, outputs: &mut Outputs, is_nmi: bool) -> bool {
        fn offer(cpu: &mut Cpu, mut bus: impl Bus, is_nmi: bool) -> bool {
            if is_nmi { cpu.nmi(&mut bus) } else { cpu.interrupt(&mut bus, IDLE_BUS) }
        }
        let watch = outputs.watch.clone();
        let (cpu, wiring) = self.wired(outputs);
        match watch {
            Some(watch) => offer(cpu, Watched::new(wiring, &watch), is_nmi),
            None => offer(cpu, wiring, is_nmi),
        }
    }

    /// As far as the beam has drawn it, and the last frame's from there on.
    pub fn picture_so_far(&self, outputs: &Outputs) -> Box<Picture> {
        outputs.video.so_far(&self.memory, &self.board)
    }
}
