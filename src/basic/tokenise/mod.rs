//! One line of a listing to the bytes that the ROM's editor would store. It follows the ROM's own
//! syntax check, and so knows at each word whether a keyword or a name is wanted.

mod expression;
mod literal;
mod scanner;
mod statement;
mod unchecked;
mod words;

pub use literal::hidden_for;
use scanner::Scanner;
pub use words::Names;

use super::notation::{Atom, Mark};

pub struct Tokenised {
    /// With the ENTER at the end.
    pub bytes: Vec<u8>,
    /// Where the five bytes of each DEF FN parameter are. They hold nothing of use.
    pub slots: Vec<usize>,
    /// A character in a REM that became `?`, and its atom.
    pub lost_character: Option<(usize, char)>,
}

pub struct Fault {
    /// One past the last, for the end of the line.
    pub atom: usize,
    pub message: String,
}

pub fn tokenise(atoms: &[Atom], names: &Names) -> Result<Tokenised, Fault> {
    let mut scanner = Scanner::new(atoms, names);
    if scanner.skip_mark(Mark::Unchecked) {
        scanner.unchecked_line()?
    } else {
        scanner.line()?
    }
    Ok(scanner.finish())
}

pub fn starts_with_statement(atoms: &[Atom]) -> bool {
    let names = Names::default();
    let mut scanner = Scanner::new(atoms, &names);
    scanner.skip_mark(Mark::Unchecked) || scanner.statement_keyword().is_some()
}
