//! Formats errors and warnings for the user.
//!
//! An error is an `anyhow::Error`, and one about a file has an [`InFile`] among its contexts. A
//! terminal shows the whole path, and a window only the file's name. Mistakes in a listing take the
//! form `file:line:column: message`, which editors can follow.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Error, anyhow};

use super::mistake::{Mistake, Mistakes};

/// The most mistakes that are shown when a listing is opened. `spectris check` shows them all.
const MAX_MISTAKES_SHOWN: usize = 10;

/// The file that an error or a warning is about.
#[derive(Clone, Debug)]
pub struct InFile {
    pub path: PathBuf,
    /// The position in the file, as `line` or `line:column`, if there is one.
    pub position: Option<String>,
    pub is_being_written: bool,
}

impl InFile {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), position: None, is_being_written: false }
    }

    pub fn at(path: &Path, position: impl Display) -> Self {
        Self { position: Some(position.to_string()), ..Self::new(path) }
    }

    /// Makes an error or a warning about this file.
    pub fn says(self, text: impl Display) -> Error {
        anyhow!("{text}").context(self)
    }
}

impl Display for InFile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.path.display().fmt(formatter)?;
        self.position.iter().try_for_each(|position| write!(formatter, ":{position}"))
    }
}

/// Formats an error on one line, for a window. A file is given by its name alone, since there is no
/// room for its folder.
pub fn briefly(mut error: Error) -> String {
    if let Some(file) = error.downcast_mut::<InFile>()
        && let Some(name) = file.path.file_name()
    {
        file.path = name.into();
    }
    match error.downcast_ref::<Mistakes>().zip(error.downcast_ref::<InFile>()) {
        Some((mistakes, file)) => format!("{file}:{mistakes}"),
        None => format!("{error:#}"),
    }
}

/// The error as lines for a terminal.
pub fn lines(error: &Error) -> Vec<String> {
    let Some(mut reports) = mistakes(error) else { return vec![format!("spectris: {error:#}")] };
    let hidden = reports.split_off(reports.len().min(MAX_MISTAKES_SHOWN)).len();
    let more =
        (hidden > 0).then(|| format!("spectris: and {hidden} more, which `spectris check` lists"));
    reports.into_iter().flatten().chain(more).collect()
}

/// Three lines for each of a listing's mistakes: the message, the line of BASIC, and a caret below
/// the mistake. Returns `None` for any other kind of error.
pub fn mistakes(error: &Error) -> Option<Vec<[String; 3]>> {
    let Mistakes(mistakes) = error.downcast_ref()?;
    let file = error.downcast_ref::<InFile>()?;
    let report = |mistake: &Mistake| {
        let [before, after] = mistake.excerpt.each_ref().map(printable);
        [
            format!("{file}:{mistake}"),
            format!("{before}{after}"),
            " ".repeat(before.chars().count()) + "^",
        ]
    };
    Some(mistakes.iter().map(report).collect())
}

/// Whether the error is a broken pipe, which means only that the program reading our output has
/// exited, as `head` does.
pub fn is_closed_pipe(error: &Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// A message as a window shows it: with a capital, which a line of the log does not have.
pub fn capitalised(message: &str) -> String {
    let mut characters = message.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Makes text from a user or a file safe to print, by escaping any character that could control a
/// terminal.
pub fn printable(text: impl Display) -> String {
    let is_unsafe = |character: char| {
        let reorders = matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        character.is_control() || reorders
    };
    let mut safe = String::new();
    for character in text.to_string().chars() {
        if is_unsafe(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_text() {
        assert_eq!(printable("a\x1b[2J\n£\u{202E}"), "a\\u{1b}[2J\\n£\\u{202e}");
    }

    #[test]
    fn a_window_gets_the_files_name_whatever_its_folder_is_called() {
        let error = InFile::at(Path::new("games: old/a.bas"), 3).says("1/0");
        assert_eq!(briefly(error), "a.bas:3: 1/0");
    }
}
