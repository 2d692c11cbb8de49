//! Decides where each of the user's keys and buttons belongs: to a shortcut, a menu, or the
//! Spectrum.

use std::time::Duration;

use super::events::{HostEvent, PadButton};
use super::keymap::{self, JoystickSetup, Keymap};
use super::lone_shift::LoneShift;
use crate::hardware::machine::Key;
use crate::session::Session;
use crate::ui::{Action, HostKey, Input, KeyScheme, Menu, Shortcut};

/// The rows that Page Up and Page Down move in a menu.
const PAGE: isize = 10;
/// How long a gamepad button is held before it first repeats. `REPEAT_PERIOD` is the time between
/// later repeats.
const REPEAT_DELAY: Duration = Duration::from_millis(400);
const REPEAT_PERIOD: Duration = Duration::from_millis(80);

/// The part of the app that receives the user's input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    Spectrum,
    /// A gamepad is moving the cursor of the on-screen keyboard. The host's keys still go to the
    /// Spectrum.
    ScreenKeyboard,
    Menu,
    /// The "Define keys" menu is waiting for the user to press a Spectrum key.
    KeyWanted,
    /// The menu that chooses the PC's own joystick keys is waiting for one.
    HostKeyWanted,
}

/// An event that is for the app itself, and not for the Spectrum.
pub enum Intent {
    Action(Action),
    Input(Input),
    /// The Spectrum key that a menu has asked for, or `None` if the user has skipped the question.
    Key(Option<Key>),
    /// The PC key that a menu has asked for, or `None` if the user has skipped the question.
    HostKey(Option<HostKey>),
    /// Shows the on-screen keyboard with a cursor for a gamepad, or hides the keyboard.
    PadKeyboard,
}

#[derive(Default)]
pub struct Controls {
    scheme: KeyScheme,
    keymap: Keymap,
    down: Vec<HostKey>,
    lone_shift: LoneShift,
    /// The action whose key or button is being held (rewind or fast-forward), paired with the
    /// release event that will end it.
    held: Option<(HostEvent, Action)>,
    /// The gamepad's number, the button that is held on it in a menu or on the on-screen keyboard,
    /// and the time of the button's next auto-repeat.
    repeating: Option<(usize, PadButton, Option<Duration>)>,
}

/// Splits events into groups. A key press and the character that it types form one group, and every
/// other event is a group by itself.
pub fn groups(events: &[HostEvent]) -> impl Iterator<Item = &[HostEvent]> {
    events.chunk_by(|a, b| matches!((a, b), (HostEvent::Down(_), HostEvent::Character(_))))
}

impl Controls {
    pub fn new(scheme: KeyScheme) -> Self {
        Self { scheme, ..Self::default() }
    }

    pub fn held(&self) -> Option<&Action> {
        self.held.as_ref().map(|(_, action)| action)
    }

    /// The shift key that was tapped on a touch screen, if any. It will be pressed with the next
    /// key.
    #[cfg(any(test, feature = "web"))]
    pub fn waiting_shift(&self) -> Option<Key> {
        self.keymap.touch.waiting_shift
    }

    /// Makes each held fire button go up and down. Call it after each frame, while autofire is on.
    pub fn autofire(&mut self, session: &mut Session) {
        self.keymap.autofire().into_iter().for_each(|command| session.apply(command));
    }

    /// Whether the first player has pressed a control that is mapped to nothing, since the last call.
    pub fn take_missing_control(&mut self) -> bool {
        self.keymap.take_missing_control()
    }

    /// Returns the next auto-repeat of a held gamepad button, if one is due. A gamepad has no
    /// auto-repeat of its own.
    pub fn repeat(&mut self, now: Duration) -> Option<Input> {
        let (_, button, due) = self.repeating.as_mut()?;
        if now < *due.get_or_insert(now + REPEAT_DELAY) {
            return None;
        }
        *due = Some(now + REPEAT_PERIOD);
        pad_input(*button)
    }

