//! Undoes what web pages and word processors do to a listing: curly quotes, long dashes, odd
//! spaces, ligatures, and characters that cannot be seen.

use std::ops::RangeInclusive;

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use super::charset;
use crate::text::unicode::{NormalForm, normalised};

/// Unicode's variation selectors: invisible characters that choose how the preceding character is
/// drawn, for example as an emoji.
const VARIATION_SELECTORS: RangeInclusive<char> = '\u{FE00}'..='\u{FE0F}';

/// Whether a character has no width, like a zero-width space or a soft hyphen.
pub fn is_invisible(character: char) -> bool {
    !character.is_ascii()
        && (character.general_category() == GeneralCategory::Format
            || VARIATION_SELECTORS.contains(&character))
}

/// Replaces each character of `line` with its plain form. Also returns, for each byte of the
/// result, the column of `line` that it came from.
pub fn plain(line: &str) -> (String, Vec<u32>) {
    let mut text = String::new();
    let mut columns = Vec::new();
    for (column, character) in (1..).zip(line.chars()) {
        push_plain(character, &mut text);
        columns.resize(text.len(), column);
    }
    (text, columns)
}

fn push_plain(character: char, text: &mut String) {
    match character {
        _ if character.is_whitespace() => text.push(' '),
        _ if character.is_ascii() => text.push(character),
        _ if is_invisible(character) => {}
        // The primes are included because blogs turn a quote after a digit into one, mistaking it
        // for feet or inches.
        '“' | '”' | '„' | '‟' | '«' | '»' | '″' | '‶' => text.push('"'),
        '‘' | '’' | '‚' | '‛' | '′' | '‵' => text.push('\''),
        '−' => text.push('-'),
        _ => match character.general_category() {
            GeneralCategory::DashPunctuation => text.push('-'),
            // Superscripts and similar characters are not normalised. The plain form of x² is x2,
            // which would name another variable.
            GeneralCategory::OtherNumber
            | GeneralCategory::ModifierLetter
            | GeneralCategory::OtherLetter => text.push(character),
            _ => {
                let plain = normalised(character.encode_utf8(&mut [0; 4]), NormalForm::Nfkc);
                if plain.chars().all(|part| charset::from_unicode(part).is_some()) {
                    text.push_str(&plain);
                } else {
                    text.push(character);
                }
            }
        },
    }
}
