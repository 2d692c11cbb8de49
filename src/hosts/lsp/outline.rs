//! A listing's outline: its subroutines, the REM lines that serve as headings, and its labels,
//! functions and arrays.

use std::collections::HashSet;

use gen_lsp_types::{DocumentSymbol, SymbolKind};

use super::document::{Document, Span};
use crate::basic::Item;
use crate::basic::analysis::{Analysis, Line, Symbol};
use crate::basic::keywords::{DIM, GO_SUB, REM};

pub fn symbols(document: &Document) -> Vec<DocumentSymbol> {
    let analysis = &document.analysis;
    let symbol_at = |name: String, kind, whole: &Span, own: &Span, line: &Line| {
        #[expect(deprecated, reason = "the struct has no way to leave a field out")]
        DocumentSymbol {
            name,
            detail: Some(document.excerpt(line)),
            kind,
            tags: None,
            deprecated: None,
            range: document.range(&(whole.start.min(own.start)..whole.end.max(own.end))),
            selection_range: document.range(own),
            children: None,
        }
    };
    let called = subroutines(analysis);
    let mut symbols = Vec::new();
    let mut follows_heading = false;
    for line in &analysis.lines {
        let heading = heading(line, document);
        let is_called = called.contains(&line.number);
        if is_called || heading.is_some() && !follows_heading {
            let name = format!("{} {}", line.number, heading.unwrap_or("subroutine"));
            let kind = if is_called { SymbolKind::Function } else { SymbolKind::Namespace };
            symbols.push(symbol_at(
                name,
                kind,
                &line.range,
                line.digits.as_ref().unwrap_or(&line.range),
                line,
            ));
        }
        follows_heading = heading.is_some();
        for words in &line.statements {
            if let [first, name, ..] = &words[..]
                && first.item == Item::Keyword(DIM)
            {
                let span = &name.range;
                symbols.push(symbol_at(
                    format!("{}()", document.text(span)),
                    SymbolKind::Array,
                    span,
                    span,
                    line,
                ));
            }
        }
    }
    for defined in analysis.occurrences.iter().filter(|it| it.is_definition) {
        let span = &defined.range;
        let (prefix, kind) = match defined.symbol {
            Symbol::Label(_) => ("@", SymbolKind::Key),
            Symbol::Function(_) => ("FN ", SymbolKind::Function),
            _ => continue,
        };
        let name = format!("{prefix}{}", document.text(span));
        symbols.extend(
            analysis.line_at(span.start).map(|line| symbol_at(name, kind, span, span, line)),
        );
    }
    symbols.sort_by_key(|symbol| symbol.range.start);
    symbols
}

/// The lines that a GO SUB names by number.
fn subroutines(analysis: &Analysis) -> HashSet<u16> {
    let statements = analysis.lines.iter().flat_map(|line| &line.statements);
    let calls =
        statements.filter(|words| words.first().is_some_and(|it| it.item == Item::Keyword(GO_SUB)));
    let targets = calls.filter_map(|words| analysis.occurrence_at(words.last()?.range.start + 1));
    targets
        .filter_map(|it| if let Symbol::Line(number) = it.symbol { Some(number) } else { None })
        .collect()
}

/// If the line is only a REM, returns the remark's text without any decoration, such as stars or
/// dashes, at either end.
fn heading<'a>(line: &Line, document: &'a Document) -> Option<&'a str> {
    if line.statements.first()?.first()?.item != Item::Keyword(REM) {
        return None;
    }
    let first_row = document.text(line.remark.as_ref()?).lines().next()?;
    Some(first_row.trim_matches(|it: char| !it.is_alphanumeric())).filter(|words| !words.is_empty())
}
