//! All that is wrong with a listing's text, for an editor to mark as the user types.

use super::lint::{self, Finding};
use super::{TextPosition, listing};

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
}

/// The mistakes in a listing or, if it has none, its warnings.
pub fn review(text: &str) -> Vec<Remark> {
    let (program, warnings) = match listing::read(text) {
        Ok(read) => read,
        Err(mistakes) => {
            let remarks = mistakes.0.into_iter().map(|mistake| Remark {
                is_mistake: true,
                position: Some(mistake.position),
                text: mistake.message,
                finding: None,
            });
            return remarks.collect();
        }
    };
    let of_text = warnings.into_iter().map(|warning| (warning, None));
    let of_program = lint::check(&program, text).map(|(warning, finding)| (warning, Some(finding)));
    let remarks = of_text.chain(of_program).map(|(warning, finding)| Remark {
        is_mistake: false,
        position: warning.position,
        text: warning.text,
        finding,
    });
    remarks.collect()
}
