//! Says what kind of thing each part of a listing is, so that the editor can colour it.

use std::collections::BTreeMap;

use lsp_types::{SemanticToken, SemanticTokenType, SemanticTokens, SemanticTokensLegend};

use super::document::{Document, Span};
use crate::basic::Item;
use crate::basic::analysis::{Analysis, Symbol};
use crate::basic::keywords::{AT, AT_MOST, FN, FUNCTIONS, NOT, TAB, UNEQUAL};

/// In the order of `NAMES`.
#[derive(Clone, Copy)]
enum Kind {
    Keyword,
    Function,
    Variable,
    Parameter,
    Number,
    String,
    Comment,
    Operator,
    Label,
}

const NAMES: [&str; 9] = [
    "keyword",
    "function",
    "variable",
    "parameter",
    "number",
    "string",
    "comment",
    "operator",
    "label",
];

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: NAMES.map(SemanticTokenType::new).into(),
        token_modifiers: Vec::new(),
    }
}

pub fn tokens(document: &Document) -> SemanticTokens {
    let (places, mut data, mut last) = (&document.analysis.places, Vec::new(), (0, 0));
    for (span, kind) in pieces(&document.analysis) {
        // A token cannot go over two lines, as a string with a backslash may.
        let [first, end] = [span.start, span.end].map(|offset| places.place(offset).line as usize);
        for line in &places.editor_lines()[first..=end] {
            let range = document.range(&(span.start.max(line.start)..span.end.min(line.end)));
            let (line, column) = (range.start.line, range.start.character);
            let length = range.end.character.saturating_sub(column);
            if length > 0 {
                let delta_start = if line == last.0 { column - last.1 } else { column };
                let (delta_line, token_type) = (line - last.0, kind as u32);
                data.push(SemanticToken {
                    delta_line,
                    delta_start,
                    length,
                    token_type,
                    token_modifiers_bitset: 0,
                });
                last = (line, column);
            }
        }
    }
    SemanticTokens { result_id: None, data }
}

/// The pieces in order. One that has another inside it ends where that starts.
fn pieces(analysis: &Analysis) -> Vec<(Span, Kind)> {
    let mut by_start = BTreeMap::new();
    let mut add = |span: &Span, kind| _ = by_start.insert(span.start, (span.end, kind));
    for line in analysis.places.editor_lines() {
        let is_basic = analysis.line_at(line.start).is_some_and(|it| it.range.start < line.start);
        if !is_basic && analysis.text[line.clone()].trim_start().starts_with(['#', ';']) {
            add(line, Kind::Comment);
        }
    }
    for line in &analysis.lines {
        for word in line.statements.iter().flatten() {
            kind_of(&word.item).into_iter().for_each(|kind| add(&word.range, kind));
        }
        line.remark.iter().for_each(|remark| add(remark, Kind::Comment));
    }
    for occurrence in &analysis.occurrences {
        let span = &occurrence.range;
        match occurrence.symbol {
            Symbol::Label(_) => add(
                &(analysis.text[..span.start].rfind('@').unwrap_or(span.start)..span.end),
                Kind::Label,
            ),
            Symbol::Line(_) if analysis.text[..span.start].ends_with('"') => {}
            Symbol::Line(_) => add(span, Kind::Label),
            Symbol::Function(_) => add(span, Kind::Function),
            Symbol::Parameter(..) => add(span, Kind::Parameter),
            Symbol::Variable(_) | Symbol::Array(_) => add(span, Kind::Variable),
        }
    }
    let next_starts = by_start.keys().copied().skip(1).chain([usize::MAX]);
    by_start
        .iter()
        .zip(next_starts)
        .map(|((&start, &(end, kind)), next)| (start..end.min(next), kind))
        .collect()
}

fn kind_of(item: &Item) -> Option<Kind> {
    Some(match *item {
        Item::Keyword(AT_MOST..=UNEQUAL)
        | Item::Sign(b'+' | b'-' | b'*' | b'/' | b'^' | b'=' | b'<' | b'>') => Kind::Operator,
        Item::Keyword(token)
            if FUNCTIONS.contains(&token) && ![AT, TAB, NOT, FN].contains(&token) =>
        {
            Kind::Function
        }
        Item::Keyword(_) => Kind::Keyword,
        Item::Number(_) => Kind::Number,
        Item::Text => Kind::String,
        Item::Name(_) | Item::Sign(_) => return None,
    })
}
