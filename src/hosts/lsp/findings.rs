//! A listing's mistakes and warnings, which are those of `spectris check`.

use gen_lsp_types::{
    CodeAction, CodeActionKind, Diagnostic, DiagnosticSeverity, Message, Range, TextEdit,
    WorkspaceEdit,
};

use super::document::{Document, Span};
use crate::basic::analysis::{Analysis, Line};
use crate::basic::lint::Finding;
use crate::basic::review::{Remark, review};
use crate::basic::{Item, TextPosition, listing};
use crate::formats::LISTING_LIMIT;
use crate::hosts::system::DISK;
use crate::store::files;
use crate::text::diagnostics::{capitalised, printable};
use crate::text::mistake::Fix;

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
    let diagnostic = |remark: Remark| {
        let span = match (&remark.finding, remark.position) {
            (Some(finding), position) => position
                .and_then(|position| analysis.line_at(analysis.line_index.offset_of(position)))
                .map(|line| subject(finding, line)),
            (None, position) => position.map(|position| word_from(position, analysis)),
        };
        let severity =
            if remark.is_mistake { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning };
        marked(severity, span.unwrap_or(0..0), &remark.text)
    };
    let remarks = remarks_on_parts(document).into_iter().chain(review(&analysis.text));
    remarks.take(MAX_DIAGNOSTICS).map(diagnostic).collect()
}

/// What is wrong with the screen and the code that the listing names.
fn remarks_on_parts(document: &Document) -> Vec<Remark> {
    let text = &document.analysis.text;
    let Some(path) = document.path().filter(|_| document.analysis.names_files) else {
        return Vec::new();
    };
    let Ok((mut listing, _)) = listing::read_all(text) else { return Vec::new() };
    match files::read_parts(DISK, &path, &mut listing) {
        Ok(warnings) => warnings.into_iter().map(Remark::from).collect(),
        Err(mistakes) => mistakes.0.into_iter().map(Remark::from).collect(),
    }
}

/// Offers to mend the slips of typing on the selected lines.
pub fn quick_fixes(document: &Document, selection: Range) -> Vec<CodeAction> {
    let analysis = &document.analysis;
    let fix_of = |remark: Remark| {
        if let Some(Fix { title, span, text }) = remark.fix {
            let [start, end] = span.map(|position| analysis.line_index.offset_of(position));
            return Some((title, start..end, text));
        }
        let finding = remark.finding?;
        let number = finding.meant_number()?;
        let line = analysis.line_at(analysis.line_index.offset_of(remark.position?))?;
        let span = subject(&finding, line);
        Some((format!("write {number} for {}", &analysis.text[span.clone()]), span, number))
    };
    let action = |(title, span, text): (String, Span, String)| {
        let range = document.range(&span);
        let changes = [(document.uri.clone(), vec![TextEdit::new(range, text)])].into();
        let is_selected =
            range.start.line <= selection.end.line && selection.start.line <= range.end.line;
        is_selected.then(|| CodeAction {
            title: capitalised(&title),
            kind: Some(CodeActionKind::QuickFix),
            edit: Some(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() }),
            ..CodeAction::default()
        })
    };
    let mut actions =
        Vec::from_iter(review(&analysis.text).into_iter().filter_map(fix_of).filter_map(action));
    actions.dedup_by(|one, other| one.edit == other.edit);
    actions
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
