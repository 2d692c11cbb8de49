//! A long text that a panel shows, such as a game's instructions.

use std::sync::Arc;

use crate::ui::text::{self, Monospace};

/// The width in characters at which lines are broken. Most instructions were typed to fit it.
pub const COLUMNS: usize = 80;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    paragraphs: Arc<Vec<String>>,
    lines: Arc<Vec<String>>,
}

impl Document {
    pub fn new(whole: &str) -> Self {
        let paragraphs = Vec::from_iter(whole.lines().map(text::tidied));
        let lines =
            paragraphs.iter().flat_map(|it| broken(it, COLUMNS)).map(str::to_owned).collect();
        Self { lines: Arc::new(lines), paragraphs: Arc::new(paragraphs) }
    }

    /// The text with its own line ends only, for a host that breaks the lines itself.
    #[cfg_attr(not(feature = "web"), allow(dead_code))]
    pub fn text(&self) -> String {
        self.paragraphs.join("\n")
    }

    pub(super) fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// The lines from the one with index `first` on, broken again if they are wider than `columns`.
    pub(super) fn lines_from(&self, first: usize, columns: usize) -> impl Iterator<Item = &str> {
        self.lines.iter().skip(first).flat_map(move |line| broken(line, columns))
    }
}

/// A line that fits keeps its spaces, which may line up a table of keys.
fn broken(line: &str, columns: usize) -> Vec<&str> {
    if line.chars().count() <= columns {
        vec![line]
    } else {
        text::wrapped(line, Monospace, columns)
    }
}