    /// Routes one group of events from [`groups`]. Returns what the app should do, or `None` if the
    /// group went to the emulator or needs nothing more.
    pub fn route(
        &mut self,
        group: &[HostEvent],
        focus: Focus,
        joysticks: JoystickSetup,
        session: &mut Session,
    ) -> Option<Intent> {
        let event = *group.first()?;
        self.keymap.set_joysticks(joysticks, session.emulator());
        for key in self.unreported_releases(event) {
            self.route(&[HostEvent::Up(key)], focus, joysticks, session);
        }
        let is_repeat = self.follow(event);
        let has_menu = matches!(focus, Focus::Menu | Focus::KeyWanted | Focus::HostKeyWanted);
        match (self.shortcut(event, has_menu), event) {
            (Some(action @ (Action::Rewind | Action::FastForward)), _) => {
                self.lone_shift.take_back(session);
                self.held.get_or_insert((release_of(event), action));
                None
            }
            (Some(action), _) => {
                self.lone_shift.take_back(session);
                (!is_repeat || action == Action::NextFrame).then_some(Intent::Action(action))
            }
            (None, HostEvent::Mouse(input)) => Some(Intent::Input(input)),
            (None, HostEvent::Gamepad(_, PadButton::Select, true)) if !has_menu => {
                Some(Intent::PadKeyboard)
            }
            (None, HostEvent::Gamepad(pad, button, true)) if focus != Focus::Spectrum => {
                let repeats =
                    !matches!(button, PadButton::A | PadButton::B | PadButton::X | PadButton::Y);
                self.repeating = repeats.then_some((pad, button, None));
                pad_input(button).map(Intent::Input)
            }
            (None, HostEvent::Touch(key, true)) if has_menu => {
                (focus == Focus::KeyWanted).then_some(Intent::Key(Some(key)))
            }
            (None, HostEvent::Down(_) | HostEvent::Character(_)) if has_menu => {
                self.keymap.ignore_until_released(event);
                match focus {
                    Focus::KeyWanted | Focus::HostKeyWanted if is_repeat => None,
                    Focus::HostKeyWanted => wanted_host_key(event),
                    Focus::KeyWanted => wanted_key(event),
                    _ => group.iter().find_map(|&event| menu_input(event)).map(Intent::Input),
                }
            }
            (None, _) => {
                self.lone_shift.follow(event, &self.down, session);
                self.keymap.translate(group).into_iter().for_each(|command| session.apply(command));
                None
            }
        }
    }

    /// The keys to treat as released because of `event`. A Mac does not report the release of a key
    /// while Command is down. So when Command comes up, the other keys are taken to be up too.
    fn unreported_releases(&self, event: HostEvent) -> Vec<HostKey> {
        let is_command_up = matches!(event, HostEvent::Up(key)
            if self.scheme == KeyScheme::Mac && HostKey::SUPERS.contains(&key) && self.down.contains(&key));
        self.down.iter().copied().filter(|key| is_command_up && !key.is_modifier()).collect()
    }

    /// Updates the record of which keys and buttons are held. Returns whether `event` is an
    /// auto-repeat.
    fn follow(&mut self, event: HostEvent) -> bool {
        match event {
            HostEvent::Down(key) if self.down.contains(&key) => return true,
            HostEvent::Down(key) => self.down.push(key),
            HostEvent::Up(key) => self.down.retain(|&other| other != key),
            HostEvent::FocusLost => self.down.clear(),
            _ => {}
        }
        let ends = |release: HostEvent| event == release || event == HostEvent::FocusLost;
        self.held.take_if(|(release, _)| ends(*release));
        self.repeating.take_if(|(pad, button, _)| ends(HostEvent::Gamepad(*pad, *button, false)));
        false
    }

