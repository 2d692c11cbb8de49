//! Reads from a file's name which game it belongs to, and which side of that game it is.
//!
//! Collections write that in many ways: `Game (1986)(Ocean)(Tape 1 of 2)(Side B).tzx`,
//! `game-side-2.tzx`, `GameDisk2.dsk` or `GAME_B.TAP`. A bare number is never taken for a side,
//! because `Game 2` is usually a sequel.

use crate::formats::{Format, has_extension};

/// The words that come before a side's number or letter, in English, Spanish, German and French.
const SIDE_WORDS: [&str; 10] =
    ["side", "tape", "cassette", "disk", "disc", "part", "cara", "lado", "seite", "face"];
const NUMBER_WORDS: [&str; 4] = ["one", "two", "three", "four"];
const LETTERS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
/// A larger number after a word such as "side" is a year or a size of memory.
const HIGHEST_NUMBER: usize = 15;

#[derive(Debug)]
pub struct SideName {
    /// The words before the first mention of a side, in lower case.
    title: Vec<String>,
    /// The side's numbers, such as 2 and 1 for "Tape 2, Side A". Sides sort by these.
    pub position: Vec<usize>,
    mark: Mark,
}

/// How a name says which side it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    /// The name has a word such as "side" or "disk".
    Word,
    /// The name ends with a single letter.
    Letter,
    /// The name does not say, so it can only be the first side.
    None,
}

impl SideName {
    pub fn of(file_name: &str) -> Self {
        let mut words = words(&without_dump_flags(without_extensions(file_name)));
        let numbered = |index: usize| {
            let number = words.get(index + 1).and_then(|word| number(word));
            number.filter(|_| SIDE_WORDS.contains(&words[index].as_str()))
        };
        let marks = Vec::from_iter((0..words.len()).filter_map(|at| Some((at, numbered(at)?))));
        let last_letter = words.last().and_then(|word| letter_number(word));
        let (title_length, position, mark) = match (marks.first(), last_letter) {
            (Some(&(first, _)), _) => (first, marks.iter().map(|it| it.1).collect(), Mark::Word),
            (None, Some(number)) if words.len() > 1 => {
                (words.len() - 1, vec![number], Mark::Letter)
            }
            _ => (words.len(), vec![1], Mark::None),
        };
        words.truncate(title_length);
        Self { title: words, position, mark }
    }

    /// Whether the two names are of different sides of one game.
    pub fn is_other_side_of(&self, other: &Self) -> bool {
        // `Plan B` is not a side of `Plan`.
        let is_marked = self.mark == other.mark || [self.mark, other.mark].contains(&Mark::Word);
        is_marked && self.title == other.title && self.position != other.position
    }
}

/// Whether the first words of `text` name a side, as "Side B" and "tape2" do.
pub fn starts_with_side(text: &str) -> bool {
    let starts_with =
        |word: &&str| text.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
    SIDE_WORDS.iter().any(starts_with)
        && matches!(&words(text)[..], [first, second, ..]
            if SIDE_WORDS.contains(&first.as_str()) && number(second).is_some())
}

/// A name without its endings, such as `.tzx.gz`.
pub fn without_extensions(mut name: &str) -> &str {
    while let Some((stem, _)) = name.rsplit_once('.')
        && (is_packed(name) || Format::of_name(name).is_some())
    {
        name = stem;
    }
    name
}

/// Whether a name is that of a zip or a gzip.
pub fn is_packed(name: &str) -> bool {
    has_extension(name, "zip") || has_extension(name, "gz")
}

/// A name without the notes in square brackets by which TOSEC tells dumps apart, such as `[a2]`.
fn without_dump_flags(name: &str) -> String {
    let mut pieces = name.split('[');
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (note, rest) = piece.split_once(']').unwrap_or(("", piece));
        let names_side = words(note).first().is_some_and(|it| SIDE_WORDS.contains(&it.as_str()));
        kept += &format!(" {} {rest}", if names_side { note } else { "" });
    }
    kept
}

/// Splits a name into words in lower case. A word ends at punctuation, between a letter and a digit,
/// and before a capital that follows a small letter. `SIDEA` is two words.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for character in name.chars() {
        if previous.is_numeric() != character.is_numeric()
            || previous.is_lowercase() && character.is_uppercase()
        {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphanumeric() { character } else { ' ' });
        previous = character;
    }
    let spaced = spaced.to_lowercase().replace("sidea", "side a").replace("sideb", "side b");
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// The number that a word such as "2", "b" or "two" stands for.
fn number(word: &str) -> Option<usize> {
    let spelled = || NUMBER_WORDS.iter().position(|it| *it == word).map(|index| index + 1);
    let digits = word.parse().ok().filter(|number| *number <= HIGHEST_NUMBER);
    digits.or_else(|| letter_number(word)).or_else(spelled)
}

fn letter_number(word: &str) -> Option<usize> {
    LETTERS.iter().position(|letter| *letter == word).map(|index| index + 1)
}

#[cfg(test)]
mod tests {
    use super::SideName;

    fn are_sides(one: &str, other: &str) -> bool {
        SideName::of(one).is_other_side_of(&SideName::of(other))
    }

    #[test]
    fn sides_are_known_however_a_collection_names_them() {
        for (first, later) in [
            ("gauntlet-side-1.tzx", "gauntlet-side-2.tzx"),
            ("Myth (1989)(System 3)(Side A)[a2].tzx", "Myth (1989)(System 3)(Side B)(Levels).zip"),
            ("Gunship - Tape 1 - Side 2.tzx", "Gunship - Tape 2 - Side 1.tzx"),
            ("Zone (Disk 2 of 10).trd", "Zone (Disk 10 of 10).trd"),
            ("RobocopSideA.TAP.gz", "ROBOCOP_SIDEB.tap"),
            ("NINJA_A.TZX", "ninja_b.tzx"),
            ("side a.tap", "side b.tap"),
            ("Dark Side.tap", "Dark Side [Side B].tap"),
            ("abadia-cara1.tap", "abadia-cara2.tap"),
        ] {
            assert!(are_sides(first, later) && are_sides(later, first), "{first}");
            assert!(SideName::of(first).position < SideName::of(later).position, "{first}");
        }
    }

    #[test]
    fn sequels_versions_and_neighbours_are_not_sides() {
        for (one, other) in [
            ("dizzy2.tap", "dizzy3.tap"),
            ("robocop-side-a.tzx", "robocop-2.tzx"),
            ("gauntlet-side-1.tzx", "gauntlet-3-side-b.tzx"),
            ("Dark Side 48K.tap", "Dark Side 128K.tap"),
            ("Elite.tzx", "Elite [a].tzx"),
            ("Elite [a].tzx", "Elite [b].tzx"),
            ("game side 1.tap", "game side A.tzx"),
            ("Plan.tap", "Plan B.tap"),
            ("a.tap", "b.tap"),
        ] {
            assert!(!are_sides(one, other), "{one} {other}");
        }
    }
}
