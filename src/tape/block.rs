//! What a tape is made of: sounds, directions to the deck, and notes for people.

use super::MILLISECOND;
use super::data::Data;
use super::flow::Flow;
use super::wave::{Extent, Wave};

/// What the ROM leaves after a header, and TAP files are given after every block.
const USUAL_PAUSE_MS: u16 = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    Sound(Sound),
    Flow(Flow),
    Note(Note),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sound {
    /// The level of the first pulse, if it is not to follow on from the block before.
    pub start: Option<bool>,
    pub wave: Wave,
    /// One more pulse to end the last one, unless this is zero.
    pub tail: u16,
    pub pause_ms: u16,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    GroupStart(String),
    GroupEnd,
    Text(String),
    Message {
        seconds: u8,
        text: String,
    },
    /// Title, author and so on, by their numbers in the TZX format.
    Archive(Vec<(u8, String)>),
    /// TZX's type, model and verdict for each machine or add-on.
    Hardware(Vec<[u8; 3]>),
    Custom {
        name: String,
        bytes: Vec<u8>,
    },
    /// A block that is passed over, and what it was. It keeps the numbers of the others right.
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
    /// A flag, data and parity, as the ROM would save them.
    pub fn standard(bytes: Vec<u8>) -> Self {
        Self::sound(Wave::Data(Data::standard(bytes)), USUAL_PAUSE_MS)
    }

    pub fn sound(wave: Wave, pause_ms: u16) -> Self {
        Self::Sound(Sound { start: None, wave, tail: 0, pause_ms })
    }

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

    /// Whether it is a sound other than silence.
    pub fn is_signal(&self) -> bool {
        !matches!(self.wave(), None | Some(Wave::Rest(_)))
    }

    pub(super) fn extent(&self) -> Extent {
        let Self::Sound(sound) = self else { return Extent::default() };
        let after = u64::from(sound.tail) + u64::from(sound.pause_ms) * MILLISECOND;
        sound.wave.extent() + Extent::pulse(after)
    }
}
