//! Renaming and renumbering.

use anyhow::{Context, Result};
use gen_lsp_types::{
    CodeAction, CodeActionKind, Command, MessageType, Range, ShowMessageParams, TextEdit,
    WorkspaceEdit,
};
use serde::Deserialize;
use serde_json::json;

use super::document::{Cursor, Document};
use super::rpc::notify;
use crate::basic::LAST_LINE;
use crate::basic::analysis::edits::{self, Renumbering};

pub const RENUMBER: &str = "spectris.renumber";
const NO_NAME: &str = "only a variable, a function, a label or a line can be renamed";
/// The most line numbers that the warning about computed jumps lists.
const MAX_NAMED: usize = 20;

/// The argument of the `RENUMBER` command, apart from its `uri`. Lines `from` to `to` get new
/// numbers that start at `first` and go up by `step`.
#[derive(Deserialize)]
pub struct RenumberArgument {
    from: Option<u16>,
    to: Option<u16>,
    first: Option<u16>,
    step: Option<u16>,
}

pub fn prepare_rename(cursor: Cursor) -> Result<Range> {
    Ok(cursor.document.range(&cursor.occurrence().context(NO_NAME)?.range))
}

pub fn rename(cursor: Cursor, name: &str) -> Result<WorkspaceEdit> {
    let symbol = &cursor.occurrence().context(NO_NAME)?.symbol;
    as_edit(edits::rename(&cursor.document.analysis, symbol, name)?, cursor.document)
}

/// Offers to renumber the program, and any lines that are selected.
pub fn actions(document: &Document, selection: Range) -> Vec<CodeAction> {
    let action = |title: String, [from, to]: [u16; 2]| {
        let argument = json!({ "uri": document.uri, "from": from, "to": to });
        let command = Some(Command {
            title: title.clone(),
            tooltip: None,
            command: RENUMBER.to_owned(),
            arguments: Some(vec![argument]),
        });
        CodeAction {
            title,
            kind: Some(CodeActionKind::RefactorRewrite),
            command,
            ..CodeAction::default()
        }
    };
    let span = document.span(selection);
    let lines = &document.analysis.lines;
    let selected =
        lines.iter().filter(|line| line.range.start < span.end && span.start < line.range.end);
    let numbers = selected.map(|line| line.number);
    let part = numbers.clone().min().zip(numbers.max()).filter(|(from, to)| from < to);
    let part = part.map(|(from, to)| action(format!("Renumber lines {from} to {to}"), [from, to]));
    let whole =
        (!lines.is_empty()).then(|| action("Renumber the program".to_owned(), [0, LAST_LINE]));
    part.into_iter().chain(whole).collect()
}

pub fn renumber(
    document: &Document,
    RenumberArgument { from, to, first, step }: RenumberArgument,
) -> Result<WorkspaceEdit> {
    let part = from.unwrap_or(0)..=to.unwrap_or(LAST_LINE);
    as_edit(edits::renumber(&document.analysis, part, first, step)?, document)
}

/// Turns a renaming or a renumbering into the protocol's edit. It also warns the user of any
/// computed jumps, which could not be updated.
fn as_edit(
    Renumbering { edits, computed }: Renumbering,
    document: &Document,
) -> Result<WorkspaceEdit> {
    if !computed.is_empty() && !edits.is_empty() {
        let named = Vec::from_iter(computed.iter().take(MAX_NAMED).map(u16::to_string)).join(", ");
        let lines = if computed.len() == 1 { "line" } else { "lines" };
        let more = if computed.len() > MAX_NAMED { " and more" } else { "" };
        let message = format!("A computed jump cannot be renumbered. Check {lines} {named}{more}.");
        notify("window/showMessage", ShowMessageParams { kind: MessageType::Warning, message })?;
    }
    let edits = edits.into_iter().map(|(span, new)| TextEdit::new(document.range(&span), new));
    let changes = [(document.uri.clone(), edits.collect())].into();
    Ok(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() })
}
