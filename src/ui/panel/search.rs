//! Finds the entries that match what has been typed, whatever its case and accents.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::Arc;

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Matcher, Utf32Str};

use super::entry::{MenuEntry, Visibility};
use crate::text::unicode::folded;

/// The most words of a search that are used.
const MAX_WORDS: usize = 8;
/// The fewest letters that are worth matching loosely.
const MIN_LOOSE_LENGTH: usize = 3;

/// The indices of the entries that hold every word of `typed`, the best first.
pub fn matches(entries: &[Arc<MenuEntry>], typed: &str) -> Vec<usize> {
    let typed = folded(typed.trim());
    if typed.is_empty() {
        return (0..entries.len()).filter(|&index| entries[index].is_listed()).collect();
    }
    let texts = Vec::from_iter(entries.iter().map(|entry| match entry.visibility {
        Visibility::NotInSearch => Cow::Borrowed(""),
        _ if entry.keywords.is_empty() => Cow::Owned(folded(&entry.label)),
        _ => Cow::Borrowed(entry.keywords.as_str()),
    }));
    // Text with a slash is a path, so it must match from the start: `g/` does not match `cfg/`.
    if typed.contains('/') {
        return ranked(&[&typed], |text, path| text.starts_with(path), &texts, entries);
    }
    ranked(&words(&typed), |text, word| text.contains(word), &texts, entries)
}

/// The indices of the entries whose labels have the letters of each word in order, as "mnic mnr"
/// is in "Manic Miner".
pub fn loose_matches(entries: &[Arc<MenuEntry>], typed: &str) -> Vec<usize> {
    if typed.trim().len() < MIN_LOOSE_LENGTH || typed.contains('/') {
        return Vec::new();
    }
    let labels = Vec::from_iter(entries.iter().map(|entry| match entry.visibility {
        Visibility::NotInSearch => Cow::Borrowed(""),
        _ => Cow::Owned(folded(&entry.label)),
    }));
    ranked(&words(&folded(typed)), |_, _| true, &labels, entries)
}

fn words(typed: &str) -> Vec<&str> {
    typed.split_whitespace().take(MAX_WORDS).collect()
}

/// The entries for whose text `has_word` holds with every word. Among equal matches, a label that has
/// nothing but the words comes first, and then one that starts with them.
fn ranked(
    words: &[&str],
    has_word: fn(&str, &str) -> bool,
    texts: &[Cow<str>],
    entries: &[Arc<MenuEntry>],
) -> Vec<usize> {
    let pattern = Pattern::new(
        &words.join(" "),
        CaseMatching::Respect,
        Normalization::Never,
        AtomKind::Fuzzy,
    );
    let mut matcher = Matcher::default();
    let mut characters = Vec::new();
    let typed_length = words.join(" ").len();
    let mut found = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        if words.iter().all(|word| has_word(text, word))
            && let Some(score) = pattern.score(Utf32Str::new(text, &mut characters), &mut matcher)
        {
            let is_whole = entries[index].label.trim_end_matches(['.', '/']).len() <= typed_length;
            let is_at_start = words.first().is_some_and(|word| text.starts_with(word));
            found.push((Reverse(score), !is_whole, !is_at_start, index));
        }
    }
    found.sort_unstable();
    found.into_iter().map(|(.., index)| index).collect()
}
