//! Maps a PC keyboard to the Spectrum's. The character that a key types decides what is typed on
//! the Spectrum, so every layout gives what is printed on its keycaps. The physical key decides how
//! long the press lasts.

use super::events::{HostEvent, PadButton};
use super::joystick::{CONTROLS, JoystickControl, Mapping, PLAYERS};
use super::players;
use super::touch::TouchKeys;
use crate::basic::charset::{self, control};
use crate::emulator::{Command, Emulator, Source, Stroke};
use crate::hardware::machine::{Key, Keys};
use crate::ui::HostKey;

/// The `Source` for a character that arrives without a key press. The sources of host keys are
/// numbered from zero.
const KEYLESS_SOURCE: Source = Source::Host(u32::MAX);
const SYMBOL_SHIFTS: [HostKey; 4] =
    [HostKey::LeftCtrl, HostKey::RightCtrl, HostKey::LeftAlt, HostKey::RightAlt];
/// The first `Source` number for the keys that the players' joystick controls press.
const FIRST_JOYSTICK_SOURCE: u32 = 0x1000;

#[derive(Default)]
pub struct Keymap {
    down: Vec<HostKey>,
    /// Every host key that has been pressed in this run. A key's index here is its `Source` number.
    seen: Vec<HostKey>,
    /// The held keys whose presses went to a menu. Their auto-repeats do not go to the Spectrum
    /// either.
    ignored: Vec<HostKey>,
    mappings: [Mapping; PLAYERS],
    /// Whether a program is using each player's joystick. While it is, the keys that control the
    /// joystick do nothing else.
    is_in_use: [bool; PLAYERS],
    /// Whether the ROM's editor is reading the keyboard. If so, a gamepad controls the editor's
    /// cursor and menus.
    is_editing: bool,
    pub touch: TouchKeys,
}

impl Keymap {
    /// Sets the players' joystick mappings, and finds out whether a program is using them.
    pub fn set_joystick_mappings(&mut self, mappings: [Mapping; PLAYERS], emulator: &Emulator) {
        self.is_in_use = mappings.map(|mapping| players::is_in_use(mapping, emulator));
        self.mappings = mappings;
        self.is_editing = !emulator.is_running_program();
    }

    pub fn ignore_until_released(&mut self, event: HostEvent) {
        if let HostEvent::Down(key) = event
            && !self.ignored.contains(&key)
        {
            self.ignored.push(key);
        }
    }

    fn joystick_commands(
        &self,
        player: usize,
        control: JoystickControl,
        is_down: bool,
    ) -> Vec<Command> {
        let source = control_source(player, control);
        let key = if self.is_in_use[player] { self.mappings[player].key(control) } else { None };
        match self.mappings[player] {
            Mapping::Kempston if is_down => vec![Command::Joystick(control.switch(), true)],
            Mapping::Kempston => {
                vec![Command::Joystick(control.switch(), false), Command::KeyUp(source)]
            }
            _ if is_down => {
                Vec::from_iter(key.map(|key| Command::KeyDown(source, Stroke::keys(key))))
            }
            _ => vec![Command::KeyUp(source)],
        }
    }

    /// The commands for a gamepad's button. Gamepads alternate between the two players, so a third
    /// gamepad belongs to the first player again.
    fn gamepad_commands(&self, pad: usize, button: PadButton, is_down: bool) -> Vec<Command> {
        let (control, for_editor) = match button {
            PadButton::Up => (JoystickControl::Up, HostKey::Up),
            PadButton::Down => (JoystickControl::Down, HostKey::Down),
            PadButton::Left => (JoystickControl::Left, HostKey::Left),
            PadButton::Right => (JoystickControl::Right, HostKey::Right),
            PadButton::A => (JoystickControl::Fire, HostKey::Enter),
            PadButton::B => (JoystickControl::SecondFire, HostKey::Backspace),
            _ => return Vec::new(),
        };
        let stroke = if self.is_editing && is_down { special_key(for_editor) } else { None };
        match stroke {
            Some(stroke) => vec![Command::KeyDown(control_source(pad % PLAYERS, control), stroke)],
            None => self.joystick_commands(pad % PLAYERS, control, is_down),
        }
    }

