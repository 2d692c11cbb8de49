//! Converts a terminal's input to the app's events.
//!
//! Some terminals can report key releases, with kitty's keyboard protocol. But they then send keys
//! instead of text, which loses the characters typed with AltGr and dead keys. So releases are
//! requested only while a program is running. BASIC's editor and the menus get plain text.

use std::time::Duration;

use termina::Event;
use termina::escape::csi::{self, Csi};
use termina::event::{KeyCode, KeyEvent, KeyEventKind, KeyEventState, ModifierKeyCode, Modifiers};

use super::holding::Holding;
use super::layouts;
use crate::app::HostEvent;
use crate::ui::HostKey;

/// The escape sequences that turn reports of key releases on and off. Each also asks for the
/// keyboard's flags, and the answer marks where the change falls among the keys.
const WITH_RELEASES: &str = "\x1b[=15u\x1b[?u";
const AS_TEXT: &str = "\x1b[=0u\x1b[?u";
/// How long a program must have been running before key releases are requested, so that a short
/// BASIC command does not switch the terminal's mode.
const SETTLING: Duration = Duration::from_millis(300);

/// Input that the terminal host handles itself, and does not pass to the app as a key.
#[derive(Debug, PartialEq)]
pub enum HostInput {
    Paste(String),
    Interrupt,
    Suspend,
    Redraw,
}

#[derive(Default)]
pub struct Keyboard {
    can_report_releases: bool,
    /// Whether the terminal has been asked to report releases.
    wants_releases: bool,
    /// Whether the terminal has confirmed that it is reporting releases.
    has_releases: bool,
    last_idle: Duration,
    holding: Holding,
    /// The keys that are down, while releases are reported.
    down: Vec<HostKey>,
}

impl Keyboard {
    pub fn new(can_report_releases: bool) -> Self {
        Self { can_report_releases, ..Self::default() }
    }

    /// Adds any guessed key release that is due to `events`. Returns an escape sequence to send if
    /// the terminal's reporting of releases must be turned on or off.
    pub fn tick(
        &mut self,
        now: Duration,
        is_playing: bool,
        events: &mut Vec<HostEvent>,
    ) -> Option<&'static str> {
        self.holding.tick(now, events);
        if !is_playing {
            self.last_idle = now;
        }
        let wants_releases = self.can_report_releases && now > self.last_idle + SETTLING;
        let has_changed =
            std::mem::replace(&mut self.wants_releases, wants_releases) != wants_releases;
        has_changed.then_some(if wants_releases { WITH_RELEASES } else { AS_TEXT })
    }

    pub fn translate(
        &mut self,
        now: Duration,
        event: Event,
        events: &mut Vec<HostEvent>,
    ) -> Option<HostInput> {
        match event {
            Event::Key(key) => return self.translate_key(now, key, events),
            Event::Paste(text) => return Some(HostInput::Paste(text)),
            // Redraw after a resize or on gaining the focus, because xterm loses the pixels that
            // another window has covered.
            Event::WindowResized(_) => return Some(HostInput::Redraw),
            Event::FocusIn => {
                events.push(HostEvent::Present(true));
                return Some(HostInput::Redraw);
            }
            Event::FocusOut => {
                events.push(HostEvent::Present(false));
                self.release_if(|_| true, events);
            }
            Event::Csi(Csi::Keyboard(csi::Keyboard::ReportFlags(flags))) => {
                self.release_if(|_| true, events);
                self.has_releases = !flags.is_empty();
            }
            _ => {}
        }
        None
    }

    fn translate_key(
        &mut self,
        now: Duration,
        mut event: KeyEvent,
        events: &mut Vec<HostEvent>,
    ) -> Option<HostInput> {
        if let KeyCode::Char(character) = &mut event.code {
            *character = layouts::in_latin(*character);
        }
        let is_release = event.kind == KeyEventKind::Release;
        let held = event.modifiers & (Modifiers::SHIFT | Modifiers::CONTROL | Modifiers::ALT);
        let stands_for = match (event.code, held) {
            _ if is_release => None,
            (KeyCode::Char('c'), Modifiers::CONTROL) => return Some(HostInput::Interrupt),
            (KeyCode::Char('z'), Modifiers::CONTROL) => return Some(HostInput::Suspend),
            (KeyCode::Char('g'), Modifiers::CONTROL) => Some(HostKey::Function(1)),
            // Some terminals send Ctrl+H for Backspace, and piped input has Ctrl+J (a line feed)
            // for Enter.
            (KeyCode::Char('h'), Modifiers::CONTROL) if !self.has_releases => {
                Some(HostKey::Backspace)
            }
            (KeyCode::Char('j'), Modifiers::CONTROL) if !self.has_releases => Some(HostKey::Enter),
            _ => None,
        };
        if let Some(key) = stands_for {
            self.release_if(|_| true, events);
            self.holding.press(now, vec![key], None, events);
            return None;
        }
        let (key, typed) = host_key(event)?;
        if !self.has_releases && !is_release {
            // Press Shift only with a key that types no character. The terminal has already applied
            // Shift to a character.
            let shift = if typed.is_none() { Modifiers::SHIFT } else { Modifiers::NONE };
            let modifiers = [
                (shift, HostKey::LeftShift),
                (Modifiers::CONTROL, HostKey::LeftCtrl),
                (Modifiers::ALT, HostKey::LeftAlt),
            ];
            let modifiers = modifiers.into_iter().filter(|&(flag, _)| held.intersects(flag));
            self.holding.press(now, modifiers.map(|it| it.1).chain([key]).collect(), typed, events);
        } else if !is_release {
            if !self.down.contains(&key) {
                self.down.push(key);
            }
            events.push(HostEvent::Down(key));
            events.extend(typed.map(HostEvent::Character));
        } else if self.down.contains(&key) {
            self.release_if(|other| other == key, events);
        } else if typed.is_some() {
            // This release matches no press, because Shift changed in between: `"` went down and
            // `2` came up. Release every digit and symbol key.
            self.release_if(
                |other| matches!(other, HostKey::Other(_) | HostKey::Main(b'0'..=b'9')),
                events,
            );
        }
        None
    }

    fn release_if(&mut self, is_up: impl Fn(HostKey) -> bool, events: &mut Vec<HostEvent>) {
        events.extend(self.down.extract_if(.., |&mut key| is_up(key)).map(HostEvent::Up));
    }
}

