//! All that is wrong with a listing's text, for an editor to mark as the user types.

use super::lint::{self, Finding};
use super::{TextPosition, Warning, listing};
use crate::text::mistake::{Fix, Mistake};

/// One diagnostic about a listing: either a mistake, which stops the listing from being read, or a
/// warning.
pub struct Remark {
    pub is_mistake: bool,
    /// The position in the text that the remark is about, or `None` if it is about the whole
    /// listing.
    pub position: Option<TextPosition>,
    pub text: String,
    /// The statement and the name that a warning is about, if the warning came from `lint`.
    pub finding: Option<Finding>,
    pub fix: Option<Fix>,
}

impl From<Mistake> for Remark {
    fn from(Mistake { position, message, fix, .. }: Mistake) -> Self {
        Self { is_mistake: true, position: Some(position), text: message, finding: None, fix }
    }
}

impl From<Warning> for Remark {
    fn from(Warning { position, text }: Warning) -> Self {
        Self { is_mistake: false, position, text, finding: None, fix: None }
    }
}

/// The mistakes in a listing or, if it has none, its warnings.
pub fn review(text: &str) -> Vec<Remark> {
    let (listing, warnings) = match listing::read_all(text) {
        Ok(read) => read,
        Err(mistakes) => return mistakes.0.into_iter().map(Remark::from).collect(),
    };
    let of_program = lint::check(&listing.programs, text).into_iter();
    let of_program = of_program.map(|(warning, it)| Remark { finding: Some(it), ..warning.into() });
    warnings.into_iter().map(Remark::from).chain(of_program).collect()
}
