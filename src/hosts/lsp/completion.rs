//! What could be typed at the cursor: keywords, names, labels and line numbers.

use std::collections::HashSet;

use gen_lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTextEdit, Documentation, TextEdit,
};

use super::document::Cursor;
use super::hover;
use crate::basic::Item;
use crate::basic::analysis::{Symbol, Word};
use crate::basic::keywords::{
    AT_MOST, COLOURS, DATA, DEF_FN, FN, GO_SUB, GO_TO, PLAY, RESTORE, RUN, SPECTRUM, THEN, UNEQUAL,
};

/// What the grammar allows next.
#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Statement,
    Line,
    Label,
    Function,
    Operand,
}

pub fn items(cursor: Cursor) -> Vec<CompletionItem> {
    let document = cursor.document;
    let analysis = &document.analysis;
    let before = &analysis.text[..cursor.offset];
    let start =
        before.trim_end_matches(|it: char| it.is_ascii_alphanumeric() || "$_".contains(it)).len();
    let Some(expected) = expected_at(start, cursor) else { return Vec::new() };
    let item = |label: &str, kind, detail: String| {
        // A keyword with a space, such as GO TO, may start before the current word. Find where its
        // typed part starts.
        let is_begun = |from: &usize| {
            before.get(*from..).is_some_and(|typed| {
                label.to_ascii_uppercase().starts_with(&typed.to_ascii_uppercase())
            })
        };
        let from =
            (cursor.offset.saturating_sub(label.len())..start).find(is_begun).unwrap_or(start);
        let edit = TextEdit::new(document.range(&(from..cursor.offset)), label.to_owned());
        let text_edit = Some(CompletionItemTextEdit::TextEdit(edit));
        CompletionItem {
            kind: Some(kind),
            text_edit,
            label: label.to_owned(),
            detail: Some(detail),
            ..CompletionItem::default()
        }
    };

    let keywords = hover::keywords().filter(|keyword| fits(keyword.token, expected));
    let mut items = Vec::from_iter(keywords.map(|keyword| CompletionItem {
        documentation: Some(Documentation::String(keyword.meaning.to_owned())),
        ..item(keyword.name, CompletionItemKind::Keyword, keyword.form.to_owned())
    }));
    let mut offered = HashSet::new();
    for defined in
        analysis.occurrences.iter().filter(|it| it.is_definition && it.range.start != start)
    {
        let kind = match (&defined.symbol, expected) {
            (Symbol::Line(_), Expected::Line) | (Symbol::Label(_), Expected::Label) => {
                CompletionItemKind::Reference
            }
            (Symbol::Function(_), Expected::Function) => CompletionItemKind::Function,
            (Symbol::Variable(_) | Symbol::Array(_), Expected::Operand | Expected::Line) => {
                CompletionItemKind::Variable
            }
            _ => continue,
        };
        if offered.insert(&defined.symbol) {
            let detail = analysis.line_at(defined.range.start).map(|line| document.excerpt(line));
            items.push(item(document.text(&defined.range), kind, detail.unwrap_or_default()));
        }
    }
    items
}

/// The kind of word that the grammar allows at byte offset `start`. Returns `None` inside a string,
/// a comment, or a number other than a jump's line number.
fn expected_at(start: usize, Cursor { document, offset }: Cursor) -> Option<Expected> {
    let analysis = &document.analysis;
    let row = analysis.text[..start].rsplit(['\n', '\r']).next()?.trim();
    let line = analysis
        .line_at(start - analysis.text[..start].bytes().rev().take_while(|it| *it == b' ').count());
    let line = line.filter(|line| line.range.start <= start);
    let is_remark = line.and_then(|line| line.remark.as_ref()).is_some_and(|it| it.start <= start);
    if row.ends_with('@') {
        return Some(Expected::Label);
    } else if is_remark || row.starts_with(['#', ';']) || row.matches('"').count() % 2 == 1 {
        return None;
    }
    let words = line.into_iter().flat_map(|line| line.statements.iter().flatten());
    let last: Option<&Word> = words.take_while(|word| word.range.end <= start).last();
    let expected = match last.map(|word| (&word.item, document.text(&(word.range.end..start)))) {
        None | Some((Item::Keyword(THEN), _)) => Expected::Statement,
        Some((_, gap)) if gap.contains(':') => Expected::Statement,
        Some((Item::Keyword(GO_TO | GO_SUB | RESTORE | RUN), _)) => Expected::Line,
        Some((Item::Keyword(FN), _)) => Expected::Function,
        Some(_) => Expected::Operand,
    };
    let is_number = document.text(&(start..offset)).starts_with(|it: char| it.is_ascii_digit());
    if is_number && expected != Expected::Line {
        return None;
    }
    Some(expected)
}

/// Whether the keyword `token` is allowed at a position where the grammar expects `expected`.
fn fits(token: u8, expected: Expected) -> bool {
    let is_statement = matches!(token, SPECTRUM | PLAY | DEF_FN..);
    match expected {
        Expected::Statement => is_statement,
        Expected::Operand if (AT_MOST..=UNEQUAL).contains(&token) => false,
        Expected::Operand => !is_statement || token == DATA || COLOURS.contains(&token),
        Expected::Line | Expected::Label | Expected::Function => false,
    }
}
