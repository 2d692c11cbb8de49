//! The result of reading a file, and messages that several formats share.

use crate::basic::Warning;

pub const SNAPSHOT_CUT_SHORT: &str = "the snapshot is cut short";
pub const SNAPSHOT_NOT_WHOLE: &str = "the snapshot is cut short: some of its memory is missing";

/// The warning for a file that is read although its version is later than any that we know.
pub fn newer_version(format: &str, found: u8, known: u8) -> String {
    format!("this is {format} version {found}, and is read as version {known}")
}

/// What was read from a file, and anything about it that the user should know.
#[derive(Debug)]
pub struct Parsed<T> {
    pub value: T,
    pub warnings: Vec<Warning>,
}

impl<T> Parsed<T> {
    pub fn new(value: T, warnings: impl IntoIterator<Item = impl Into<Warning>>) -> Self {
        Self { value, warnings: warnings.into_iter().map(Into::into).collect() }
    }

    pub(super) fn clean(value: T) -> Self {
        Self { value, warnings: Vec::new() }
    }

    pub(super) fn map<U>(self, change: impl FnOnce(T) -> U) -> Parsed<U> {
        Parsed { value: change(self.value), warnings: self.warnings }
    }
}
