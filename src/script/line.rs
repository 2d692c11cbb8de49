//! Splits text into the lines of a script, each with its location for messages.

use std::fmt;
use std::io::{self, BufRead, Read};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::parse;
use super::step::Step;
use crate::text::diagnostics::InFile;
use crate::text::unicode;

/// The most bytes in a line of a script. This is enough for a `poke` step that fills all of memory.
const LINE_LIMIT: u64 = 1 << 20;
/// The most characters of a step's text that an error message quotes.
const QUOTED_LENGTH: usize = 60;

/// A parsed step, with the text and location that identify it in error messages.
pub struct Line {
    pub step: Step,
    pub label: Label,
}

/// A step's text and its location in a script, which identify it in error messages.
pub struct Label {
    /// The script's name and the line's number, unless the step was typed or given with `-e`.
    pub location: Option<(Arc<str>, usize)>,
    pub text: String,
}

impl Label {
    /// Adds the step's location and text to an error as context. An error in writing a file gets
    /// only the location, because the step's text would name the file a second time.
    pub fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        let is_of_writing = error.downcast_ref().is_some_and(|it: &InFile| it.is_being_written);
        match &self.location {
            _ if !is_of_writing => error.context(self.to_string()),
            Some((name, number)) => error.context(format!("{name}:{number}")),
            None => error,
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some((name, number)) = &self.location {
            write!(formatter, "{name}:{number}: ")?;
        }
        let start: String = self.text.chars().take(QUOTED_LENGTH).collect();
        write!(formatter, "`{start}{}`", if start == self.text { "" } else { "..." })
    }
}

/// Parses a script as it is read, and gives `take` each step in turn.
pub fn read_lines(
    name: &Arc<str>,
    bytes: impl Read,
    mut take: impl FnMut(Result<Line>) -> Result<()>,
) -> Result<()> {
    let mut reader = unicode::reader(bytes);
    let mut number = 0;
    loop {
        let mut text = String::new();
        let length = match reader.by_ref().take(LINE_LIMIT + 1).read_line(&mut text) {
            Ok(0) => return Ok(()),
            Ok(length) => length as u64,
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                bail!("{name}:{}: this is not UTF-8 text", number + 1)
            }
            Err(error) => bail!("{name}: {error}"),
        };
        ensure!(length <= LINE_LIMIT, "{name}:{}: the line is longer than 1 MiB", number + 1);
        for line in text.trim_end_matches(['\r', '\n']).split('\r').map(str::trim) {
            number += 1;
            if !line.is_empty() && !line.starts_with('#') {
                // In a script file, drop any extra spaces before and after a step's argument.
                let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
                let line = format!("{word} {}", rest.trim_start());
                take(parse_line(line.trim_end(), Some((Arc::clone(name), number))))?;
            }
        }
    }
}

pub fn parse_line(text: &str, location: Option<(Arc<str>, usize)>) -> Result<Line> {
    let label = Label { location, text: text.to_owned() };
    let step = parse::step(text).map_err(|error| label.explain(error))?;
    Ok(Line { step, label })
}
