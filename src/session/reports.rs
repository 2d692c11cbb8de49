//! What a session has to say. It prints nothing itself, and keeps two queues for others to empty:
//! messages for a log, such as standard error, and events for a client to act on.

use std::fmt::{self, Display};
use std::path::PathBuf;

use anyhow::Error;

/// A line for the log.
#[derive(Debug)]
pub enum Message {
    Note(String),
    Warning(String),
    /// A line that is shown as it stands, such as the place where the debugger has stopped.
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

pub enum Event {
    Warning(Error),
    /// Trials have chosen a machine. The words say which and why, as in "a 128K, for its sound".
    MachineChosen(String),
    /// An RZX recording has played to its end, or the user has taken over from it.
    PlaybackEnded,
    /// A disk image has been opened, and its newest written copy is in the drive in its place.
    KeptDiskInserted,
    /// What was saved to tape has been kept. The path is that of its copy in the user's folder, unless
    /// no copy could be written.
    TapeSaved(Option<PathBuf>),
    /// A program has asked for this add-on, and has been given it.
    PluggedIn(&'static str),
    ProgramSaved(SavedProgram),
    /// The file that `--watch` follows has been read again. If it cannot be used, this says why.
    WatchedFileRead(Option<String>),
}

/// A BASIC program that has been written to a tape file or a listing.
pub struct SavedProgram {
    pub lines: Vec<u8>,
    pub path: PathBuf,
}

#[derive(Default)]
pub struct Reports {
    messages: Vec<Message>,
    events: Vec<Event>,
}

impl Reports {
    pub fn log(&mut self, message: Message) {
        self.messages.push(message);
    }

    pub fn note(&mut self, text: impl Display) {
        self.log(Message::Note(text.to_string()));
    }

    /// A warning is an event too, since the user of a window may have no terminal in view.
    pub fn warn(&mut self, warning: Error) {
        self.log(Message::Warning(format!("{warning:#}")));
        self.emit(Event::Warning(warning));
    }

    /// Makes a warning of a failure, for work that should not stop what the user is doing.
    pub fn tolerate<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.warn(error)).ok()
    }

    pub fn emit(&mut self, event: Event) {
        self.events.push(event);
    }

    pub fn take_messages(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.messages)
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }
}
