//! Decides where each of the user's keys belongs: to a shortcut, the menu, or the Spectrum.

use super::keymap::{HostEvent, Keymap};
use super::settings::JoystickKind;
use crate::emulator::Emulator;
use crate::ui::{Action, HostKey, Input, Shortcut};

/// The rows that Page Up and Page Down move in a menu.
const PAGE: isize = 10;

/// An event that is for the app itself, and not for the Spectrum.
pub enum Intent {
    Action(Action),
    Input(Input),
}

#[derive(Default)]
pub struct Controls {
    keymap: Keymap,
    down: Vec<HostKey>,
    /// Rewinding or fast-forwarding, which lasts until this key comes up.
    held: Option<(HostKey, Action)>,
}

/// Cuts events into groups of one, except that a key stays with the character that it types.
pub fn groups(events: &[HostEvent]) -> impl Iterator<Item = &[HostEvent]> {
    events.chunk_by(|a, b| matches!((a, b), (HostEvent::Down(_), HostEvent::Character(_))))
}

impl Controls {
    pub fn held(&self) -> Option<&Action> {
        self.held.as_ref().map(|(_, action)| action)
    }

    /// Gives one of `groups` to the emulator, or else returns what it means to the app.
    pub fn route(
        &mut self,
        group: &[HostEvent],
        has_menu: bool,
        joystick: JoystickKind,
        emulator: &mut Emulator,
    ) -> Option<Intent> {
        let event = *group.first()?;
        let is_repeat = self.follow(event);
        match (self.shortcut(event).and_then(Action::for_shortcut), event) {
            (Some(action @ (Action::Rewind | Action::FastForward)), HostEvent::Down(key)) => {
                self.held.get_or_insert((key, action));
                None
            }
            (Some(action), _) => {
                (!is_repeat || action == Action::NextFrame).then_some(Intent::Action(action))
            }
            (None, HostEvent::Mouse(input)) => Some(Intent::Input(input)),
            (None, HostEvent::Down(_) | HostEvent::Character(_)) if has_menu => {
                self.keymap.ignore_until_released(event);
                group.iter().find_map(|&event| menu_input(event)).map(Intent::Input)
            }
            (None, _) => {
                self.keymap.aim_joystick(joystick, emulator);
                self.keymap
                    .translate(group)
                    .into_iter()
                    .for_each(|command| emulator.apply(command));
                None
            }
        }
    }

    /// Keeps track of the keys that are down. Returns whether the event is an auto-repeat.
    fn follow(&mut self, event: HostEvent) -> bool {
        match event {
            HostEvent::Down(key) if self.down.contains(&key) => return true,
            HostEvent::Down(key) => self.down.push(key),
            HostEvent::Up(key) => self.down.retain(|&other| other != key),
            HostEvent::FocusLost => self.down.clear(),
            _ => {}
        }
        self.held.take_if(|(key, _)| !self.down.contains(key));
        false
    }

    fn shortcut(&self, event: HostEvent) -> Option<Shortcut> {
        let HostEvent::Down(key) = event else { return None };
        let is_down = |keys: [HostKey; 2]| keys.iter().any(|key| self.down.contains(key));
        match [HostKey::SHIFTS, HostKey::CTRLS, HostKey::ALTS].map(is_down) {
            [false, false, false] => Some(Shortcut::Plain(key)),
            [true, false, false] => Some(Shortcut::Shift(key)),
            [false, true, false] => Some(Shortcut::Ctrl(key)),
            // Alt with a function key belongs to the desktop.
            _ => None,
        }
    }
}

fn menu_input(event: HostEvent) -> Option<Input> {
    Some(match event {
        HostEvent::Down(HostKey::Up) => Input::Move(-1),
        HostEvent::Down(HostKey::Down) => Input::Move(1),
        HostEvent::Down(HostKey::PageUp) => Input::Move(-PAGE),
        HostEvent::Down(HostKey::PageDown) => Input::Move(PAGE),
        HostEvent::Down(HostKey::Home) => Input::Move(isize::MIN),
        HostEvent::Down(HostKey::End) => Input::Move(isize::MAX),
        HostEvent::Down(HostKey::Enter | HostKey::KeypadEnter) => Input::Enter,
        HostEvent::Down(HostKey::Escape) => Input::Escape,
        HostEvent::Down(HostKey::Backspace) => Input::Backspace,
        HostEvent::Character(character) => Input::Character(character),
        _ => return None,
    })
}
