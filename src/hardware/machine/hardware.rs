//! The kinds of Spectrum that a file can name, and their ROMs. The kinds that we can run also have
//! a `Model`.

use crate::disk::System;

/// The numbers that a 48K's three banks of RAM would have in a 128K, from the bottom of memory up.
pub const BANKS_48K: [usize; 3] = [5, 2, 0];
/// The number of banks of RAM in a 128K, and in the largest machine.
pub const BANKS_128K: usize = 8;
pub const MOST_BANKS: usize = 64;
static BANK_NUMBERS: [usize; MOST_BANKS] = {
    let mut numbers = [0; _];
    let mut bank = 0;
    while bank < MOST_BANKS {
        numbers[bank] = bank;
        bank += 1;
    }
    numbers
};

/// Identifies a ROM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RomId {
    /// 48 BASIC: the only ROM of a 16K or a 48K, and the last of any other model.
    Basic,
    /// The menus and the editor of 128 BASIC, as Sinclair made them for the 128K.
    Editor128,
    /// Amstrad's revision of the 128K's editor ROM for the +2, in which most routines have moved.
    EditorPlus2,
    /// The first three ROMs of a +2A or a +3: its editor, its BASIC, and its disk system.
    Plus3Editor,
    Plus3Syntax,
    Plus3Dos,
    /// The disk system of the Beta 128 interface.
    TrDos,
    /// A game's ROM, plugged into Sinclair's Interface 2.
    Cartridge,
}

/// A kind of Spectrum, as a snapshot or a disk can name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hardware {
    Spectrum16,
    Spectrum48,
    Spectrum128,
    Plus2,
    Plus2A,
    Plus3,
    Pentagon,
    Pentagon512,
    Pentagon1024,
    Tc2048,
    /// Any other machine, by name. From its snapshots we read only the registers.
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
            Self::Pentagon512 => "Pentagon 512",
            Self::Pentagon1024 => "Pentagon 1024",
            Self::Tc2048 => "Timex TC2048",
            Self::Other(name) => name,
        }
    }

    /// The name without the word Spectrum.
    pub fn short_name(self) -> &'static str {
        self.name().trim_start_matches("Spectrum ").trim_end_matches(" Spectrum")
    }

    /// The numbers of the banks of RAM that the machine has.
    pub const fn banks(self) -> &'static [usize] {
        match self {
            Self::Other(_) => &[],
            Self::Spectrum16 => &[BANKS_48K[0]],
            Self::Spectrum48 | Self::Tc2048 => &BANKS_48K,
            Self::Pentagon512 => BANK_NUMBERS.split_at(MOST_BANKS / 2).0,
            Self::Pentagon1024 => &BANK_NUMBERS,
            _ => BANK_NUMBERS.split_at(BANKS_128K).0,
        }
    }

    /// Whether the machine has the 128K's paging latch. This says nothing about its ROMs.
    pub const fn has_paging(self) -> bool {
        self.banks().len() > BANKS_48K.len()
    }

    /// Whether the machine's ROMs have 128 BASIC, with its menus, its editor and PLAY.
    pub const fn has_128_basic(self) -> bool {
        self.has_paging()
    }

    /// Whether the machine is Amstrad's +2A or +3, in which a gate array replaces the ULA.
    pub const fn has_gate_array(self) -> bool {
        matches!(self, Self::Plus2A | Self::Plus3)
    }

    /// Whether the machine has Sinclair's own ULA, and so its faults: late timings, and snow.
    pub const fn has_sinclair_ula(self) -> bool {
        matches!(self, Self::Spectrum16 | Self::Spectrum48 | Self::Spectrum128 | Self::Plus2)
    }

    pub const fn is_pentagon(self) -> bool {
        matches!(self, Self::Pentagon | Self::Pentagon512 | Self::Pentagon1024)
    }

    /// The kind of disk that the machine's drive takes, if it has a drive.
    pub const fn disk_system(self) -> Option<System> {
        match self {
            Self::Plus3 => Some(System::Plus3),
            _ if self.is_pentagon() => Some(System::TrDos),
            _ => None,
        }
    }

    /// The simplest machine that takes this kind of disk.
    pub const fn for_disk(system: System) -> Self {
        match system {
            System::Plus3 => Self::Plus3,
            System::TrDos => Self::Pentagon,
        }
    }

    /// The T-states in each line of the television picture, and the lines in each frame.
    pub const fn raster(self) -> (u32, u32) {
        match self {
            Self::Spectrum16 | Self::Spectrum48 | Self::Tc2048 | Self::Other(_) => (224, 312),
            Self::Spectrum128 | Self::Plus2 | Self::Plus2A | Self::Plus3 => (228, 311),
            Self::Pentagon | Self::Pentagon512 | Self::Pentagon1024 => (224, 320),
        }
    }

    /// The T-states from one interrupt to the next.
    pub fn frame_length(self) -> u32 {
        self.raster().0 * self.raster().1
    }
}
