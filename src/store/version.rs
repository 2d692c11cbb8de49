//! A version: one saved game, resume point, written disk or saved tape, as an ordinary file.
//!
//! All that is known about a version is in its file's name, so there is no index to be damaged or
//! for two instances to disagree over. An example is
//! `20261231-135436.120_slot-2_3600s_9c1185a5c5e9fc54.szx`, which gives the date in UTC, the kind,
//! the time played and the digest of the bytes.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use chrono::{DateTime, NaiveDateTime, Utc};

use crate::emulator::GameId;
use crate::formats::Format;

const DATE_FORMAT: &str = "%Y%m%d-%H%M%S%.3f";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Quick,
    Numbered(u8),
}

impl Slot {
    const NUMBERED: u8 = 5;

    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Quick].into_iter().chain((1..=Self::NUMBERED).map(Self::Numbered))
    }
}

impl Display for Slot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Quick => formatter.write_str("Quick save"),
            Self::Numbered(number) => write!(formatter, "Slot {number}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VersionKind {
    /// A snapshot that the player saved. A slot holds the newest of its versions.
    Slot(Slot),
    /// A snapshot that the player saved in a slot, and then took back with Undo.
    Undone,
    /// A snapshot of the game as the player left it.
    Left,
    /// A snapshot of the game just before a save was loaded over it.
    BeforeLoad,
    /// A snapshot that was taken as the player left, when the machine had already been reset from
    /// the game to BASIC.
    AfterReset,
    Disk(WrittenDisk),
    /// A tape of what SAVE wrote. The string is the name of its first file.
    Tape(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WrittenDisk {
    /// Whether the disk was put in blank. Such a disk has no image file, and is stored under the
    /// game that was running.
    pub was_blank: bool,
    /// Whether the drive was still busy when this version was taken, so that a file on the disk may
    /// be half written.
    pub is_unfinished: bool,
    /// The digest of the earlier version from which play continued to produce this one.
    pub parent: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    /// The game in whose folder the version is.
    pub game: GameId,
    pub path: PathBuf,
    pub kind: VersionKind,
    pub date: SystemTime,
    /// The time played when the version was made. Both this and `digest`, the digest of the file as
    /// it was written, are `None` for a file from an earlier release.
    pub played: Option<Duration>,
    pub digest: Option<u64>,
}

impl VersionKind {
    /// Whether Resume can go to a version of this kind.
    pub fn is_resume_point(&self) -> bool {
        matches!(self, Self::Left | Self::BeforeLoad)
    }

    /// Whether this is a written copy of a disk image file, as opposed to a snapshot, a tape or a
    /// disk that was put in blank.
    pub fn is_copy_of_image(&self) -> bool {
        matches!(self, Self::Disk(disk) if !disk.was_blank)
    }

    pub fn is_unfinished(&self) -> bool {
        matches!(self, Self::Disk(disk) if disk.is_unfinished)
    }

    /// The kind's short name, as it appears in the name of a file.
    pub fn short_name(&self) -> String {
        match self {
            Self::Slot(Slot::Quick) => "quick".to_owned(),
            Self::Slot(Slot::Numbered(number)) => format!("slot-{number}"),
            Self::Undone => "undone".to_owned(),
            Self::Left => "left".to_owned(),
            Self::BeforeLoad => "before-load".to_owned(),
            Self::AfterReset => "after-reset".to_owned(),
            Self::Disk(disk) => if disk.was_blank { "blank" } else { "disk" }.to_owned(),
            Self::Tape(name) => format!("tape-{name}"),
        }
    }

    fn as_text(&self) -> String {
        let mut text = self.short_name();
        if let Self::Disk(disk) = self {
            text.extend(disk.is_unfinished.then_some("-unfinished"));
            text.extend(disk.parent.map(|parent| format!("-from-{parent:016x}")));
        }
        text
    }

    fn from_text(text: &str) -> Option<Self> {
        let words: Vec<&str> = text.split('-').collect();
        Some(match words[..] {
            ["quick"] => Self::Slot(Slot::Quick),
            ["slot", number] => Self::Slot(Slot::Numbered(number.parse().ok()?)),
            ["undone"] => Self::Undone,
            ["left"] => Self::Left,
            ["before", "load"] => Self::BeforeLoad,
            ["after", "reset"] => Self::AfterReset,
            ["tape", ref name @ ..] => Self::Tape(name.join("-")),
            [first @ ("disk" | "blank"), ref rest @ ..] => Self::Disk(WrittenDisk {
                was_blank: first == "blank",
                is_unfinished: rest.contains(&"unfinished"),
                parent: match rest {
                    [.., "from", parent] => Some(u64::from_str_radix(parent, 16).ok()?),
                    _ => None,
                },
            }),
            _ => return None,
        })
    }
}

impl Version {
    pub(super) fn file_name(
        kind: &VersionKind,
        date: SystemTime,
        played: Duration,
        digest: u64,
        extension: &str,
    ) -> String {
        let date = DateTime::<Utc>::from(date).format(DATE_FORMAT);
        format!("{date}_{}_{}s_{digest:016x}.{extension}", kind.as_text(), played.as_secs())
    }

    /// Parses a version from its file's name. Returns `None` for any file that is not a version.
    pub(super) fn at(game: GameId, path: &Path) -> Option<Self> {
        if Format::of_name(path.file_name()?.to_str()?)? == Format::Scr {
            return None;
        }
        let fields: Vec<&str> = path.file_stem()?.to_str()?.split('_').collect();
        let [date, kind, played, digest] = fields[..] else { return None };
        Some(Self {
            game,
            path: path.to_owned(),
            kind: VersionKind::from_text(kind)?,
            date: unix_time(NaiveDateTime::parse_from_str(date, DATE_FORMAT).ok()?)?,
            played: Some(Duration::from_secs(
                played.strip_suffix('s')?.parse::<u32>().ok()?.into(),
            )),
            digest: Some(u64::from_str_radix(digest, 16).ok()?),
        })
    }

    pub fn extension(&self) -> String {
        self.path.extension().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The file that has the screen from when a disk or a tape was written. A snapshot needs no
    /// such file, since it holds its own screen.
    pub(super) fn screen_path(&self) -> PathBuf {
        self.path.with_extension("scr")
    }
}

fn unix_time(date: NaiveDateTime) -> Option<SystemTime> {
    let milliseconds = date.and_utc().timestamp_millis().try_into().ok()?;
    SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(milliseconds))
}
