//! Sends each of the user's keys to where it belongs: a shortcut, the menu, or the Spectrum.

use std::io::Write;

use minifb::Key as HostKey;

use super::keymap::{HostEvent, Keymap};
use crate::app::{App, Request};
use crate::script::Session;
use crate::ui::{Action, Input};

const PAGE: isize = 10;

#[derive(Default)]
pub struct Controls {
    keymap: Keymap,
    down: Vec<HostKey>,
    /// Rewinding or fast-forwarding, until this key comes up.
    held: Option<(HostKey, Action)>,
}

impl Controls {
    pub fn held(&self) -> Option<&Action> {
        self.held.as_ref().map(|(_, action)| action)
    }

    pub fn take(
        &mut self,
        events: &[HostEvent],
        size: (usize, usize),
        app: &mut App,
        session: &mut Session<impl Write>,
    ) -> Vec<Request> {
        let (mut requests, mut rest) = (Vec::new(), events);
        while let [event, after @ ..] = rest {
            // A key and its character stay together.
            let has_character =
                matches!((event, after), (HostEvent::Down(_), [HostEvent::Character(_), ..]));
            let group;
            (group, rest) = rest.split_at(1 + usize::from(has_character));
            let is_repeat = self.follow(*event);
            match (self.shortcut(*event), *event) {
                (Some(action @ (Action::Rewind | Action::FastForward)), HostEvent::Down(key)) => {
                    self.held.get_or_insert((key, action));
                }
                (Some(action), _) if !is_repeat || action == Action::NextFrame => {
                    requests.extend(app.perform(action, session))
                }
                (Some(_), _) => {}
                (None, HostEvent::Mouse(input)) => requests.extend(app.take(input, size, session)),
                (None, HostEvent::Down(_) | HostEvent::Character(_)) if app.has_menu() => {
                    let input = group.iter().find_map(|&event| menu_input(event));
                    requests.extend(input.and_then(|input| app.take(input, size, session)));
                    self.keymap.ignore_until_released(*event);
                }
                (None, _) => {
                    self.keymap.aim_joystick(app.settings.joystick, &session.emulator);
                    self.keymap
                        .translate(group)
                        .into_iter()
                        .for_each(|command| session.emulator.apply(command));
                }
            }
        }
        requests
    }

    /// Returns whether it is an auto-repeat.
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

    fn shortcut(&self, event: HostEvent) -> Option<Action> {
        let HostEvent::Down(key) = event else { return None };
        let prefix = |keys: [HostKey; 2], name| {
            if keys.iter().any(|key| self.down.contains(key)) { name } else { "" }
        };
        // Alt with a function key is the desktop's.
        let alt = prefix([HostKey::LeftAlt, HostKey::RightAlt], "Alt+");
        let ctrl = prefix([HostKey::LeftCtrl, HostKey::RightCtrl], "Ctrl+");
        let shift = prefix([HostKey::LeftShift, HostKey::RightShift], "Shift+");
        Action::for_keys(&format!("{alt}{ctrl}{shift}{key:?}"))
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
        HostEvent::Down(HostKey::Enter | HostKey::NumPadEnter) => Input::Enter,
        HostEvent::Down(HostKey::Escape) => Input::Escape,
        HostEvent::Down(HostKey::Backspace) => Input::Backspace,
        HostEvent::Character(character) => Input::Character(character),
        _ => return None,
    })
}
