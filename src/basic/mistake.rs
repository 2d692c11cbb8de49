//! What is wrong with a listing, and where.

use std::fmt;

/// Characters of a long line that are shown on each side of a mistake.
const CONTEXT: usize = 120;

/// A line and a column of the file, each counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    pub place: Place,
    pub message: String,
    /// The line of the file, with the text before the mistake and the text from there on.
    pub excerpt: [String; 2],
}

impl Mistake {
    pub(super) fn new(place: Place, message: String, line: &str) -> Self {
        let before = place.column as usize - 1;
        let skipped = before.saturating_sub(CONTEXT);
        let mut shown = line
            .chars()
            .skip(skipped)
            .map(|character| if character == '\t' { ' ' } else { character });
        let mut excerpt: [String; 2] =
            [before - skipped, CONTEXT].map(|count| shown.by_ref().take(count).collect());
        if skipped > 0 {
            excerpt[0].insert_str(0, "...");
        }
        if shown.next().is_some() {
            excerpt[1].push_str("...");
        }
        Self { place, message, excerpt }
    }
}

/// One for each line that has any, in order. Never empty.
#[derive(Debug)]
pub struct Mistakes(pub Vec<Mistake>);

impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.place.line, self.place.column, self.message)
    }
}

impl fmt::Display for Mistakes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.first().map_or(Ok(()), |first| first.fmt(formatter))
    }
}

impl std::error::Error for Mistakes {}
