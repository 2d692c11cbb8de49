//! Maps a PC keyboard to the Spectrum's. The character that a key types decides what is typed on
//! the Spectrum, so every layout gives what is printed on its keycaps. The physical key decides how
//! long the press lasts.

mod joysticks;

use joysticks::Joysticks;

use super::events::{HostEvent, PadButton};
use super::joystick::{Mapping, PLAYERS};
use super::pc_keys::{PcKeys, usual_control};
use super::players;
use super::touch::TouchKeys;
use crate::basic::charset::{self, control};
use crate::emulator::{Command, Emulator, Source, Stroke};
use crate::hardware::machine::{Key, Keys, Switch};
use crate::trials::keys::Control;
use crate::ui::HostKey;

/// The `Source` for a character that arrives without a key press. The sources of host keys are
/// numbered from zero.
const KEYLESS_SOURCE: Source = Source::Host(u32::MAX);
const SYMBOL_SHIFTS: [HostKey; 4] =
    [HostKey::LeftCtrl, HostKey::RightCtrl, HostKey::LeftAlt, HostKey::RightAlt];

/// How the joysticks are to be worked just now.
#[derive(Clone, Copy, Default)]
pub struct JoystickSetup {
    pub mappings: [Mapping; PLAYERS],
    /// The PC keys that work the first player's joystick besides the arrows. There are none while the
    /// game is at a menu or is taking text, where a letter has to be itself.
    pub pc_keys: PcKeys,
}

#[derive(Default)]
pub struct Keymap {
    down: Vec<HostKey>,
    /// Every host key that has been pressed in this run. A key's index here is its `Source` number.
    seen: Vec<HostKey>,
    /// The held keys whose presses went to a menu. Their auto-repeats do not go to the Spectrum
    /// either.
    ignored: Vec<HostKey>,
    joysticks: Joysticks,
    pc_keys: PcKeys,
    /// The host keys that are down and are working the first player's joystick, each with its control.
    on_joystick: Vec<(HostKey, Control)>,
    /// Whether the ROM's editor is reading the keyboard. If so, a gamepad controls the editor's
    /// cursor and menus.
    is_editing: bool,
    pub touch: TouchKeys,
}

impl Keymap {
    /// Sets the players' joystick mappings, and finds out whether a program is using them.
    pub fn set_joysticks(&mut self, setup: JoystickSetup, emulator: &Emulator) {
        self.joysticks.is_in_use = setup.mappings.map(|it| players::is_in_use(it, emulator));
        self.joysticks.mappings = setup.mappings;
        self.pc_keys = setup.pc_keys;
        self.is_editing = !emulator.is_running_program();
    }

    /// The commands that make each held fire button go up and down. Call it after each frame.
    pub fn autofire(&mut self) -> Vec<Command> {
        self.joysticks.autofire()
    }

    pub fn take_missing_control(&mut self) -> bool {
        self.joysticks.take_missing_control()
    }

    pub fn ignore_until_released(&mut self, event: HostEvent) {
        if let HostEvent::Down(key) = event
            && !self.ignored.contains(&key)
        {
            self.ignored.push(key);
        }
    }

    /// The control of the first player's joystick that a host key works, if it works one. A key that
    /// is already down keeps the meaning that it had.
    fn control(&self, key: HostKey) -> Option<Control> {
        if self.down.contains(&key) {
            return self.on_joystick.iter().find(|it| it.0 == key).map(|it| it.1);
        }
        let chosen = if self.joysticks.is_in_use[0] { self.pc_keys.control(key) } else { None };
        let has_second_button = self.joysticks.mappings[0].has_second_button();
        chosen.or(usual_control(key).filter(|&it| it != Control::Fire2 || has_second_button))
    }

    /// The commands for a gamepad's button. Gamepads alternate between the two players, so a third
    /// gamepad belongs to the first player again.
    fn gamepad_commands(&mut self, pad: usize, button: PadButton, is_down: bool) -> Vec<Command> {
        let (switch, for_editor) = match button {
            PadButton::Up => (Switch::Up, HostKey::Up),
            PadButton::Down => (Switch::Down, HostKey::Down),
            PadButton::Left => (Switch::Left, HostKey::Left),
            PadButton::Right => (Switch::Right, HostKey::Right),
            PadButton::A => (Switch::Fire, HostKey::Enter),
            PadButton::B => (Switch::Fire2, HostKey::Backspace),
            PadButton::X => (Switch::Fire3, HostKey::Enter),
            PadButton::Y => (Switch::Fire4, HostKey::Backspace),
            _ => return Vec::new(),
        };
        let player = pad % PLAYERS;
        match special_key(for_editor) {
            _ if !is_down => self.joysticks.release(player, switch),
            Some(stroke) if self.is_editing => {
                vec![Command::KeyDown(joysticks::source(player, switch), stroke)]
            }
            _ => Vec::from_iter(self.joysticks.press(player, switch)),
        }
    }

    fn release(&mut self, key: HostKey) -> Vec<Command> {
        let mut commands = Vec::new();
        for (_, control) in self.on_joystick.extract_if(.., |it| it.0 == key) {
            commands.extend(self.joysticks.release(0, control.switch()));
        }
        commands.push(Command::KeyUp(self.source(key)));
        commands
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
                    let control = self.control(key);
                    let is_repeat = self.down.contains(&key);
                    if !is_repeat {
                        self.down.push(key);
                    }
                    if self.is_desktop_shortcut(key) || self.ignored.contains(&key) {
                        continue;
                    }
                    if let Some(control) = control {
                        if !is_repeat {
                            self.on_joystick.push((key, control));
                            commands.extend(self.joysticks.press(0, control.switch()));
                        }
                        // While a program is using the joystick, its keys do nothing else.
                        if self.joysticks.is_in_use[0] {
                            continue;
                        }
                    }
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
                HostEvent::Mouse(_) | HostEvent::MouseButton(..) | HostEvent::Present(_) => {}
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

/// The Spectrum key that corresponds to a host key, if there is one.
pub fn same_key(key: HostKey) -> Option<Key> {
    match key {
        HostKey::Main(legend) | HostKey::Keypad(legend) => Key::with_letter_or_digit(legend),
        HostKey::Space => Some(Key::SPACE),
        HostKey::Enter | HostKey::KeypadEnter => Some(Key::ENTER),
        HostKey::LeftShift | HostKey::RightShift => Some(Key::CAPS_SHIFT),
        _ => SYMBOL_SHIFTS.contains(&key).then_some(Key::SYMBOL_SHIFT),
    }
}

fn typing(character: char, key: Option<Key>) -> Option<Stroke> {
    let code = charset::from_unicode(character)?;
    let own_key = if code.is_ascii_alphabetic() { Key::with_letter_or_digit(code) } else { None };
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
