//! Finds the entries that match what has been typed, whatever its case and accents.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::Arc;

use frizbee::{Config, Matcher, Matching, Pattern};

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
        return ranked(&[&typed], Matching::Prefix, &texts, entries);
    }
    ranked(&words(&typed), Matching::Substring, &texts, entries)
}

/// The indices of the entries whose labels have the letters of each word in order, as "mnic mnr"
/// is in "Manic Miner".
pub fn loose_matches(entries: &[Arc<MenuEntry>], typed: &str) -> Vec<usize> {
    if typed.trim().len() < MIN_LOOSE_LENGTH || typed.contains('/') {
        return Vec::new();
    }
    let labels = Vec::from_iter(entries.iter().map(|entry| match entry.visibility {
        Visibility::NotInSearch => "",
        _ => &entry.label,
    }));
    ranked(&words(&folded(typed)), Matching::Fuzzy, &labels, entries)
}

fn words(typed: &str) -> Vec<&str> {
    typed.split_whitespace().take(MAX_WORDS).collect()
}

/// Among equal matches, a label that has nothing but the words comes first.
fn ranked(
    words: &[&str],
    matching: Matching,
    texts: &[impl AsRef<str>],
    entries: &[Arc<MenuEntry>],
) -> Vec<usize> {
    let patterns = Vec::from_iter(words.iter().map(|&word| Pattern::from(word)));
    let mut found =
        Matcher::from_patterns(&patterns, &Config::default().matching(matching)).match_list(texts);
    let typed_length = words.join(" ").len();
    let is_whole = |index: u32| {
        entries[index as usize].label.trim_end_matches(['.', '/']).len() <= typed_length
    };
    found.sort_by_cached_key(|it| (Reverse(it.score), !is_whole(it.index), it.index));
    found.into_iter().map(|it| it.index as usize).collect()
}
