//! What could be typed at the cursor: keywords, names, labels and line numbers.

use std::collections::HashSet;

use lsp_types::{CompletionItem, CompletionItemKind, CompletionTextEdit, Documentation, TextEdit};

use super::document::Cursor;
use super::hover;
use crate::basic::Item;
use crate::basic::analysis::{Symbol, Word};
use crate::basic::keywords::{
    AT_MOST, COLOURS, DATA, DEF_FN, FN, GO_SUB, GO_TO, PLAY, RESTORE, RUN, SPECTRUM, THEN, UNEQUAL,
};

/// What the grammar allows next.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Statement,
    Line,
    Label,
    Function,
    Operand,
}

pub fn items(cursor: Cursor) -> Vec<CompletionItem> {
    let (document, analysis) = (cursor.document, &cursor.document.analysis);
    let before = &analysis.text[..cursor.offset];
    let start =
        before.trim_end_matches(|it: char| it.is_ascii_alphanumeric() || "$_".contains(it)).len();
    let Some(wanted) = wanted_at(start, cursor) else { return Vec::new() };
    let item = |label: &str, kind, detail: String| {
        // A keyword such as GO TO may have been begun before the last space.
        let is_begun = |from: &usize| {
            before.get(*from..).is_some_and(|typed| {
                label.to_ascii_uppercase().starts_with(&typed.to_ascii_uppercase())
            })
        };
        let from =
            (cursor.offset.saturating_sub(label.len())..start).find(is_begun).unwrap_or(start);
        let edit = TextEdit::new(document.range(&(from..cursor.offset)), label.to_owned());
        let text_edit = Some(CompletionTextEdit::Edit(edit));
        CompletionItem {
            kind: Some(kind),
            text_edit,
            ..CompletionItem::new_simple(label.to_owned(), detail)
        }
    };

    let keywords = hover::keywords().filter(|keyword| fits(keyword.token, wanted));
    let mut items = Vec::from_iter(keywords.map(|keyword| CompletionItem {
        documentation: Some(Documentation::String(keyword.meaning.to_owned())),
        ..item(keyword.name, CompletionItemKind::KEYWORD, keyword.form.to_owned())
    }));
    let mut offered = HashSet::new();
    for defined in
        analysis.occurrences.iter().filter(|it| it.is_definition && it.range.start != start)
    {
        let kind = match (&defined.symbol, wanted) {
            (Symbol::Line(_), Wanted::Line) | (Symbol::Label(_), Wanted::Label) => {
                CompletionItemKind::REFERENCE
            }
            (Symbol::Function(_), Wanted::Function) => CompletionItemKind::FUNCTION,
            (Symbol::Variable(_) | Symbol::Array(_), Wanted::Operand | Wanted::Line) => {
                CompletionItemKind::VARIABLE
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

/// What a word that starts at `start` could be. Returns nothing in a string, a comment, or a number.
fn wanted_at(start: usize, Cursor { document, offset }: Cursor) -> Option<Wanted> {
    let analysis = &document.analysis;
    let row = analysis.text[..start].rsplit(['\n', '\r']).next()?.trim();
    let line = analysis
        .line_at(start - analysis.text[..start].bytes().rev().take_while(|it| *it == b' ').count());
    let line = line.filter(|line| line.range.start <= start);
    let is_remark = line.and_then(|line| line.remark.as_ref()).is_some_and(|it| it.start <= start);
    if row.ends_with('@') {
        return Some(Wanted::Label);
    } else if is_remark || row.starts_with(['#', ';']) || row.matches('"').count() % 2 == 1 {
        return None;
    }
    let words = line.into_iter().flat_map(|line| line.statements.iter().flatten());
    let last: Option<&Word> = words.take_while(|word| word.range.end <= start).last();
    let wanted = match last.map(|word| (&word.item, document.text(&(word.range.end..start)))) {
        None | Some((Item::Keyword(THEN), _)) => Wanted::Statement,
        Some((_, gap)) if gap.contains(':') => Wanted::Statement,
        Some((Item::Keyword(GO_TO | GO_SUB | RESTORE | RUN), _)) => Wanted::Line,
        Some((Item::Keyword(FN), _)) => Wanted::Function,
        Some(_) => Wanted::Operand,
    };
    let is_number = document.text(&(start..offset)).starts_with(|it: char| it.is_ascii_digit());
    Some(wanted).filter(|&wanted| !is_number || wanted == Wanted::Line)
}

fn fits(token: u8, wanted: Wanted) -> bool {
    let is_statement = matches!(token, SPECTRUM | PLAY | DEF_FN..);
    match wanted {
        Wanted::Statement => is_statement,
        Wanted::Operand if (AT_MOST..=UNEQUAL).contains(&token) => false,
        Wanted::Operand => !is_statement || token == DATA || COLOURS.contains(&token),
        Wanted::Line | Wanted::Label | Wanted::Function => false,
    }
}
