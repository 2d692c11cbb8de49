//! What is written on and around each key. The keywords and symbols come from the ROM's key
//! decoding, so they match what the keys type.

use crate::basic::{charset, keywords};
use crate::firmware::editor::Mode;
use crate::firmware::key_codes;
use crate::hardware::machine::{Key, Keys};

/// For each digit key from 1 to 0: its function with CAPS SHIFT, and the PC key for that function
/// (empty for the arrows).
const EDITING: [(&str, &str); 10] = [
    ("EDIT", "Home"),
    ("CAPS LOCK", "End"),
    ("TRUE VIDEO", "PgUp"),
    ("INV. VIDEO", "PgDn"),
    ("←", ""),
    ("↓", ""),
    ("↑", ""),
    ("→", ""),
    ("GRAPHICS", "Insert"),
    ("DELETE", "Backspace"),
];

#[derive(Debug, Default, PartialEq)]
pub struct Legends {
    /// The key's large letter or digit. It is `None` for ENTER, SPACE and the two shifts, which
    /// show the two lines of `name` instead.
    pub letter: Option<char>,
    pub name: [&'static str; 2],
    pub keyword: String,
    pub symbol: String,
    pub above: String,
    pub below: String,
    /// The PC key that presses this key or, for a digit, the PC key for the function that is
    /// printed above it.
    pub on_a_pc: &'static str,
}

impl Legends {
    pub fn of(key: Key) -> Self {
        let gives = |shift: Keys, mode| {
            let code = key_codes::decode(shift | key, mode).unwrap_or(0);
            let character = charset::to_unicode(code).map(String::from);
            keywords::name(code).map(str::to_owned).or(character).unwrap_or_default()
        };
        let named = |name, on_a_pc| Self { name, on_a_pc, ..Self::default() };
        let symbol_shift = Key::SYMBOL_SHIFT.into();
        let legend = key.legend();
        let (above, keyword, on_a_pc) = match legend {
            b'a'..=b'z' => {
                let keyword = keywords::name(keywords::on_key(legend)).unwrap_or_default();
                (gives(Keys::NONE, Mode::Extended), keyword.to_owned(), "")
            }
            b'0'..=b'9' => {
                let (above, on_a_pc) = EDITING[usize::from(legend - b'0' + 9) % EDITING.len()];
                (above.to_owned(), String::new(), on_a_pc)
            }
            _ if key == Key::ENTER => return named(["ENTER", ""], ""),
            _ if key == Key::SPACE => return named(["BREAK", "SPACE"], "Esc"),
            _ if key == Key::CAPS_SHIFT => return named(["CAPS", "SHIFT"], "Shift"),
            _ => return named(["SYMBOL", "SHIFT"], "Ctrl or Alt"),
        };
        Self {
            letter: Some(char::from(legend).to_ascii_uppercase()),
            symbol: gives(symbol_shift, Mode::Letters),
            below: gives(symbol_shift, Mode::Extended),
            keyword,
            above,
            ..named(["", ""], on_a_pc)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn around(key: Key) -> [String; 4] {
        let Legends { above, symbol, keyword, below, .. } = Legends::of(key);
        [above, symbol, keyword, below]
    }

    #[test]
    fn every_keyword_is_on_a_key() {
        let shown: Vec<String> = Key::all().flat_map(around).collect();
        let missing: Vec<_> =
            keywords::all().filter(|(_, name)| !shown.iter().any(|text| text == name)).collect();
        assert_eq!(missing, []);
        assert_eq!(around(Key::with_letter_or_digit(b'j').unwrap()), ["VAL", "-", "LOAD", "VAL$"]);
    }
}