/// Converts a terminal's key event to the app's key and the character that it types, if any.
/// Returns `None` for a key that the app does not use.
fn host_key(event: KeyEvent) -> Option<(HostKey, Option<char>)> {
    let key = match event.code {
        KeyCode::Char(character) => {
            let is_locked = event.state.contains(KeyEventState::CAPS_LOCK);
            let key = match character {
                ' ' => HostKey::Space,
                _ if character.is_ascii_alphanumeric() => {
                    HostKey::Main(character.to_ascii_lowercase() as u8)
                }
                _ => HostKey::Other(character.into()),
            };
            return Some((
                key,
                Some(if is_locked { character.to_ascii_uppercase() } else { character }),
            ));
        }
        KeyCode::Function(number) => HostKey::Function(number),
        KeyCode::Enter => HostKey::Enter,
        KeyCode::Backspace => HostKey::Backspace,
        KeyCode::Tab | KeyCode::BackTab => HostKey::Tab,
        KeyCode::Escape => HostKey::Escape,
        KeyCode::Left => HostKey::Left,
        KeyCode::Right => HostKey::Right,
        KeyCode::Up => HostKey::Up,
        KeyCode::Down => HostKey::Down,
        KeyCode::Home => HostKey::Home,
        KeyCode::End => HostKey::End,
        KeyCode::PageUp => HostKey::PageUp,
        KeyCode::PageDown => HostKey::PageDown,
        KeyCode::Insert => HostKey::Insert,
        KeyCode::Delete => HostKey::Delete,
        KeyCode::Pause => HostKey::Pause,
        KeyCode::Modifier(ModifierKeyCode::LeftShift) => HostKey::LeftShift,
        KeyCode::Modifier(ModifierKeyCode::RightShift) => HostKey::RightShift,
        KeyCode::Modifier(ModifierKeyCode::LeftControl) => HostKey::LeftCtrl,
        KeyCode::Modifier(ModifierKeyCode::RightControl) => HostKey::RightCtrl,
        KeyCode::Modifier(ModifierKeyCode::LeftAlt) => HostKey::LeftAlt,
        KeyCode::Modifier(ModifierKeyCode::RightAlt) => HostKey::RightAlt,
        _ => return None,
    };
    Some((key, None))
}

#[cfg(test)]
mod tests {
    use super::*;
    use HostEvent::{Character, Down, Up};
    use HostKey::{Function, LeftAlt, LeftCtrl, LeftShift, Main, Other};

    /// The events that these bytes of input have caused, a second later.
    fn events(bytes: &str) -> Vec<HostEvent> {
        let mut keyboard = Keyboard::new(true);
        let mut parser = termina::Parser::default();
        let mut events = Vec::new();
        parser.parse(bytes.as_bytes(), false);
        while let Some(event) = parser.pop() {
            keyboard.translate(Duration::ZERO, event, &mut events);
        }
        keyboard.tick(Duration::from_secs(1), true, &mut events);
        events
    }

    #[test]
    fn plain_keys_are_taps_with_their_modifiers() {
        assert_eq!(events("A"), [Down(Main(b'a')), Character('A'), Up(Main(b'a'))]);
        assert_eq!(
            events("\x1bp"),
            [Down(LeftAlt), Down(Main(b'p')), Character('p'), Up(Main(b'p')), Up(LeftAlt)]
        );
        assert_eq!(
            events("\x1b[1;2Q"),
            [Down(LeftShift), Down(Function(2)), Up(Function(2)), Up(LeftShift)]
        );
        assert_eq!(events("\x07"), [Down(Function(1)), Up(Function(1))]);
    }

    #[test]
    fn a_letter_of_another_alphabet_is_the_latin_one_on_its_key() {
        for letter in ["з", "З", "π", "פ"] {
            assert_eq!(events(letter), [Down(Main(b'p')), Character('p'), Up(Main(b'p'))]);
        }
        let mut parser = termina::Parser::default();
        parser.parse(b"\x1b[1089::99;5u", false);
        let input =
            Keyboard::new(true).translate(Duration::ZERO, parser.pop().unwrap(), &mut Vec::new());
        assert_eq!(input, Some(HostInput::Interrupt));
    }

    /// The sequences are those of kitty's keyboard protocol.
    #[test]
    fn with_true_releases_a_key_stays_down_until_it_comes_up_and_none_sticks() {
        let after = |bytes: &str| events(&format!("\x1b[?15u{bytes}"));
        assert_eq!(after("\x1b[111u"), [Down(Main(b'o')), Character('o')]);
        for ending in ["\x1b[111;1:3u", "\x1b[O", "\x1b[?0u"] {
            assert_eq!(after(&format!("\x1b[111u{ending}")).last(), Some(&Up(Main(b'o'))));
        }
        assert_eq!(after("\x1b[50:34;2u\x1b[50;1:3u").last(), Some(&Up(Other('"'.into()))));
        let menu = after("\x1b[57442;5u\x1b[103;5u");
        assert_eq!(menu, [Down(LeftCtrl), Up(LeftCtrl), Down(Function(1)), Up(Function(1))]);
    }
}
