//! Finds the entries that match what has been typed, whatever its case and accents.

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use super::MenuEntry;
use crate::text::unicode::{NormalForm, normalised};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Whole,
    Start,
    StartOfWord,
    Anywhere,
}

/// The indices of the entries that match, the best first, and otherwise in their own order.
pub fn matches(entries: &[MenuEntry], typed: &str) -> Vec<usize> {
    if typed.is_empty() {
        return (0..entries.len()).filter(|&index| !entries[index].is_hidden).collect();
    }
    let typed = folded(typed);
    let found = entries.iter().enumerate();
    let mut found: Vec<(Match, usize)> = found
        .filter_map(|(index, entry)| Some((quality(&folded(&entry.label), &typed)?, index)))
        .collect();
    found.sort_unstable();
    found.into_iter().map(|(_, index)| index).collect()
}

fn quality(label: &str, typed: &str) -> Option<Match> {
    let mut places = label.match_indices(typed).map(|(index, _)| index);
    let starts_word = places.any(|index| !label[..index].ends_with(char::is_alphanumeric));
    match label.find(typed)? {
        0 if label.trim_end_matches(['.', '/']).len() <= typed.len() => Some(Match::Whole),
        0 => Some(Match::Start),
        // Text with a slash is a path, so it must match from the start: `g/` does not match `cfg/`.
        _ if typed.contains('/') => None,
        _ if starts_word => Some(Match::StartOfWord),
        _ => Some(Match::Anywhere),
    }
}

fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let is_accent =
        |it: char| !it.is_ascii() && it.general_category_group() == GeneralCategoryGroup::Mark;
    let parts = normalised(text, NormalForm::Nfd);
    parts.chars().filter(|&it| !is_accent(it)).flat_map(char::to_lowercase).collect()
}
