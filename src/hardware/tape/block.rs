//! The blocks of a tape: sounds, instructions to the deck, and notes for people.
//!
//! These follow the TZX format, which can describe the most. Every other format is read into them.

use super::data::Data;
use super::pulse::{Extent, MILLISECOND};
use super::wave::Wave;

/// The silence that the ROM leaves after a header. Each block of a TAP file is given this pause.
pub(super) const USUAL_PAUSE_MS: u16 = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    Sound(Sound),
    Flow(Flow),
    Note(Note),
}

/// A stretch of signal, and the pause that follows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sound {
    /// Whether the first pulse is high. With `None`, the level follows on from the block before.
    pub start: Option<bool>,
    pub wave: Wave,
    /// The length in T-states of an extra pulse after the wave, which supplies the edge that ends the
    /// wave's last pulse. Zero means that there is no extra pulse.
    pub tail: u16,
    pub pause_ms: u16,
}

/// A block that tells the deck what to do next. An offset counts blocks from this one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flow {
    Stop,
    StopIf48K,
    Jump(i16),
    /// Plays the blocks up to the next `LoopEnd` this many times.
    LoopStart(u16),
    LoopEnd,
    /// Calls each of these block offsets in turn as a subroutine: plays from the offset up to the
    /// next `Return`.
    Call(Vec<i16>),
    Return,
    /// A menu of parts that the user may wind to. It has no effect on playing.
    Select(Vec<(i16, String)>),
}

/// Information about the tape, which makes no sound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    GroupStart(String),
    GroupEnd,
    Text(String),
    Message {
        seconds: u8,
        text: String,
    },
    /// The title, the author and so on. Each entry has the number that TZX gives to its kind.
    Archive(Vec<(u8, String)>),
    /// The hardware that the tape works with. Each entry has TZX's three numbers: the type of
    /// hardware, the model, and whether the tape runs on it.
    Hardware(Vec<[u8; 3]>),
    Custom {
        name: String,
        bytes: Vec<u8>,
    },
    /// A placeholder, with a name, for a block that could not be used. It is kept so that later
    /// blocks keep their numbers.
    Skipped(String),
}

const ARCHIVE_NAMES: [&str; 9] =
    ["Title", "Publisher", "Author", "Year", "Language", "Type", "Price", "Protection", "Origin"];

impl Note {
    pub const TITLE: u8 = 0x00;
    pub const COMMENT: u8 = 0xFF;

    pub fn archive_name(number: u8) -> &'static str {
        ARCHIVE_NAMES.get(usize::from(number)).unwrap_or(&"Comment")
    }

    pub fn archive_number(name: &str) -> Option<u8> {
        let mut numbers = (0..ARCHIVE_NAMES.len() as u8).chain([Self::COMMENT]);
        numbers.find(|&number| Self::archive_name(number) == name)
    }
}

impl Block {
    /// A block with the ROM's own timings. `bytes` holds the flag, the data and the parity byte.
    pub fn standard(bytes: Vec<u8>) -> Self {
        Self::sound(Wave::Data(Data::standard(bytes)), USUAL_PAUSE_MS)
    }

    pub fn sound(wave: Wave, pause_ms: u16) -> Self {
        Self::Sound(Sound { start: None, wave, tail: 0, pause_ms })
    }

    /// A block whose first pulse has the given level, with no pause after it.
    pub fn starting_at(high: bool, wave: Wave) -> Self {
        Self::Sound(Sound { start: Some(high), wave, tail: 0, pause_ms: 0 })
    }

    pub fn wave(&self) -> Option<&Wave> {
        match self {
            Self::Sound(sound) => Some(&sound.wave),
            Self::Flow(_) | Self::Note(_) => None,
        }
    }

    pub fn data(&self) -> Option<&Data> {
        match self.wave() {
            Some(Wave::Data(data)) => Some(data),
            _ => None,
        }
    }

    /// Whether the block is a sound other than silence.
    pub fn is_signal(&self) -> bool {
        !matches!(self.wave(), None | Some(Wave::Rest(_)))
    }

    pub(super) fn extent(&self) -> Extent {
        let Self::Sound(sound) = self else { return Extent::default() };
        let after = u64::from(sound.tail) + u64::from(sound.pause_ms) * MILLISECOND;
        sound.wave.extent() + Extent::pulse(after)
    }
}
