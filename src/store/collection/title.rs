//! Works out a game's title, year and publisher, from its file's name or its tape's archive block.
//!
//! TOSEC, the usual catalogue, names a file `Hobbit, The v1.2 (1982)(Melbourne House)(Side A)[a].tzx`.
//! Other collections have `BombJack128.tzx`, `jet-set-willy-ii.tap` or `EXOLON.TAP`.

use std::path::Path;

use crate::hardware::tape::{Block, Note, Tape};
use crate::store::files;
use crate::store::sides::{starts_with_side, without_extensions};
use crate::text::unicode::folded;

/// The words at the end of a name that tell a game's versions apart.
const VERSION_WORDS: [&str; 9] =
    ["16k", "48", "48k", "128", "128k", "48k-128k", "alt", "alternate", "-"];
/// Names that say nothing, so that the file is called after its folder.
const EMPTY_NAMES: [&str; 8] = ["", "game", "main", "program", "tape", "disk", "out", "output"];
const WORDS_IN_CAPITALS: [&str; 6] = ["ii", "iii", "iv", "vi", "vii", "zx"];
const SMALL_WORDS: [&str; 8] = ["a", "and", "for", "in", "of", "on", "the", "to"];
const LONGEST_TEXT: usize = 200;

/// Where a title came from, the least trusted first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TitleSource {
    FileName,
    ArchiveBlock,
    /// A TOSEC name of a re-release, whose year and publisher are not the game's own.
    ReRelease,
    Tosec,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Title {
    pub name: String,
    /// The year and the publisher, each of which is empty if it is not known.
    pub year: String,
    pub publisher: String,
    pub source: TitleSource,
}

impl Title {
    /// A file with a name such as `tape.tap` takes its folder's title, unless that folder is hidden.
    pub fn of_path(path: &Path) -> Self {
        let own = Self::of_file_name(&files::name(path));
        let is_empty = EMPTY_NAMES.iter().any(|empty| own.name.eq_ignore_ascii_case(empty));
        let folder =
            path.parent().map(files::name).filter(|name| is_empty && !name.starts_with('.'));
        let folder = folder.map(|name| Self::of_file_name(&name));
        match folder.filter(|folder| !folder.name.is_empty()) {
            Some(folder) => folder,
            None if own.name.is_empty() => Self { name: files::name(path), ..own },
            None => own,
        }
    }

    /// The title of a file's name. A name such as `Side A.tzx` gives an empty one.
    fn of_file_name(file_name: &str) -> Self {
        let stem = without_extensions(file_name.strip_suffix(".m3u").unwrap_or(file_name));
        let (name, notes) = stem.split_at(stem.find(['(', '[']).unwrap_or(stem.len()));
        let notes_in_order = notes.split('(').filter_map(|note| Some(note.split_once(')')?.0));
        let mut from_year = notes_in_order.skip_while(|note| !is_date(note));
        let (date, publisher) = (from_year.next(), from_year.next());
        Self {
            name: if date.is_some() {
                without_version(name)
            } else {
                without_version(&as_words(name))
            },
            year: year_in(date.unwrap_or_default()),
            publisher: publisher.filter(|it| *it != "-").unwrap_or_default().to_owned(),
            source: match publisher {
                None => TitleSource::FileName,
                Some(_) if notes.contains("[re-release") => TitleSource::ReRelease,
                Some(_) => TitleSource::Tosec,
            },
        }
    }

    /// What a tape's archive block says, if the tape has one with a title.
    pub fn of_tape(tape: &Tape) -> Option<Self> {
        let entries = tape.blocks().iter().find_map(|block| match block {
            Block::Note(Note::Archive(entries)) => Some(entries),
            _ => None,
        })?;
        let first_line = |kind: &str| {
            let (_, text) =
                entries.iter().find(|(number, _)| Note::archive_name(*number) == kind)?;
            Some(String::from_iter(
                text.trim().split(['\r', '\n']).next()?.chars().take(LONGEST_TEXT),
            ))
        };
        let name = without_version(first_line("Title")?.split(['(', '[']).next()?);
        (!name.is_empty()).then(|| Self {
            name,
            year: year_in(&first_line("Year").unwrap_or_default()),
            publisher: first_line("Publisher").unwrap_or_default(),
            source: TitleSource::ArchiveBlock,
        })
    }

    /// The letters and digits of the name, by which games are sorted and their files are matched.
    pub fn key(&self) -> String {
        let name = folded(&self.name);
        let name = name.strip_prefix("the ").unwrap_or(&name).replace('&', "and");
        let key = String::from_iter(name.chars().filter(|it| it.is_alphanumeric()));
        if key.is_empty() { name } else { key }
    }

