//! A listing's mistakes and warnings, which are those of `spectris check`.

use std::collections::HashMap;

use gen_lsp_types::{Diagnostic, DiagnosticSeverity, Message};

use super::document::{Document, Span};
use crate::basic::analysis::{Analysis, Line};
use crate::basic::lint::Finding;
use crate::basic::review::{Remark, review};
use crate::basic::{Item, TextPosition};
use crate::formats::LISTING_LIMIT;
use crate::text::diagnostics::printable;

/// The most mistakes or warnings to publish. A file that is not BASIC has a mistake on every line.
const MAX_DIAGNOSTICS: usize = 1000;

pub fn diagnostics(document: &Document) -> Vec<Diagnostic> {
    let analysis = &document.analysis;
    let marked = |severity, span: Span, message: &str| Diagnostic {
        range: document.range(&span),
        severity: Some(severity),
        source: Some("spectris".to_owned()),
        message: Message::String(printable(message)),
        ..Diagnostic::default()
    };
    if document.is_too_large {
        let message =
            format!("this file is larger than a listing's limit of {} MiB", LISTING_LIMIT >> 20);
        return vec![marked(DiagnosticSeverity::Error, 0..0, &message)];
    }
    let lines: HashMap<u16, &Line> =
        analysis.lines.iter().map(|line| (line.number, line)).collect();
    let diagnostic = |remark: Remark| {
        let span = match (&remark.finding, remark.position) {
            (Some(finding), _) => lines.get(&finding.line).map(|line| subject(finding, line)),
            (None, position) => position.map(|position| word_from(position, analysis)),
        };
        let severity =
            if remark.is_mistake { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning };
        marked(severity, span.unwrap_or(0..0), &remark.text)
    };
    review(&analysis.text).into_iter().take(MAX_DIAGNOSTICS).map(diagnostic).collect()
}

/// The span of the word, or else the single character, that starts at `position`. The span is empty
/// at the end of a line.
fn word_from(position: TextPosition, analysis: &Analysis) -> Span {
    let start = analysis.line_index.offset_of(position);
    let rest = &analysis.text[start..];
    let word = rest.find(|it: char| !it.is_ascii_alphanumeric()).unwrap_or(rest.len());
    let character = rest.chars().next().filter(|it| !it.is_control()).map_or(0, char::len_utf8);
    start..start + word.max(character)
}

/// The span to underline for a warning: the name that the warning is about, or else its whole
/// statement.
fn subject(finding: &Finding, line: &Line) -> Span {
    let mut words = line.statements.get(finding.statement - 1).into_iter().flatten();
    let named = finding.name.clone().map(Item::Name);
    let name = words.find(|word| Some(&word.item) == named.as_ref()).map(|word| word.range.clone());
    name.or(line.statement(finding.statement)).unwrap_or(line.range.clone())
}
