//! Goes to where a line, a label, a function or a variable is defined, and finds its uses.

use gen_lsp_types::{DocumentHighlight, DocumentHighlightKind, Location};

use super::document::Cursor;
use crate::basic::analysis::{Occurrence, Symbol};

pub fn definition(cursor: Cursor) -> Option<Location> {
    let analysis = &cursor.document.analysis;
    let span = match &cursor.occurrence()?.symbol {
        Symbol::Line(number) => {
            analysis.line_from(*number).map(|line| line.digits.as_ref().unwrap_or(&line.range))?
        }
        name => &analysis.definition_of(name)?.range,
    };
    Some(cursor.document.location(span))
}

fn occurrences(cursor: Cursor<'_>) -> impl Iterator<Item = &Occurrence> {
    cursor
        .occurrence()
        .into_iter()
        .flat_map(|own| cursor.document.analysis.occurrences_of(&own.symbol))
}

pub fn references(cursor: Cursor, includes_definition: bool) -> Vec<Location> {
    let left_out = if includes_definition { None } else { definition(cursor) };
    let all = occurrences(cursor).map(|it| cursor.document.location(&it.range));
    all.filter(|location| Some(location) != left_out.as_ref()).collect()
}

pub fn highlights(cursor: Cursor) -> Vec<DocumentHighlight> {
    let highlight = |it: &Occurrence| DocumentHighlight {
        range: cursor.document.range(&it.range),
        kind: Some(if it.is_definition {
            DocumentHighlightKind::Write
        } else {
            DocumentHighlightKind::Read
        }),
    };
    occurrences(cursor).map(highlight).collect()
}
