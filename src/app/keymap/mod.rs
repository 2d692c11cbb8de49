//! A PC keyboard as a Spectrum's. Text comes from the character that a key types, so every layout
//! gives what is on its caps; how long it is held comes from the key.

use super::settings::JoystickKind;
use crate::basic::charset::{self, control};
use crate::emulator::{Command, Emulator, Source, Stroke};
use crate::machine::{Key, Keys, MouseButton, Switch};
use crate::ui::{HostKey, Input};

/// Something that the user has done, as a host reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostEvent {
    /// A key has gone down. This comes again, with its character, for each auto-repeat.
    Down(HostKey),
    Up(HostKey),
    /// A character has been typed. It follows its key's `Down`, if the host knows the key.
    Character(char),
    FocusLost,
    Mouse(Input),
    /// A button has gone down if true, and up if false. A click also comes as a `Mouse` event.
    MouseButton(MouseButton, bool),
    #[cfg_attr(not(feature = "gamepad"), allow(dead_code))]
    Gamepad(Switch, bool),
}

/// The source of a character that comes with no key. The keys' own numbers start from zero.
const NAMELESS: Source = Source::Host(u32::MAX);
const SYMBOL_SHIFTS: [HostKey; 4] =
    [HostKey::LeftCtrl, HostKey::RightCtrl, HostKey::LeftAlt, HostKey::RightAlt];
/// The source of the Spectrum key that a joystick's switch presses is this plus the switch's bit.
const JOYSTICK_KEYS: u32 = 0x1000;

#[derive(Default)]
pub struct Keymap {
    down: Vec<HostKey>,
    /// Every key that has been used. A key's place here is its number, as a source of strokes.
    seen: Vec<HostKey>,
    /// Keys that a menu has taken, whose repeats are not the Spectrum's either.
    ignored: Vec<HostKey>,
    joystick: JoystickKind,
    /// While a program uses the joystick, the keys that work it do nothing else.
    is_joystick_in_use: bool,
}

impl Keymap {
    /// Says which joystick the arrows work, and finds out whether a program is using it. Only a
    /// Kempston can be seen to be read; the others press keys, so any running program may use them.
    pub fn aim_joystick(&mut self, kind: JoystickKind, emulator: &Emulator) {
        self.joystick = kind;
        self.is_joystick_in_use = match kind {
            JoystickKind::Kempston => emulator.is_reading_joystick(),
            _ => emulator.is_running_program(),
        };
    }

    pub fn ignore_until_released(&mut self, event: HostEvent) {
        if let HostEvent::Down(key) = event
            && !self.ignored.contains(&key)
        {
            self.ignored.push(key);
        }
    }

    fn work_joystick(&self, switch: Switch, is_closed: bool) -> Vec<Command> {
        let source = Source::Host(JOYSTICK_KEYS + switch as u32);
        // In the order of the switches' bits: right, left, down, up and fire.
        let legends = match self.joystick {
            _ if !is_closed => {
                return vec![Command::Joystick(switch, false), Command::KeyUp(source)];
            }
            JoystickKind::Kempston => return vec![Command::Joystick(switch, true)],
            JoystickKind::Sinclair => b"76890",
            JoystickKind::Cursor => b"85670",
        };
        let key = Key::with_legend(legends[(switch as u8).trailing_zeros() as usize])
            .filter(|_| self.is_joystick_in_use);
        key.map(|key| Command::KeyDown(source, Stroke::keys(key))).into_iter().collect()
    }

    fn release(&mut self, key: HostKey) -> Vec<Command> {
        let joystick = switch(key).map(|switch| self.work_joystick(switch, false));
        joystick.into_iter().flatten().chain([Command::KeyUp(self.source(key))]).collect()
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
                    if self.is_desktop_shortcut(key) || self.ignored.contains(&key) {
                        continue;
                    }
                    commands.extend(
                        switch(key).into_iter().flat_map(|switch| self.work_joystick(switch, true)),
                    );
                    let stroke =
                        stroke.filter(|_| !self.is_joystick_in_use || switch(key).is_none());
                    commands
                        .extend(stroke.map(|stroke| Command::KeyDown(self.source(key), stroke)));
                }
                HostEvent::Up(key) => {
                    self.down.retain(|&other| other != key);
                    self.ignored.retain(|&other| other != key);
                    commands.extend(self.release(key));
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
                    self.ignored.clear();
                    let down = std::mem::take(&mut self.down);
                    commands.extend(down.into_iter().rev().flat_map(|key| self.release(key)));
                }
                HostEvent::Gamepad(switch, is_closed) => {
                    commands.extend(self.work_joystick(switch, is_closed))
                }
                HostEvent::Mouse(_) | HostEvent::MouseButton(..) => {}
            }
        }
        commands
    }

    fn source(&mut self, key: HostKey) -> Source {
        let number = self.seen.iter().position(|&other| other == key).unwrap_or_else(|| {
            self.seen.push(key);
            self.seen.len() - 1
        });
        Source::Host(number as u32)
    }

    fn typing_key(&self, host_key: HostKey, character: Option<char>) -> Option<Stroke> {
        let key = match host_key {
            HostKey::Main(legend) | HostKey::Keypad(legend) => Key::with_legend(legend),
            HostKey::Space => Some(Key::SPACE),
            _ => None,
        };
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
        self.any_down(&HostKey::SUPERS) || key == HostKey::Tab && self.any_down(&SYMBOL_SHIFTS)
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

/// The joystick's switch that a key works. No letter is used, since layouts differ in their places.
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
        HostKey::Enter | HostKey::KeypadEnter => Some(Stroke::keys(Key::ENTER)),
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

#[cfg(test)]
mod tests;
