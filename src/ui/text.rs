//! Fits text into a width, by wrapping it or by leaving out what matters least.

use crate::text::diagnostics::printable;
use crate::text::unicode::{NormalForm, normalised};

const ELLIPSIS: char = '…';

/// Measures the width of text.
pub trait Ruler: Copy {
    fn advance(self, character: char) -> f32;

    fn width(self, text: &str) -> usize {
        text.chars().map(|character| self.advance(character)).sum::<f32>().ceil() as usize
    }
}

/// Measures in a terminal's columns.
#[derive(Clone, Copy)]
pub struct Monospace;

impl Ruler for Monospace {
    fn advance(self, _: char) -> f32 {
        1.0
    }
}

/// Prepares text from a user or a file for drawing. Unprintable characters are escaped, and accents
/// are composed, since a Mac stores `í` as two characters.
pub fn tidied(text: &str) -> String {
    if text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) {
        return text.to_owned();
    }
    normalised(&printable(text), NormalForm::Nfc)
}

/// Breaks text into lines at its spaces. A word that is too long for a line is broken too.
pub fn wrapped(text: &str, font: impl Ruler, width: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let mut used = 0.0;
        let overflow = rest.char_indices().find(|&(at, character)| {
            used += font.advance(character);
            at > 0 && used > width as f32
        });
        let end = match overflow {
            None => rest.len(),
            Some((at, ' ')) => at,
            Some((at, _)) => rest[..at].rfind(' ').unwrap_or(at),
        };
        lines.push(rest[..end].trim_end());
        rest = rest[end..].trim_start();
    }
    lines
}

/// The start of a text, with an ellipsis if the rest would not fit in `width`.
pub fn truncated(text: &str, font: impl Ruler, width: usize) -> String {
    if font.width(text) <= width {
        return text.to_owned();
    }
    let mut used = font.advance(ELLIPSIS);
    let fitting = text.chars().take_while(|&character| {
        used += font.advance(character);
        used <= width as f32
    });
    format!("{}{ELLIPSIS}", String::from_iter(fitting).trim_end())
}

/// Shortens a name to `width`. It keeps the start, the end, and the places at which the name first
/// differs from each of its `neighbours` in a list.
pub fn shortened(name: &str, neighbours: &[&str], font: impl Ruler, width: usize) -> String {
    if font.width(name) <= width {
        return name.to_owned();
    }
    let characters: Vec<char> = name.chars().collect();
    let shared = |other: &&str| name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let differences: Vec<usize> = neighbours.iter().map(shared).collect();
    // A character's weighted distance from the nearest place worth keeping: the name's start, its
    // end, or a difference from a neighbour. Most is kept around the start.
    let distance = |at: usize| {
        let from_differences = differences.iter().map(|&index| 2 * index.abs_diff(at));
        from_differences.chain([at, 4 * (characters.len() - at)]).min().unwrap_or(0)
    };
    let within = |reach: usize| {
        let places: Vec<usize> = (0..characters.len()).collect();
        let runs = places.chunk_by(|&a, &b| (distance(a) < reach) == (distance(b) < reach));
        let shown = runs.map(|run| {
            if distance(run[0]) < reach || run.len() == 1 {
                run.iter().map(|&at| characters[at]).collect()
            } else {
                ELLIPSIS.to_string()
            }
        });
        shown.collect::<String>()
    };
    let reaches: Vec<usize> = (0..characters.len()).collect();
    within(reaches.partition_point(|&reach| font.width(&within(reach)) <= width).saturating_sub(1))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ui::font::Font;

    #[test]
    fn long_names_keep_the_part_that_differs() {
        let name = |part| {
            format!("Myth - History in the Making (1989)(System 3)({part})[re-release][a2].tzx")
        };
        let names = ["48K)(Side A", "48K)(Side B", "128K)(Side A"].map(name);
        let shown = shortened(&names[1], &[&names[0], &names[2]], Font::plain(12), 260);
        assert!(shown.starts_with("Myth - ") && shown.contains("48K)(Side B"), "{shown}");
    }

    #[test]
    fn a_name_is_composed_and_cannot_steer() {
        assert_eq!(tidied("Abadi\u{301}a\u{1b}"), "Abadía\\u{1b}");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn wrapping_loses_nothing_and_both_ways_fit(text in "[a-cWЖ .]{0,120}", width in 20usize..400) {
            let font = Font::plain(12);
            let lines = wrapped(&text, font, width);
            prop_assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""));
            prop_assert!(lines.iter().all(|line| font.width(line) <= width));
            prop_assert!(font.width(&shortened(&text, &["ab", "Ж"], font, width)) <= width);
        }
    }
}
