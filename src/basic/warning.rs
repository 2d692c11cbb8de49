//! A warning: something that the user should know about a file that could still be read.

use std::fmt;

use crate::text::mistake::TextPosition;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// The position in a listing that the warning is about, or `None` if it is about a whole file.
    pub position: Option<TextPosition>,
    pub text: String,
}

impl<Text: Into<String>> From<Text> for Warning {
    fn from(text: Text) -> Self {
        Self { position: None, text: text.into() }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(TextPosition { line, column }) = self.position {
            write!(formatter, "{line}:{column}: ")?;
        }
        formatter.write_str(&self.text)
    }
}
