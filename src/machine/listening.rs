//! Tells a tape loader from a loop that waits for a key. Both read the ULA's port all the time,
//! but only a loader takes another path when the EAR bit changes, so we try that on a copy.

use super::{Key, Machine, Outputs};
use crate::cpu::Registers;
use crate::tape::Deck;

/// The ROM's loader reads the port 500 to 1,100 times a frame; its keyboard scan, eight times.
const POLLING_READS: u32 = 100;
/// Enough to get from anywhere in a loader's bit loop to its next test of the EAR bit.
const TRIAL_INSTRUCTIONS: usize = 300;

impl Machine {
    /// How many times the last frame read the ULA's port, for the keys or for the tape.
    pub fn ula_reads(&self) -> u32 {
        self.board.ula_reads_last_frame
    }

    /// Whether the last frame read the ULA's port over and over.
    pub fn is_polling(&self) -> bool {
        self.ula_reads() >= POLLING_READS
    }

    pub fn is_listening_to_tape(&self) -> bool {
        // Some key loops compare the whole byte, EAR and all. So do a few loaders, but they have
        // to count as they wait.
        self.is_polling()
            && self.notices(|copy| copy.board.ear_inverted = true)
            && (self.is_counting() || !self.notices(press_all_but_break))
    }

    /// How soon the program would be waiting for a sound, if the tape fell silent and no key
    /// changed. Nothing, if that would take more than `limit` frames.
    pub fn frames_until_listening(&self, limit: u32) -> Option<u32> {
        let (mut copy, mut outputs) = (self.clone(), Outputs::default());
        copy.board.deck = Deck::playing_silence();
        (1..=limit).find(|_| {
            copy.run_frame(&mut outputs);
            copy.is_listening_to_tape()
        })
    }

    /// With no interrupt, whose keyboard scan would be mistaken for part of the loop.
    fn trial_copy(&self) -> Self {
        let mut copy = self.clone();
        copy.cpu.set_registers(&Registers { iff1: false, ..self.cpu.registers() });
        copy
    }

    fn notices(&self, change: impl FnOnce(&mut Self)) -> bool {
        let (mut plain, mut changed) = (self.trial_copy(), self.trial_copy());
        change(&mut changed);
        let mut outputs = Outputs::default();
        (0..TRIAL_INSTRUCTIONS).any(|_| {
            plain.step(&mut outputs);
            changed.step(&mut outputs);
            plain.cpu.pc() != changed.cpu.pc()
        })
    }

    fn is_counting(&self) -> bool {
        let pairs = |machine: &Self| {
            let registers = machine.cpu.registers();
            [registers.bc, registers.de, registers.hl, registers.ix, registers.iy]
        };
        let (mut copy, mut outputs, start) = (self.trial_copy(), Outputs::default(), pairs(self));
        (0..TRIAL_INSTRUCTIONS).any(|_| {
            copy.step(&mut outputs);
            pairs(&copy) != start
        })
    }
}

fn press_all_but_break(machine: &mut Machine) {
    let keys = Key::all().filter(|key| !key.shares_data_line_with(Key::SPACE));
    machine.board.keys = keys.fold(machine.board.keys, |down, key| down | key);
}
