//! What a session has to say, as one queue of events. It prints nothing itself.
//!
//! The queue can have two readers: a log, such as standard error, and the app that shows things to a
//! player. An event stays until each reader that there is has had it.

use std::fmt::{self, Display};
use std::path::PathBuf;

use anyhow::Error;

use crate::text::diagnostics::briefly;

/// A line for the log.
#[derive(Debug)]
pub enum Message {
    Note(String),
    Warning(String),
    /// A line that is printed with no `spectris:` prefix, such as the address at which the debugger
    /// has stopped.
    Plain(String),
}

impl Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Note(text) => write!(formatter, "spectris: {text}"),
            Self::Warning(text) => write!(formatter, "spectris: warning: {text}"),
            Self::Plain(text) => formatter.write_str(text),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Event {
    /// A note that goes only to the log.
    Note(String),
    /// A line for the log that is printed with no `spectris:` prefix.
    Plain(String),
    /// A warning. `full` is its text for the log. `brief` is its text for a window, and names any
    /// file without its folder.
    Warning {
        full: String,
        brief: String,
        /// Whether something could not be done. An oddity in a file that opened is not a failure.
        is_failure: bool,
    },
    /// Trials have chosen a machine. The string says which machine and why, as in "a 128K, for its
    /// sound".
    MachineChosen(String),
    /// A tape has been found for a program that was waiting. The string says what was done, as in
    /// "rewound the tape for the game".
    TapeFound(String),
    /// An RZX recording has played to its end, or the user has taken over from it.
    PlaybackEnded,
    /// A disk image was opened, and the copy at this path, which has the player's earlier writes to
    /// that disk, was put in the drive instead.
    KeptDiskInserted(PathBuf),
    /// A SAVE to tape has been stored. The path is that of its copy in the user's folder, or `None`
    /// if no copy could be written.
    TapeSaved(Option<PathBuf>),
    /// A program tried to use the add-on with this name, so the add-on has been plugged in.
    PluggedIn(&'static str),
    ProgramSaved(SavedProgram),
    /// The file that `--watch` follows has been read again. Holds the error message if the file
    /// cannot be used, and `None` on success.
    WatchedFileRead(Option<String>),
}

impl Event {
    /// The event's line in the log, if it has one.
    fn message(&self) -> Option<Message> {
        Some(match self {
            Self::Note(text) | Self::TapeFound(text) => Message::Note(text.clone()),
            Self::Plain(text) => Message::Plain(text.clone()),
            Self::Warning { full, .. } => Message::Warning(full.clone()),
            Self::MachineChosen(verdict) => Message::Note(format!("chose {verdict}")),
            Self::KeptDiskInserted(copy) => Message::Note(format!(
                "using {}, which has what was saved to this disk",
                copy.display()
            )),
            Self::PluggedIn(name) => {
                Message::Note(format!("plugged in {name}, which the program asked for"))
            }
            Self::PlaybackEnded
            | Self::TapeSaved(_)
            | Self::ProgramSaved(_)
            | Self::WatchedFileRead(_) => return None,
        })
    }
}

/// A BASIC program that has been written to a tape file or a listing.
#[derive(Clone, Debug)]
pub struct SavedProgram {
    pub lines: Vec<u8>,
    pub path: PathBuf,
}

pub struct Reports {
    events: Vec<Event>,
    /// How many of `events` the log has read, or `None` if there is no log. `read_by_player` is the
    /// same count for the player.
    read_by_log: Option<usize>,
    read_by_player: Option<usize>,
}

/// The default queue is read only by a log.
impl Default for Reports {
    fn default() -> Self {
        Self::for_readers(true, false)
    }
}

impl Reports {
    pub(super) fn for_readers(has_log: bool, has_player: bool) -> Self {
        Self {
            events: Vec::new(),
            read_by_log: has_log.then_some(0),
            read_by_player: has_player.then_some(0),
        }
    }

    pub(super) fn has_player(&self) -> bool {
        self.read_by_player.is_some()
    }

    pub(super) fn set_has_player(&mut self, has_player: bool) {
        self.read_by_player = has_player.then_some(self.read_by_player.unwrap_or(0));
    }

    pub fn emit(&mut self, event: Event) {
        self.events.push(event);
    }

    pub fn note(&mut self, text: impl Display) {
        self.emit(Event::Note(text.to_string()));
    }

    /// Adds a line to the log, with no `spectris:` prefix.
    pub fn print(&mut self, line: String) {
        self.emit(Event::Plain(line));
    }

    /// Warns that something could not be done.
    pub fn warn(&mut self, warning: Error) {
        self.emit(Event::Warning {
            full: format!("{warning:#}"),
            brief: briefly(warning),
            is_failure: true,
        });
    }

    /// Warns of something odd in a file that could be used all the same.
    pub fn remark(&mut self, warning: Error) {
        self.emit(Event::Warning {
            full: format!("{warning:#}"),
            brief: briefly(warning),
            is_failure: false,
        });
    }

    /// Reports an error as a warning and returns `None`, or returns the value if there is no error.
    /// This is for work that should not stop what the user is doing.
    pub fn tolerate<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.warn(error)).ok()
    }

    /// Adds the events of work that was done before there was a session.
    pub fn append(&mut self, earlier: Self) {
        self.events.extend(earlier.events);
    }

    /// Whether any event that is still in the queue is a warning.
    pub fn has_warnings(&self) -> bool {
        self.events.iter().any(|event| matches!(event, Event::Warning { .. }))
    }

    /// Returns the messages that the log has not read yet.
    pub fn take_messages(&mut self) -> Vec<Message> {
        let Some(read) = &mut self.read_by_log else { return Vec::new() };
        let first = std::mem::replace(read, self.events.len());
        let messages = self.events[first..].iter().filter_map(Event::message).collect();
        self.drop_what_is_read();
        messages
    }

    /// Returns the events that the player has yet to be shown.
    pub fn take_events(&mut self) -> Vec<Event> {
        let Some(read) = &mut self.read_by_player else { return Vec::new() };
        let first = std::mem::replace(read, self.events.len());
        let events = self.events[first..].to_vec();
        self.drop_what_is_read();
        events
    }

    fn drop_what_is_read(&mut self) {
        let readers = [&mut self.read_by_log, &mut self.read_by_player];
        let count = readers.iter().filter_map(|read| **read).min().unwrap_or(0);
        readers.into_iter().flatten().for_each(|read| *read -= count);
        self.events.drain(..count);
    }
}
