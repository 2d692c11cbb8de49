//! The mistakes in a listing, each with its position and the text around it.

use std::fmt;

/// The most characters that an excerpt has on each side of a mistake.
const EXCERPT_CHARACTERS: usize = 120;

/// A position in a listing's file. Lines and columns are counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TextPosition {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    pub position: TextPosition,
    pub message: String,
    /// The line of the file, split into the text before the mistake and the text from there on.
    pub excerpt: [String; 2],
    pub fix: Option<Fix>,
}

/// An edit that would probably mend a mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What the edit does, as in "join it to the line above".
    pub title: String,
    /// Where the text to be replaced starts and ends.
    pub span: [TextPosition; 2],
    pub text: String,
}

impl Mistake {
    pub fn new(position: TextPosition, message: String, line: &str) -> Self {
        let before = position.column as usize - 1;
        let skipped = before.saturating_sub(EXCERPT_CHARACTERS);
        let mut shown = line
            .chars()
            .skip(skipped)
            .map(|character| if character == '\t' { ' ' } else { character });
        let mut excerpt: [String; 2] = [before - skipped, EXCERPT_CHARACTERS]
            .map(|count| shown.by_ref().take(count).collect());
        if skipped > 0 {
            excerpt[0].insert_str(0, "...");
        }
        if shown.next().is_some() {
            excerpt[1].push_str("...");
        }
        Self { position, message, excerpt, fix: None }
    }
}

/// The mistakes in a listing: the first on each line that has any, in line order. The list is never
/// empty, and `Display` shows only its first entry.
#[derive(Debug)]
pub struct Mistakes(pub Vec<Mistake>);

impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.position.line, self.position.column, self.message)
    }
}

impl fmt::Display for Mistakes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.first().map_or(Ok(()), |first| first.fmt(formatter))
    }
}

impl std::error::Error for Mistakes {}
