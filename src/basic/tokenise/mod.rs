//! Tokenises one line of a listing, giving the bytes that the ROM's editor would store.
//!
//! Text does not say which letters are keywords: `TO` may be one, or be the start of `TOTAL`. So
//! this is a recursive-descent parser that follows the ROM's own syntax check. One pass then finds
//! the keywords, the numbers that need hidden values, and the mistakes.
//!
//! A [`Scanner`] holds the position in the line and the output so far. The grammar is functions
//! that take a scanner, and each file uses only those after it: `statement`, `plus_3`,
//! `expression`, `literal`, `words`. A function that "takes" something moves past it and stores its
//! bytes.

mod expression;
mod literal;
mod names;
mod plus_3;
mod scanner;
mod statement;
mod unchecked;
mod words;

pub use literal::hidden_for;
pub use names::Names;
use scanner::{Scanner, SyntaxError, Tokenised};

use super::notation::{Atom, AtomKind};

/// Tokenises the text after a line's number. `names` comes from `assigned_names`.
pub fn tokenise(atoms: &[Atom], names: &Names) -> Result<Tokenised, SyntaxError> {
    let mut scanner = Scanner::new(atoms, names);
    if scanner.skip_atom(AtomKind::Unchecked) {
        unchecked::unchecked_line(&mut scanner)?
    } else {
        statement::checked_line(&mut scanner)?
    }
    Ok(scanner.finish())
}

/// Tokenises as much as possible of a line that may have mistakes. After a mistake, it resumes at
/// the next statement.
pub fn tokenise_loosely(atoms: &[Atom], names: &Names) -> Tokenised {
    let mut scanner = Scanner::new(atoms, names);
    if scanner.skip_atom(AtomKind::Unchecked) {
        let _ = unchecked::unchecked_line(&mut scanner);
    } else {
        while statement::checked_line(&mut scanner).is_err() && scanner.skip_statement() {
            scanner.store_for(0, [b':']);
        }
    }
    scanner.finish()
}

/// Finds the variables that a program gives values to, by a first pass over all of its lines.
pub fn assigned_names<'a>(lines: impl Iterator<Item = &'a [Atom]>) -> Names {
    let none = Names::default();
    Names::new(lines.flat_map(|atoms| {
        let mut scanner = Scanner::new(atoms, &none);
        scanner.skip_atom(AtomKind::Unchecked);
        // No names are known in this pass, so a valid statement may fail to parse. Skip it, and
        // carry on with the next statement.
        while statement::checked_line(&mut scanner).is_err() && scanner.skip_statement() {}
        scanner.into_assigned()
    }))
}

pub fn starts_with_statement(atoms: &[Atom]) -> bool {
    let names = Names::default();
    let mut scanner = Scanner::new(atoms, &names);
    scanner.skip_atom(AtomKind::Unchecked) || statement::statement_keyword(&mut scanner).is_some()
}
