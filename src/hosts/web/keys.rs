//! Converts a browser's key events to the app's, and decides which keys are left to the browser.
//!
//! An event's `code` names the physical key, and its `key` is the character or the function that
//! the key gives.

use serde::Deserialize;

use crate::app::HostEvent;
use crate::ui::HostKey;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct KeyEvent {
    pub code: String,
    pub key: String,
    pub is_down: bool,
    pub repeat: bool,
    pub shift: bool,
    pub ctrl: bool,
    pub alt: bool,
    pub alt_graph: bool,
    pub meta: bool,
}

/// The keys whose `key` is a name, and not a character.
const NAMED: [(&str, HostKey); 15] = [
    (" ", HostKey::Space),
    ("Enter", HostKey::Enter),
    ("Escape", HostKey::Escape),
    ("Backspace", HostKey::Backspace),
    ("Delete", HostKey::Delete),
    ("Insert", HostKey::Insert),
    ("Home", HostKey::Home),
    ("End", HostKey::End),
    ("PageUp", HostKey::PageUp),
    ("PageDown", HostKey::PageDown),
    ("ArrowUp", HostKey::Up),
    ("ArrowDown", HostKey::Down),
    ("ArrowLeft", HostKey::Left),
    ("ArrowRight", HostKey::Right),
    ("Pause", HostKey::Pause),
];
const MODIFIERS: [(&str, [HostKey; 2]); 3] =
    [("Shift", HostKey::SHIFTS), ("Control", HostKey::CTRLS), ("Alt", HostKey::ALTS)];
/// The code of the key that stands in for Tab, as fire and extended mode. It is the key above Tab,
/// since Tab itself moves the browser's focus.
const IN_PLACE_OF_TAB: &str = "Backquote";

#[derive(Default)]
pub struct Keyboard {
    /// The keys that the app has been told are down, each with its event's `code`. A release is
    /// matched by `code`, because a modifier may have changed the event's `key` since the press.
    down: Vec<(String, HostKey)>,
}

impl Keyboard {
    /// Translates a browser's key event, and appends the resulting events to `events`. Returns
    /// whether the key is the Spectrum's alone, so that the browser is not to act on it.
    pub fn follow(&mut self, event: &KeyEvent, events: &mut Vec<HostEvent>) -> bool {
        // Release this event's key, and any key whose release the browser may not report: a
        // modifier that came up during a dialog, or any key while Command is held.
        self.down.retain(|(code, key)| {
            let is_up = event.meta || !event.is_down && *code == event.code || event.lacks(*key);
            events.extend(is_up.then_some(HostEvent::Up(*key)));
            !is_up
        });
        let held = self.down.iter().find(|(code, _)| *code == event.code).map(|it| it.1);
        // A key that went down elsewhere, as Esc does to close a menu, is not pressed by its repeats.
        if event.repeat && held.is_none() {
            return event.host_key().is_some_and(|key| !event.is_the_browsers(key));
        }
        let Some(key) = held.or_else(|| event.host_key()) else { return false };
        if event.is_the_browsers(key) {
            return false;
        }
        if event.is_down {
            self.down.extend(held.is_none().then(|| (event.code.clone(), key)));
            events.push(HostEvent::Down(key));
            if key != HostKey::Tab {
                events.extend(event.character().map(HostEvent::Character));
            }
        }
        true
    }

    pub fn forget(&mut self) {
        self.down.clear();
    }
}

impl KeyEvent {
    fn character(&self) -> Option<char> {
        self.key.parse().ok()
    }

    /// Whether `key` is Shift, Ctrl or Alt, and this event says that it is not held.
    fn lacks(&self, key: HostKey) -> bool {
        let states = MODIFIERS.iter().zip([self.shift, self.ctrl, self.alt]);
        states.into_iter().any(|((_, keys), is_down)| keys.contains(&key) && !is_down)
    }

    /// The app's key for this event. Returns `None` for a key that the Spectrum has no use for,
    /// such as a function key.
    fn host_key(&self) -> Option<HostKey> {
        if let Some((_, keys)) = MODIFIERS.iter().find(|(name, _)| *name == self.key) {
            return Some(keys[usize::from(self.code.ends_with("Right"))]);
        }
        if let Some(&(_, key)) = NAMED.iter().find(|(name, _)| *name == self.key) {
            return Some(key);
        }
        let character = self.character();
        let legend = |prefix: &str| match self.code.strip_prefix(prefix)?.as_bytes() {
            [legend] => Some(legend.to_ascii_lowercase()),
            _ => None,
        };
        let is_ascii = character.is_some_and(|it| it.is_ascii());
        Some(match (character, legend("Key"), legend("Digit"), legend("Numpad")) {
            (None, ..) if self.key != "Dead" => return None,
            _ if self.code == IN_PLACE_OF_TAB && !self.shift && !self.alt_graph => HostKey::Tab,
            (Some(letter), ..) if letter.is_ascii_alphabetic() => {
                HostKey::Main(letter.to_ascii_lowercase() as u8)
            }
            // If a letter key types a non-ASCII character (another alphabet, or a Mac's Option),
            // press the Spectrum key at the same position.
            (_, Some(letter), ..) if !is_ascii => HostKey::Main(letter),
            (_, _, Some(digit), _) => HostKey::Main(digit),
            (.., Some(digit)) => HostKey::Keypad(digit),
            _ => HostKey::Other(
                self.code.bytes().fold(0, |all, it| all.rotate_left(5) ^ u32::from(it)),
            ),
        })
    }

