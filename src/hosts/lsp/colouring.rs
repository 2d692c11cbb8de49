//! Classifies each part of a listing as a semantic token, so that the editor can colour it.

use std::collections::BTreeMap;

use gen_lsp_types::{Position, SemanticToken, SemanticTokens, SemanticTokensLegend};

use super::document::{Document, Span};
use crate::basic::Item;
use crate::basic::analysis::{Analysis, Symbol};
use crate::basic::keywords::{AT, AT_MOST, FN, FUNCTIONS, NOT, TAB, UNEQUAL};

/// What a piece of a listing is coloured as. The variants are in the same order as `NAMES`.
#[derive(Clone, Copy)]
enum TokenType {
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
        token_types: NAMES.map(str::to_owned).into(),
        token_modifiers: Vec::new(),
    }
}

pub fn tokens(document: &Document) -> SemanticTokens {
    let line_index = &document.analysis.line_index;
    let mut data = Vec::new();
    // The protocol gives the position of each token relative to the one before.
    let mut previous = Position::default();
    for (span, token_type) in pieces(&document.analysis) {
        // A semantic token cannot span lines, so split a piece that does, such as a string
        // continued with a backslash.
        let [first, end] =
            [span.start, span.end].map(|offset| line_index.place(offset).line as usize);
        for line in &line_index.editor_lines()[first..=end] {
            let range = document.range(&(span.start.max(line.start)..span.end.min(line.end)));
            let Position { line, character } = range.start;
            let length = range.end.character.saturating_sub(character);
            if length > 0 {
                let delta_start =
                    if line == previous.line { character - previous.character } else { character };
                data.push(SemanticToken {
                    delta_line: line - previous.line,
                    delta_start,
                    length,
                    token_type: token_type as u32,
                    token_modifiers_bitset: 0,
                });
                previous = range.start;
            }
        }
    }
    SemanticTokens { result_id: None, data }
}

/// The pieces of text to colour, in order. A piece that contains another ends where the inner one starts.
fn pieces(analysis: &Analysis) -> Vec<(Span, TokenType)> {
    let mut by_start = BTreeMap::new();
    let mut add = |span: &Span, token_type| _ = by_start.insert(span.start, (span.end, token_type));
    for line in analysis.line_index.editor_lines() {
        let is_basic = analysis.line_at(line.start).is_some_and(|it| it.range.start < line.start);
        if !is_basic && analysis.text[line.clone()].trim_start().starts_with(['#', ';']) {
            add(line, TokenType::Comment);
        }
    }
    for line in &analysis.lines {
        for word in line.statements.iter().flatten() {
            if let Some(token_type) = token_type(&word.item) {
                add(&word.range, token_type);
            }
        }
        if let Some(remark) = &line.remark {
            add(remark, TokenType::Comment);
        }
    }
    for occurrence in &analysis.occurrences {
        let span = &occurrence.range;
        match occurrence.symbol {
            Symbol::Label(_) => add(
                &(analysis.text[..span.start].rfind('@').unwrap_or(span.start)..span.end),
                TokenType::Label,
            ),
            Symbol::Line(_) if analysis.text[..span.start].ends_with('"') => {}
            Symbol::Line(_) => add(span, TokenType::Label),
            Symbol::Function(_) => add(span, TokenType::Function),
            Symbol::Parameter(..) => add(span, TokenType::Parameter),
            Symbol::Variable(_) | Symbol::Array(_) => add(span, TokenType::Variable),
        }
    }
    let next_starts = by_start.keys().copied().skip(1).chain([usize::MAX]);
    by_start
        .iter()
        .zip(next_starts)
        .map(|((&start, &(end, token_type)), next)| (start..end.min(next), token_type))
        .collect()
}

fn token_type(item: &Item) -> Option<TokenType> {
    Some(match *item {
        Item::Keyword(AT_MOST..=UNEQUAL)
        | Item::Sign(b'+' | b'-' | b'*' | b'/' | b'^' | b'=' | b'<' | b'>') => TokenType::Operator,
        Item::Keyword(token)
            if FUNCTIONS.contains(&token) && ![AT, TAB, NOT, FN].contains(&token) =>
        {
            TokenType::Function
        }
        Item::Keyword(_) => TokenType::Keyword,
        Item::Number(_) => TokenType::Number,
        Item::Text => TokenType::String,
        Item::Name(_) | Item::Sign(_) => return None,
    })
}
