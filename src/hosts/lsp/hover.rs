//! Explains the keyword, the name or the graphic under the pointer.

use gen_lsp_types::{Contents, Hover, MarkupContent, MarkupKind};

use super::document::Cursor;
use super::graphics;
use crate::basic::Item;
use crate::basic::analysis::Symbol;
use crate::basic::keywords::{self, STATEMENTS_128};
use crate::firmware::editor::Mode;
use crate::firmware::key_codes;
use crate::hardware::machine::{Key, Keys};

/// A row for each keyword: its name, how it is written, and what it does.
const TABLE: &str = include_str!("keywords.txt");

pub struct Keyword {
    pub token: u8,
    pub name: &'static str,
    pub form: &'static str,
    pub meaning: &'static str,
}

pub fn keywords() -> impl Iterator<Item = Keyword> {
    TABLE.lines().filter_map(|row| {
        let mut cells = row.split(" | ");
        let name = cells.next()?;
        let form = cells.next()?;
        let meaning = cells.next()?;
        let (token, _) = keywords::all().chain(STATEMENTS_128).find(|(_, own)| *own == name)?;
        Some(Keyword { token, name, form, meaning })
    })
}

pub fn hover(cursor: Cursor) -> Option<Hover> {
    let document = cursor.document;
    let analysis = &document.analysis;
    let word = analysis.word_at(cursor.offset);
    let shape = graphics::shape_at(analysis, cursor.offset);
    let (span, value) = if let Some((span, shape)) = &shape {
        (span, shape.clone())
    } else if let Some(word) = word
        && let Item::Keyword(token) = word.item
    {
        let Keyword { form, meaning, .. } = keywords().find(|it| it.token == token)?;
        (&word.range, format!("```\n{form}\n```\n{meaning}\n\n{}", keys(token)))
    } else {
        let occurrence = cursor.occurrence()?;
        let line = match occurrence.symbol {
            Symbol::Line(_) if occurrence.is_definition => return None,
            Symbol::Line(number) => analysis.line_from(number)?,
            ref name => analysis.line_at(analysis.definition_of(name)?.range.start)?,
        };
        // Markdown's indented code block is used because no character in the line can close it.
        (&occurrence.range, format!("    {} {}", line.number, document.excerpt(line)))
    };
    let contents = Contents::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value });
    Some(Hover { contents, range: Some(document.range(span)) })
}

/// Markdown that says which keys type the keyword `token` on a 48K's keyboard, according to the
/// ROM's key tables.
fn keys(token: u8) -> String {
    if let Some(letter) = (b'A'..=b'Z').find(|&letter| keywords::on_key(letter) == token) {
        return format!("1982 keys: **{}**, at the start of a statement", char::from(letter));
    }
    let symbol = Keys::from(Key::SYMBOL_SHIFT);
    let extended = "**CAPS SHIFT + SYMBOL SHIFT**, then ";
    let ways = [
        (Mode::Letters, "", symbol, "SYMBOL SHIFT + "),
        (Mode::Extended, extended, Keys::NONE, ""),
        (Mode::Extended, extended, symbol, "SYMBOL SHIFT + "),
    ];
    let found = ways.into_iter().find_map(|(mode, first, shift, held)| {
        let key = Key::all().find(|&key| key_codes::decode(shift | key, mode) == Some(token))?;
        Some(format!(
            "1982 keys: {first}**{held}{}**",
            char::from(key.legend().to_ascii_uppercase())
        ))
    });
    found.unwrap_or_else(|| "This keyword has no key. On a 128K, spell it out.".to_owned())
}