    fn is_the_browsers(&self, key: HostKey) -> bool {
        let is_arrow = matches!(key, HostKey::Up | HostKey::Down | HostKey::Left | HostKey::Right);
        // With Alt, these are the browser's shortcuts for back, forward, the home page and the
        // address bar.
        let navigates =
            matches!(key, HostKey::Left | HostKey::Right | HostKey::Home | HostKey::Main(b'd'));
        match [self.ctrl, self.alt] {
            _ if self.meta => true,
            // Windows reports AltGr as Ctrl with Alt.
            _ if self.alt_graph || key.is_modifier() => false,
            // Ctrl shortcuts go to the browser, except with the arrows: the right Ctrl is the fire
            // button, and is held while moving.
            [true, false] => !is_arrow,
            [false, true] => navigates,
            _ => self.shift && key == HostKey::Insert,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use HostEvent::{Character, Down, Up};
    use HostKey::{LeftAlt, LeftShift, Main};

    /// Each event is its code, its key, and any of the words that the fields have.
    fn follow(events: &[&str]) -> (Vec<HostEvent>, bool) {
        let mut keyboard = Keyboard::default();
        let mut given = Vec::new();
        let mut is_taken = false;
        for event in events {
            let words: Vec<&str> = event.split(' ').collect();
            let has = |word| words[2..].contains(&word);
            let event = KeyEvent {
                code: words[0].into(),
                key: words[1].into(),
                is_down: !has("up"),
                repeat: has("repeat"),
                shift: has("shift"),
                ctrl: has("ctrl"),
                alt: has("alt"),
                alt_graph: has("altgr"),
                meta: has("meta"),
            };
            is_taken = keyboard.follow(&event, &mut given);
        }
        (given, is_taken)
    }

    #[test]
    fn the_browser_keeps_its_own_keys() {
        for event in [
            "F5 F5",
            "F12 F12",
            "Tab Tab",
            "Tab Tab shift",
            "KeyL l ctrl",
            "KeyT T ctrl shift",
            "Equal = ctrl",
            "PageDown PageDown ctrl",
            "KeyR r meta",
            "ArrowLeft ArrowLeft alt",
            "KeyD d alt",
            "Insert Insert shift",
            "AudioVolumeUp AudioVolumeUp",
        ] {
            assert_eq!(follow(&[event]), (vec![], false), "{event}");
        }
    }

    #[test]
    fn a_letter_is_what_its_cap_says_and_any_other_alphabet_goes_by_place() {
        let first = |event| follow(&[event]).0[0];
        assert_eq!(first("KeyQ a"), Down(Main(b'a')));
        assert_eq!(first("KeyQ й"), Down(Main(b'q')));
        assert_eq!(first("KeyP π alt"), Down(Main(b'p')));
        assert!(matches!(first("KeyM ,"), Down(HostKey::Other(_))));
        assert_eq!(follow(&["Digit0 @ ctrl alt altgr"]).0, [Down(Main(b'0')), Character('@')]);
        assert_eq!(follow(&["Backquote `"]).0, [Down(HostKey::Tab)]);
        assert_eq!(follow(&["Backquote ~ shift"]).0[1], Character('~'));
    }

    #[test]
    fn no_key_sticks() {
        let released = |events| follow(events).0.into_iter().filter(|it| matches!(it, Up(_)));
        assert!(released(&["KeyQ a", "KeyQ A shift up"]).eq([Up(Main(b'a'))]));
        assert!(released(&["KeyO o", "KeyO o ctrl up"]).eq([Up(Main(b'o'))]));
        assert!(released(&["KeyO o", "MetaLeft Meta meta"]).eq([Up(Main(b'o'))]));
        assert!(released(&["ShiftLeft Shift shift", "KeyO o"]).eq([Up(LeftShift)]));
        assert!(released(&["AltLeft Alt alt", "AltLeft Alt up"]).eq([Up(LeftAlt)]));
    }
}