    fn shortcut(&self, event: HostEvent, has_menu: bool) -> Option<Action> {
        let key = match event {
            HostEvent::Down(key) => key,
            HostEvent::Gamepad(_, button, true) => return pad_shortcut(button, has_menu),
            _ => return None,
        };
        let is_down = |keys: [HostKey; 2]| keys.iter().any(|key| self.down.contains(key));
        let has_command = self.scheme == KeyScheme::Mac && is_down(HostKey::SUPERS);
        let keys = match [HostKey::SHIFTS, HostKey::CTRLS, HostKey::ALTS].map(is_down) {
            [false, false, false] if has_command => Shortcut::Command(key),
            [false, false, false] => Shortcut::Plain(key),
            [true, false, false] => Shortcut::Shift(key),
            [false, true, false] => Shortcut::Ctrl(key),
            [false, false, true] if matches!(key, HostKey::Enter | HostKey::KeypadEnter) => {
                return Some(Action::FullScreen);
            }
            // No other shortcut uses Alt or several modifiers. Alt with a function key is left to the
            // desktop.
            _ => return None,
        };
        Action::for_shortcut(keys, self.scheme)
    }
}

fn release_of(press: HostEvent) -> HostEvent {
    match press {
        HostEvent::Down(key) => HostEvent::Up(key),
        HostEvent::Gamepad(pad, button, _) => HostEvent::Gamepad(pad, button, false),
        _ => HostEvent::FocusLost,
    }
}

fn pad_shortcut(button: PadButton, has_menu: bool) -> Option<Action> {
    match button {
        PadButton::Start => Some(Action::Show(Menu::Main)),
        PadButton::LeftShoulder if !has_menu => Some(Action::Rewind),
        PadButton::RightShoulder if !has_menu => Some(Action::FastForward),
        _ => None,
    }
}

fn pad_input(button: PadButton) -> Option<Input> {
    Some(match button {
        PadButton::Up => Input::Move(-1),
        PadButton::Down => Input::Move(1),
        PadButton::Left => Input::Left,
        PadButton::Right => Input::Right,
        PadButton::A | PadButton::X => Input::Enter,
        PadButton::B => Input::Escape,
        PadButton::Y => Input::Details,
        PadButton::LeftShoulder => Input::Move(-PAGE),
        PadButton::RightShoulder => Input::Move(PAGE),
        PadButton::Select | PadButton::Start => return None,
    })
}

fn menu_input(event: HostEvent) -> Option<Input> {
    Some(match event {
        HostEvent::Down(HostKey::Up) => Input::Move(-1),
        HostEvent::Down(HostKey::Down) => Input::Move(1),
        HostEvent::Down(HostKey::Left) => Input::Left,
        HostEvent::Down(HostKey::Right) => Input::Right,
        HostEvent::Down(HostKey::PageUp) => Input::Move(-PAGE),
        HostEvent::Down(HostKey::PageDown) => Input::Move(PAGE),
        HostEvent::Down(HostKey::Home) => Input::Move(isize::MIN),
        HostEvent::Down(HostKey::End) => Input::Move(isize::MAX),
        HostEvent::Down(HostKey::Enter | HostKey::KeypadEnter) => Input::Enter,
        HostEvent::Down(HostKey::Escape) => Input::Escape,
        HostEvent::Down(HostKey::Backspace) => Input::Backspace,
        HostEvent::Down(HostKey::Tab) => Input::Details,
        HostEvent::Character(character) => Input::Character(character),
        _ => return None,
    })
}

fn wanted_key(event: HostEvent) -> Option<Intent> {
    let key = match event {
        HostEvent::Down(HostKey::Escape) => return Some(Intent::Input(Input::Escape)),
        HostEvent::Down(HostKey::Tab) => return Some(Intent::Key(None)),
        HostEvent::Down(key) => keymap::same_key(key),
        // On a French keyboard, a digit arrives only as a character, with no matching key event.
        HostEvent::Character(character) => Key::with_letter_or_digit(character.try_into().ok()?),
        _ => None,
    };
    key.map(Some).map(Intent::Key)
}

fn wanted_host_key(event: HostEvent) -> Option<Intent> {
    match event {
        HostEvent::Down(HostKey::Escape) => Some(Intent::Input(Input::Escape)),
        HostEvent::Down(HostKey::Tab) => Some(Intent::HostKey(None)),
        // A key that has no name could not be read back from the settings.
        HostEvent::Down(key) => {
            HostKey::named(&key.to_string()).map(|_| Intent::HostKey(Some(key)))
        }
        _ => None,
    }
}