    fn release(&mut self, key: HostKey) -> Vec<Command> {
        let joystick = control(key).map(|control| self.joystick_commands(0, control, false));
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
                    let joystick =
                        control(key).map(|control| self.joystick_commands(0, control, true));
                    let stroke =
                        if self.is_in_use[0] && joystick.is_some() { None } else { stroke };
                    commands.extend(joystick.into_iter().flatten());
                    commands
                        .extend(stroke.map(|stroke| Command::KeyDown(self.source(key), stroke)));
                }
                HostEvent::Up(key) => {
                    self.ignored.retain(|&other| other != key);
                    // Ignore the release of a key that is not down. Whenever one modifier changes,
                    // a Mac reports the state of all the others as well.
                    if self.down.contains(&key) {
                        self.down.retain(|&other| other != key);
                        commands.extend(self.release(key));
                    }
                }
                // This character came without a key press, so no release will be reported. It is
                // typed as a tap.
                HostEvent::Character(character) => {
                    if let Some(stroke) = typing(character, None) {
                        commands.extend([
                            Command::KeyDown(KEYLESS_SOURCE, stroke),
                            Command::KeyUp(KEYLESS_SOURCE),
                        ]);
                    }
                }
                // The held keys are released now, because their release events will go to another
                // window.
                HostEvent::FocusLost => {
                    self.ignored.clear();
                    let down = std::mem::take(&mut self.down);
                    commands.extend(down.into_iter().rev().flat_map(|key| self.release(key)));
                    commands.extend(self.touch.release_all());
                }
                HostEvent::Gamepad(pad, button, is_down) => {
                    commands.extend(self.gamepad_commands(pad, button, is_down))
                }
                HostEvent::Touch(key, is_down) => {
                    commands.extend(self.touch.follow(key, is_down, self.is_editing))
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
        let key = same_key(host_key);
        let is_symbol = |character: char| !character.is_alphanumeric() && !character.is_control();
        // On Windows, AltGr looks like Ctrl, so a typed symbol takes priority over SYMBOL SHIFT
        // with the key. But a Mac's Option key turns every letter into some symbol, such as `¬`,
        // that the user does not mean to type.
        let is_meant = |symbol: char| symbol.is_ascii() || symbol == '£';
        let is_shifted = key.is_some() && self.any_down(&SYMBOL_SHIFTS);
        match (character, key) {
            (Some(symbol), _) if is_symbol(symbol) && (is_meant(symbol) || !is_shifted) => {
                typing(symbol, key)
            }
            (_, Some(key)) if is_shifted => Some(Stroke::keys(key)),
            (Some(letter), _) if letter.is_ascii_alphabetic() => typing(letter, None),
            // A French keyboard types its digits with Shift, on keys that match no Spectrum key, so
            // use the character.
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

/// The first player's joystick control that a host key operates. No letter key is used, since the
/// letters' positions depend on the keyboard layout.
fn control(key: HostKey) -> Option<JoystickControl> {
    match key {
        HostKey::Up => Some(JoystickControl::Up),
        HostKey::Down => Some(JoystickControl::Down),
        HostKey::Left => Some(JoystickControl::Left),
        HostKey::Right => Some(JoystickControl::Right),
        HostKey::Tab | HostKey::RightCtrl => Some(JoystickControl::Fire),
        _ => None,
    }
}

fn control_source(player: usize, control: JoystickControl) -> Source {
    Source::Host(FIRST_JOYSTICK_SOURCE + (player * CONTROLS.len() + control as usize) as u32)
}

/// The Spectrum key that corresponds to a host key, if there is one.
pub fn same_key(key: HostKey) -> Option<Key> {
    match key {
        HostKey::Main(legend) | HostKey::Keypad(legend) => Key::with_legend(legend),
        HostKey::Space => Some(Key::SPACE),
        HostKey::Enter | HostKey::KeypadEnter => Some(Key::ENTER),
        HostKey::LeftShift | HostKey::RightShift => Some(Key::CAPS_SHIFT),
        _ => SYMBOL_SHIFTS.contains(&key).then_some(Key::SYMBOL_SHIFT),
    }
}

fn typing(character: char, key: Option<Key>) -> Option<Stroke> {
    let code = charset::from_unicode(character)?;
    let own_key = if code.is_ascii_alphabetic() { Key::with_legend(code) } else { None };
    Stroke::typing(code, own_key.or(key))
}

/// The stroke for a key that is mapped regardless of any character that it types, such as Enter or
/// an arrow. Returns `None` for any other key.
fn special_key(key: HostKey) -> Option<Stroke> {
    let editing = |code| Stroke::typing(code, None);
    match key {
        HostKey::Enter | HostKey::KeypadEnter => Some(Stroke::keys(Key::ENTER)),
        _ if key.is_modifier() => same_key(key).map(Stroke::keys),
        HostKey::Escape => Some(Stroke::keys(Keys::BREAK)),
        HostKey::Tab => Some(Stroke::keys(Keys::EXTENDED_MODE)),
        HostKey::Backspace | HostKey::Delete => editing(control::DELETE),
        HostKey::Left => editing(control::LEFT),
        HostKey::Right => editing(control::RIGHT),
        HostKey::Up => editing(control::UP),
        HostKey::Down => editing(control::DOWN),
        // The Spectrum's CAPS SHIFT with 1, 2, 3, 4 or 9 needs a PC key of its own, because a PC's
        // Shift with a digit types the symbol on that keycap.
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