    /// The year and the publisher, as far as they are known.
    pub fn credits(&self) -> String {
        let known = [&self.year, &self.publisher].into_iter().filter(|it| !it.is_empty());
        Vec::from_iter(known.map(String::as_str)).join(", ")
    }
}

/// Whether a note is a TOSEC date, such as `1984`, `198x` or `1984-03`.
fn is_date(note: &str) -> bool {
    let is_year = |year: &str| year.bytes().all(|it| it.is_ascii_digit() || it == b'x');
    (note.starts_with("19") || note.starts_with("20")) && note.get(..4).is_some_and(is_year)
}

fn year_in(date: &str) -> String {
    date.get(..4).filter(|year| year.parse::<u16>().is_ok()).unwrap_or_default().to_owned()
}

/// Puts the spaces and the capitals back into a name such as `BombJack2` or `jet-set-willy`.
fn as_words(name: &str) -> String {
    let has_spaces = name.trim().contains(' ');
    // `NINJA_B` is a side, but `Plan B` and `plan-b` are not.
    let name =
        ["_a", "_b", "_A", "_B"].iter().find_map(|side| name.strip_suffix(side)).unwrap_or(name);
    let mut spaced = String::new();
    let mut previous = ' ';
    let mut word_length = 0;
    for character in name.chars() {
        let is_gap = character == '_' || character == ' ' || character == '-' && !has_spaces;
        let starts_word = previous.is_lowercase() && character.is_uppercase()
            || previous.is_alphabetic() && character.is_numeric() && word_length > 1;
        if is_gap || starts_word && !has_spaces {
            spaced.push(' ');
            word_length = 0;
        }
        if !is_gap {
            spaced.push(character);
            word_length += 1;
        }
        previous = character;
    }
    if name.contains(char::is_lowercase) && name.contains(char::is_uppercase) {
        return spaced;
    }
    let spaced = spaced.to_lowercase();
    let word = |(index, word): (usize, &str)| match word
        .split_at_checked(word.chars().next().map_or(0, char::len_utf8))
    {
        _ if index > 0 && SMALL_WORDS.contains(&word) => word.to_owned(),
        Some((first, rest))
            if !WORDS_IN_CAPITALS.contains(&word) && !word.starts_with(char::is_numeric) =>
        {
            first.to_uppercase() + rest
        }
        _ => word.to_uppercase(),
    };
    Vec::from_iter(spaced.split_whitespace().enumerate().map(word)).join(" ")
}

/// A name without its side or its version, and with a trailing "The" put first.
fn without_version(name: &str) -> String {
    let mut starts = name.char_indices().filter(|&(at, _)| at == 0 || name[..at].ends_with(' '));
    let end = starts.find(|&(at, _)| starts_with_side(&name[at..])).map_or(name.len(), |it| it.0);
    let mut words = Vec::from_iter(name[..end].split_whitespace());
    while words.len() > 1 && words.pop_if(|word| is_version(word)).is_some() {}
    let name = words.join(" ");
    match name.trim_end_matches(',').split_once(", The") {
        Some((before, after)) if after.is_empty() || after.starts_with(' ') => {
            format!("The {before}{after}")
        }
        _ => name.trim_end_matches(',').to_owned(),
    }
}

fn is_version(word: &str) -> bool {
    let is_number =
        word.strip_prefix(['v', 'V']).is_some_and(|rest| rest.starts_with(char::is_numeric));
    is_number || VERSION_WORDS.iter().any(|version| word.eq_ignore_ascii_case(version))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn titles_come_from_names_as_collections_have_them() {
        for (path, name, credits) in [
            (
                "Hobbit, The v1.2 (1982)(Melbourne House)(Side A)[a].tzx",
                "The Hobbit",
                "1982, Melbourne House",
            ),
            ("R-Type (demo) (198x)(-)(128K).tap.zip", "R-Type", ""),
            ("BombJack128.tzx", "Bomb Jack", ""),
            ("jet-set-willy-ii.TAP.gz", "Jet Set Willy II", ""),
            ("3d-lords-of-time-tape-1-side-b.tzx", "3D Lords of Time", ""),
            ("NINJA_B.TZX", "Ninja", ""),
            ("Plan B.tap", "Plan B", ""),
            ("Dark Side - Side 2.tzx", "Dark Side", ""),
            ("Elite (1985)(Firebird)/Side A.tzx", "Elite", "1985, Firebird"),
            ("exolon.zip/game.tap", "Exolon", ""),
            ("128.tap", "128", ""),
            ("диззи2.trd", "Диззи 2", ""),
        ] {
            let title = Title::of_path(path.as_ref());
            assert_eq!((&title.name[..], &title.credits()[..]), (name, credits), "{path}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_name_has_a_title(name in "(side|The|19|[ab1Жß ,_(\\[)-]){0,12}") {
            prop_assert!(!Title::of_path((name + ".tap").as_ref()).key().is_empty());
        }
    }
}
