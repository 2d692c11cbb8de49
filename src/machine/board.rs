//! Everything on the board but the CPU and its memory.

use super::joystick::Joystick;
use super::keys::Keys;
use super::model::Model;
use crate::audio::Chip;
use crate::tape::Deck;

pub const BORDER_BITS: u8 = 0x07;

#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    pub model: Model,
    pub keys: Keys,
    pub joystick: Joystick,
    pub deck: Deck,
    pub chip: Chip,
    pub frame: u64,
    /// T-states since the frame began.
    pub now: u32,
    /// What to add to that for the T-states since power-on.
    pub clock_offset: u64,
    /// How far into the frame the deck has played, and the sound chip.
    pub tape_time: u32,
    pub chip_time: u32,
    /// The last byte written to the ULA.
    pub ula_output: u8,
    pub flash_counter: u8,
    pub ula_reads: u32,
    pub ula_reads_last_frame: u32,
    /// Only ever set on a copy of the machine, to see whether the program notices.
    pub ear_inverted: bool,
    pub nmi_pending: bool,
}

impl Board {
    pub fn new(model: Model) -> Self {
        Self {
            model,
            keys: Keys::NONE,
            joystick: Joystick::default(),
            deck: Deck::default(),
            chip: Chip::default(),
            frame: 0,
            now: 0,
            clock_offset: 0,
            tape_time: 0,
            chip_time: 0,
            ula_output: 0,
            flash_counter: 0,
            ula_reads: 0,
            ula_reads_last_frame: 0,
            ear_inverted: false,
            nmi_pending: false,
        }
    }

    pub fn clock(&self) -> u64 {
        self.clock_offset.wrapping_add(self.now.into())
    }

    /// Moves to another moment of the frame, with no time passing.
    pub fn restart_at(&mut self, time: u32) {
        self.clock_offset = self.clock().wrapping_sub(time.into());
        (self.now, self.tape_time, self.chip_time, self.ula_reads_last_frame) =
            (time, time, time, 0);
    }

    pub fn chip_now(&self) -> Chip {
        let mut chip = self.chip;
        chip.advance(self.now.saturating_sub(self.chip_time));
        chip
    }
}
