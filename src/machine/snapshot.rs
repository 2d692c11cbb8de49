//! The neutral value in which snapshot formats meet, and how a machine becomes one and back.

use super::memory::RAM_START;
use super::{Machine, Model, Outputs};
use crate::cpu::{Cpu, Interlude, Registers};
use crate::tape::Deck;

pub const BANK_LENGTH: usize = 0x4000;
pub type Bank = Box<[u8; BANK_LENGTH]>;

/// The banks that a 48K's RAM would be in a 128K, from the bottom up.
pub const BANKS_48K: [usize; 3] = [5, 2, 0];
/// The bits of the 128K's paging port that choose the top bank, and the second screen.
const TOP_BANK: u8 = 0x07;
const SECOND_SCREEN: u8 = 0x08;
const SECOND_SCREEN_BANK: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hardware {
    Spectrum16,
    Spectrum48,
    Spectrum128,
    Plus2,
    Plus2A,
    Plus3,
    Pentagon,
    /// A machine of which a snapshot keeps only the registers and this name.
    Other(&'static str),
}

impl Hardware {
    pub fn name(self) -> &'static str {
        match self {
            Self::Spectrum16 => "16K Spectrum",
            Self::Spectrum48 => "48K Spectrum",
            Self::Spectrum128 => "128K Spectrum",
            Self::Plus2 => "Spectrum +2",
            Self::Plus2A => "Spectrum +2A",
            Self::Plus3 => "Spectrum +3",
            Self::Pentagon => "Pentagon",
            Self::Other(name) => name,
        }
    }

    pub fn banks(self) -> &'static [usize] {
        match self {
            Self::Other(_) => &[],
            Self::Spectrum16 => &BANKS_48K[..1],
            Self::Spectrum48 => &BANKS_48K,
            _ => &[0, 1, 2, 3, 4, 5, 6, 7],
        }
    }

    pub fn has_paging(self) -> bool {
        self.banks().len() > BANKS_48K.len()
    }

    pub fn frame_length(self) -> u32 {
        match self {
            Self::Pentagon => 71_680,
            _ if self.has_paging() => 70_908,
            _ => Model::SPECTRUM_48K.frame_length(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoundChip {
    pub selected: u8,
    pub registers: [u8; 16],
    /// On a 48K: it is in a Fuller Box, and not at the 128K's ports.
    pub in_fuller_box: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub hardware: Hardware,
    pub registers: Registers,
    pub interlude: Interlude,
    pub nmi_pending: bool,
    pub banks: [Option<Bank>; 8],
    /// The last byte written to the ULA, with the border in its low bits.
    pub ula_output: u8,
    /// The last bytes written to the 128K's paging port, and to the +3's second one.
    pub paging: u8,
    pub plus_3_paging: u8,
    pub sound_chip: Option<SoundChip>,
    /// T-states since the interrupt.
    pub time: u32,
    /// The frame count that drives FLASH.
    pub flash_counter: u8,
    pub issue_2: bool,
    pub late_timings: bool,
    pub deck: Option<Deck>,
}

impl Snapshot {
    /// With no memory yet. Most formats do not say when in the frame they were taken. They were
    /// saved as an interrupt fell due, so we take a line before.
    pub fn new(hardware: Hardware, registers: Registers) -> Self {
        Self {
            hardware,
            registers,
            interlude: Interlude::default(),
            nmi_pending: false,
            banks: Default::default(),
            ula_output: 0,
            paging: 0,
            plus_3_paging: 0,
            sound_chip: None,
            time: hardware.frame_length() - Model::SPECTRUM_48K.line_length,
            flash_counter: 0,
            issue_2: false,
            late_timings: false,
            deck: None,
        }
    }

    pub fn border(&self) -> u8 {
        self.ula_output & super::board::BORDER_BITS
    }

    pub fn is_whole(&self) -> bool {
        self.hardware.banks().iter().all(|&number| self.banks[number].is_some())
    }

    /// The banks at 0x4000, 0x8000 and 0xC000.
    pub fn mapped_banks(&self) -> [usize; 3] {
        let top = if self.hardware.has_paging() { self.paging & TOP_BANK } else { 0 };
        [BANKS_48K[0], BANKS_48K[1], top.into()]
    }

    /// All zeros, if the snapshot lacks it.
    pub fn bank(&self, number: usize) -> &[u8; BANK_LENGTH] {
        self.banks[number].as_deref().unwrap_or(&[0; BANK_LENGTH])
    }

    /// Memory from `RAM_START` up, as the CPU sees it.
    pub fn ram(&self) -> Vec<u8> {
        self.mapped_banks().map(|number| &self.bank(number)[..]).concat()
    }

    pub fn set_ram(&mut self, ram: &[u8]) {
        for (number, bank) in self.mapped_banks().into_iter().zip(ram.as_chunks().0) {
            self.banks[number] = Some(Box::new(*bank));
        }
    }

    /// The bank that starts with the screen on show.
    pub fn screen_bank(&self) -> &[u8; BANK_LENGTH] {
        let is_second = self.hardware.has_paging() && self.paging & SECOND_SCREEN != 0;
        self.bank(if is_second { SECOND_SCREEN_BANK } else { BANKS_48K[0] })
    }
}

impl Machine {
    /// To be called between frames.
    pub fn snapshot(&self) -> Snapshot {
        let board = &self.board;
        let mut snapshot = Snapshot {
            interlude: self.cpu.interlude(),
            nmi_pending: board.nmi_pending,
            ula_output: board.ula_output,
            time: board.now,
            flash_counter: board.flash_counter,
            issue_2: board.model.issue_2,
            late_timings: board.model.has_late_timings(),
            deck: Some(board.deck.clone()).filter(|deck| deck.is_playing() || !deck.is_spent()),
            ..Snapshot::new(Hardware::Spectrum48, self.cpu.registers())
        };
        snapshot.set_ram(board.memory.bytes(RAM_START, usize::MAX));
        snapshot
    }

    /// Becomes a `model` in the snapshot's state, with the same ROM, and the same tape unless the
    /// snapshot has one. To be called between frames.
    pub fn restore(&mut self, model: Model, snapshot: &Snapshot, outputs: &mut Outputs) {
        let deck = self.deck_mut(outputs);
        match &snapshot.deck {
            Some(own) => deck.clone_from(own),
            None => deck.set_motor(false),
        }
        self.cpu = Cpu::resuming(&snapshot.registers, snapshot.interlude);
        let board = &mut self.board;
        board.model = Model { issue_2: model.issue_2 || snapshot.issue_2, ..model };
        if snapshot.late_timings && !model.has_late_timings() {
            board.model = board.model.with_late_timings();
        }
        board.memory.set_bytes(RAM_START, &snapshot.ram());
        board.restart_at(snapshot.time % model.frame_length());
        (board.ula_output, board.flash_counter) = (snapshot.ula_output, snapshot.flash_counter);
        board.nmi_pending = snapshot.nmi_pending;
    }
}
