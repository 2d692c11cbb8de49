//! What a file can hold.

use super::{Cheat, Code, Format, Music, Rzx, Screen};
use crate::basic::{Listing, Program};
use crate::hardware::disk::{Disk, System};
use crate::hardware::machine::{Rom, Snapshot};
use crate::hardware::tape::Tape;

/// The contents of a file, in a form that does not depend on its format.
#[derive(Debug, PartialEq)]
pub enum Media {
    Tape(Tape),
    Disk(Disk),
    Cartridge(Box<Rom>),
    Music(Music),
    Snapshot(Box<Snapshot>),
    Recording(Rzx),
    Program(Program),
    /// A listing that has several programs, or names files that have yet to be read.
    Listing(Listing),
    Screen(Screen),
    Cheats(Vec<Cheat>),
    Code(Code),
}

impl From<Listing> for Media {
    fn from(mut listing: Listing) -> Self {
        if listing.programs.len() == 1 && listing.named_files.is_empty() {
            Self::Program(listing.programs.swap_remove(0))
        } else {
            Self::Listing(listing)
        }
    }
}

impl Media {
    /// Whether the media is for a Pentagon, and so may call the TR-DOS ROM.
    pub fn may_use_tr_dos(&self) -> bool {
        match self {
            Self::Snapshot(snapshot) => snapshot.hardware.is_pentagon(),
            Self::Recording(rzx) => rzx.machines.iter().any(|hardware| hardware.is_pentagon()),
            _ => self.needs_tr_dos(),
        }
    }

    /// Whether the media cannot even start without the TR-DOS ROM.
    pub fn needs_tr_dos(&self) -> bool {
        match self {
            Self::Disk(disk) => disk.system == System::TrDos,
            Self::Snapshot(snapshot) => snapshot.needs_tr_dos(),
            _ => false,
        }
    }
}

/// A file that has been read.
#[derive(Debug)]
pub struct Opened {
    /// The file's name inside a zip, if it came from one.
    pub member: Option<String>,
    pub format: Format,
    /// The digest of the file's bytes, once any zip has been unpacked.
    pub digest: u64,
    pub media: Media,
}
