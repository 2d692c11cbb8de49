//! A listing's mistakes and warnings, which are those of `spectris check`.

use std::collections::HashMap;

use gen_lsp_types::{Diagnostic, DiagnosticSeverity, Message};

use super::document::{Document, Span};
use crate::basic::analysis::{Analysis, Line};
use crate::basic::lint::{self, Finding};
use crate::basic::{Item, TextPosition, listing};
use crate::formats::LISTING_LIMIT;
use crate::text::diagnostics::printable;

/// The most mistakes or warnings to publish. A file that is not BASIC has a mistake on every line.
const MOST_DIAGNOSTICS: usize = 1000;

pub fn diagnostics(document: &Document) -> Vec<Diagnostic> {
    let analysis = &document.analysis;
    let marked = |severity, span: Span, message: &str| Diagnostic {
        range: document.range(&span),
        severity: Some(severity),
        source: Some("spectris".to_owned()),
        message: Message::String(printable(message)),
        ..Diagnostic::default()
    };
    let mistake = |span, message: &str| marked(DiagnosticSeverity::Error, span, message);
    let warning = |span, message: &str| marked(DiagnosticSeverity::Warning, span, message);
    match listing::read(&analysis.text) {
        _ if document.is_too_large => {
            vec![mistake(
                0..0,
                &format!("this is larger than a listing's limit of {} MiB", LISTING_LIMIT >> 20),
            )]
        }
        Err(mistakes) => {
            let all = mistakes.0.iter().take(MOST_DIAGNOSTICS);
            all.map(|it| mistake(word_from(it.position, analysis), &it.message)).collect()
        }
        Ok((program, warnings)) => {
            let lines: HashMap<u16, &Line> =
                analysis.lines.iter().map(|it| (it.number, it)).collect();
            let of_text = warnings.iter().map(|it| {
                warning(
                    it.position.map_or(0..0, |position| word_from(position, analysis)),
                    &it.text,
                )
            });
            let of_program =
                lint::findings(&program).into_iter().take(MOST_DIAGNOSTICS).map(|it| {
                    warning(lines.get(&it.line).map_or(0..0, |line| subject(&it, line)), &it.text)
                });
            of_text.chain(of_program).collect()
        }
    }
}

/// The word or the character that starts at a position. At the end of a line there is nothing.
fn word_from(position: TextPosition, analysis: &Analysis) -> Span {
    let start = analysis.places.offset_of(position);
    let rest = &analysis.text[start..];
    let word = rest.find(|it: char| !it.is_ascii_alphanumeric()).unwrap_or(rest.len());
    let character = rest.chars().next().filter(|it| !it.is_control()).map_or(0, char::len_utf8);
    start..start + word.max(character)
}

/// The name that a warning is about, or else its statement.
fn subject(finding: &Finding, line: &Line) -> Span {
    let mut words = line.statements.get(finding.statement - 1).into_iter().flatten();
    let named = finding.name.clone().map(Item::Name);
    let name = words.find(|word| Some(&word.item) == named.as_ref()).map(|word| word.range.clone());
    name.or(line.statement(finding.statement)).unwrap_or(line.range.clone())
}
