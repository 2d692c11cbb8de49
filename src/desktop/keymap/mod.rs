//! A PC keyboard as a Spectrum's. Text comes from the character that a key types, so every layout
//! gives what is on its caps; how long it is held comes from the key.

use minifb::Key as HostKey;

use crate::basic::charset::{self, control};
use crate::emulator::{Command, Source, Stroke};
use crate::machine::{Key, Keys, Switch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostEvent {
    /// Comes again, with its character, for each auto-repeat.
    Down(HostKey),
    Up(HostKey),
    /// Follows its key's `Down`, if minifb has a name for the key.
    Character(char),
    FocusLost,
}

/// Stands for any key that minifb has no name for.
const NAMELESS: Source = Source::Host(HostKey::Unknown as u32);
const SYMBOL_SHIFTS: [HostKey; 4] =
    [HostKey::LeftCtrl, HostKey::RightCtrl, HostKey::LeftAlt, HostKey::RightAlt];
const DESKTOP_KEYS: [HostKey; 2] = [HostKey::LeftSuper, HostKey::RightSuper];
const REWIND: HostKey = HostKey::F12;

#[derive(Default)]
pub struct Keymap {
    down: Vec<HostKey>,
    /// While a program reads the joystick, the keys that work it do nothing else.
    pub is_joystick_read: bool,
}

impl Keymap {
    pub fn wants_rewind(&self) -> bool {
        self.down.contains(&REWIND)
    }

    pub fn translate(&mut self, events: &[HostEvent]) -> Vec<Command> {
        let mut commands = Vec::new();
        let mut events = events.iter().copied().peekable();
        while let Some(event) = events.next() {
            match event {
                HostEvent::Down(key) => {
                    let stroke = special_key(key).or_else(|| {
                        let typed =
                            events.next_if(|event| matches!(event, HostEvent::Character(_)));
                        self.typing_key(key, typed.and_then(HostEvent::character))
                    });
                    if !self.down.contains(&key) {
                        self.down.push(key);
                    }
                    if self.is_desktop_shortcut(key) {
                        continue;
                    }
                    commands.extend(switch(key).map(|switch| Command::Joystick(switch, true)));
                    let stroke = stroke.filter(|_| !self.is_joystick_read || switch(key).is_none());
                    commands.extend(stroke.map(|stroke| Command::KeyDown(source(key), stroke)));
                }
                HostEvent::Up(key) => {
                    self.down.retain(|&other| other != key);
                    commands.extend(release(key));
                }
                // The release of such a key is never reported, so it makes a tap.
                HostEvent::Character(character) => {
                    if let Some(stroke) = typing(character, None) {
                        commands
                            .extend([Command::KeyDown(NAMELESS, stroke), Command::KeyUp(NAMELESS)]);
                    }
                }
                // The releases will go to another window.
                HostEvent::FocusLost => {
                    commands.extend(self.down.drain(..).rev().flat_map(release));
                }
            }
        }
        commands
    }

    fn typing_key(&self, host_key: HostKey, character: Option<char>) -> Option<Stroke> {
        let space = (host_key == HostKey::Space).then_some(Key::SPACE);
        let key = legend(host_key).and_then(Key::with_legend).or(space);
        // On Windows AltGr looks like Ctrl, so a symbol wins over SYMBOL SHIFT and its key.
        let is_symbol = |character: char| !character.is_alphanumeric() && !character.is_control();
        match (character, key) {
            (Some(symbol), _) if is_symbol(symbol) => typing(symbol, key),
            (_, Some(key)) if self.any_down(&SYMBOL_SHIFTS) => Some(Stroke::keys(key)),
            (Some(letter), _) if letter.is_ascii_alphabetic() => typing(letter, None),
            // French keyboards have their digits above other characters.
            (Some(digit), None) => typing(digit, None),
            (_, key) => key.map(Stroke::keys),
        }
    }

    fn is_desktop_shortcut(&self, key: HostKey) -> bool {
        self.any_down(&DESKTOP_KEYS) || key == HostKey::Tab && self.any_down(&SYMBOL_SHIFTS)
    }

    fn any_down(&self, keys: &[HostKey]) -> bool {
        self.down.iter().any(|key| keys.contains(key))
    }
}

impl HostEvent {
    fn character(self) -> Option<char> {
        match self {
            Self::Character(character) => Some(character),
            _ => None,
        }
    }
}

fn source(key: HostKey) -> Source {
    Source::Host(key as u32)
}

fn release(key: HostKey) -> impl Iterator<Item = Command> {
    switch(key)
        .map(|switch| Command::Joystick(switch, false))
        .into_iter()
        .chain([Command::KeyUp(source(key))])
}

/// None is a letter or a digit, whose places differ from one layout to another.
fn switch(key: HostKey) -> Option<Switch> {
    match key {
        HostKey::Up => Some(Switch::Up),
        HostKey::Down => Some(Switch::Down),
        HostKey::Left => Some(Switch::Left),
        HostKey::Right => Some(Switch::Right),
        HostKey::Tab | HostKey::RightCtrl => Some(Switch::Fire),
        _ => None,
    }
}

fn typing(character: char, key: Option<Key>) -> Option<Stroke> {
    let code = charset::from_unicode(character)?;
    let own_key = Key::with_legend(code).filter(|_| code.is_ascii_alphabetic());
    Stroke::typing(code, own_key.or(key))
}

/// The keys whose character, if they have one, is of no interest.
fn special_key(key: HostKey) -> Option<Stroke> {
    let editing = |code| Stroke::typing(code, None);
    match key {
        HostKey::LeftShift | HostKey::RightShift => Some(Stroke::keys(Key::CAPS_SHIFT)),
        _ if SYMBOL_SHIFTS.contains(&key) => Some(Stroke::keys(Key::SYMBOL_SHIFT)),
        HostKey::Enter | HostKey::NumPadEnter => Some(Stroke::keys(Key::ENTER)),
        HostKey::Escape => Some(Stroke::keys(Keys::BREAK)),
        HostKey::Tab => Some(Stroke::keys(Keys::EXTENDED_MODE)),
        HostKey::Backspace | HostKey::Delete => editing(control::DELETE),
        HostKey::Left => editing(control::LEFT),
        HostKey::Right => editing(control::RIGHT),
        HostKey::Up => editing(control::UP),
        HostKey::Down => editing(control::DOWN),
        // Shift with a digit types the symbol on its cap, so these need keys of their own.
        HostKey::Home => editing(control::EDIT),
        HostKey::Insert => editing(control::GRAPHICS_MODE),
        HostKey::End => editing(control::CAPS_LOCK),
        HostKey::PageUp => editing(control::TRUE_VIDEO),
        HostKey::PageDown => editing(control::INVERSE_VIDEO),
        _ => None,
    }
}

/// The letter or digit on a key. minifb numbers each run of them in order.
fn legend(key: HostKey) -> Option<u8> {
    let runs = [
        (HostKey::Key0, HostKey::Key9, b'0'),
        (HostKey::NumPad0, HostKey::NumPad9, b'0'),
        (HostKey::A, HostKey::Z, b'a'),
    ];
    let (first, _, legend) =
        runs.into_iter().find(|&(first, last, _)| (first..=last).contains(&key))?;
    Some(legend + (key as u8 - first as u8))
}

#[cfg(test)]
mod tests;
