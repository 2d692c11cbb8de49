//! Lets a gamepad work a game's menus, by offering the keys that the game would act on.
//!
//! While the game is not in play, the pad's A opens a row of those keys, or presses the key at once if
//! there is no choice to make. If the game asks the player to define keys, A gives a different key
//! each time, so that fire does not also become pause.

use super::events::PadButton;
use crate::emulator::{Input, Source, names};
use crate::hardware::machine::{Key, Switch};
use crate::session::Session;
use crate::trials::keys::{ActiveKeys, KeyTracker};
use crate::ui::{KeyRow, keyboard};

/// The `Source` of the keys that are pressed here. No PC key has this number.
const SOURCE: Source = Source::Host(u32::MAX - 3);
/// The fewest frames for which a chosen key is held. Many menus miss a quick tap.
const SHORTEST_HOLD: u64 = 10;
/// The most frames for which a press of A waits for the search to say what it should do.
const LONGEST_WAIT: u64 = 150;
/// The keys that A gives, in turn, after the directions have been defined.
const DEFINED_BUTTONS: &[u8] = b"m hjkl";

#[derive(Default)]
pub struct KeyOffer {
    /// The inputs in the open row, and the index of the selected one.
    row: Option<(Vec<Input>, usize)>,
    /// The frame at which A was pressed, if that press is waiting for a search to finish.
    waiting_since: Option<u64>,
    /// The input that is being held, and the first frame in which it may be released.
    held: Option<(Input, u64)>,
    is_button_down: bool,
    /// How many buttons have been defined since the pad gave a direction to a game that takes any key.
    buttons_defined: Option<usize>,
}

/// The inputs to offer for the keys that act, in the order of the keyboard.
pub fn offered(active: &ActiveKeys) -> Vec<Input> {
    let inputs = keyboard::keys().map(Input::Key).chain([Input::Joystick(Switch::Fire)]);
    inputs.filter(|&input| active.lists(input)).collect()
}

impl KeyOffer {
    pub fn is_waiting(&self) -> bool {
        self.waiting_since.is_some()
    }

    pub fn row(&self) -> Option<KeyRow> {
        let (inputs, selected) = self.row.as_ref()?;
        Some(KeyRow {
            names: inputs.iter().copied().map(names::input_name).collect(),
            selected: *selected,
        })
    }

    /// Handles a gamepad's button. `fire` is what A presses in play. Returns whether the button was
    /// used up here, so that it must not also work the joystick.
    pub fn handle(
        &mut self,
        (button, is_down): (PadButton, bool),
        fire: Option<Input>,
        found: &KeyTracker,
        session: &mut Session,
    ) -> bool {
        if button == PadButton::A {
            self.is_button_down = is_down;
        }
        if !is_down {
            return false;
        }
        if self.row.is_some() {
            self.work_row(button, session);
            return true;
        }
        if found.is_in_play() || !session.emulator().is_running_program() {
            return false;
        }
        match button {
            PadButton::A if found.is_up_to_date() => self.answer_button(fire, found, session),
            PadButton::A => {
                self.waiting_since = Some(session.emulator().machine().frame());
                false
            }
            // B opens the row even where A fires, as in a menu that the fire button also works.
            PadButton::B if found.is_up_to_date() => {
                self.open_row(offered(found.active()));
                self.row.is_some()
            }
            PadButton::Up | PadButton::Down | PadButton::Left | PadButton::Right => {
                if *found.active() == ActiveKeys::Any {
                    self.buttons_defined.get_or_insert(0);
                }
                false
            }
            _ => false,
        }
    }

    /// Releases a key that has been held long enough, and acts on a press of A that was waiting. Call
    /// it after each frame.
    pub fn follow_frame(&mut self, fire: Option<Input>, found: &KeyTracker, session: &mut Session) {
        let now = session.emulator().machine().frame();
        // The end of the hold is far ahead if the game has been rewound.
        let is_over = |(_, end): &mut (Input, u64)| now >= *end || *end > now + SHORTEST_HOLD;
        if !self.is_button_down
            && let Some((input, _)) = self.held.take_if(is_over)
        {
            session.apply(input.command(SOURCE, false));
        }
        if found.is_in_play() || !session.emulator().is_running_program() {
            self.row = None;
            self.waiting_since = None;
            self.buttons_defined = None;
        } else if found.is_up_to_date() {
            if self.waiting_since.take().is_some_and(|start| now.abs_diff(start) < LONGEST_WAIT) {
                self.answer_button(fire, found, session);
            }
            if matches!(found.active(), ActiveKeys::These(_)) {
                self.buttons_defined = None;
            }
        }
    }

    /// Does what A does outside play. Returns false if A is to fire as usual.
    fn answer_button(
        &mut self,
        fire: Option<Input>,
        found: &KeyTracker,
        session: &mut Session,
    ) -> bool {
        let active = found.active();
        let inputs = offered(active);
        match (active, &inputs[..]) {
            (ActiveKeys::Any, _) => {
                let key = self.key_for_any();
                self.press(Input::Key(key), session);
            }
            (ActiveKeys::Text, _) => self.press(Input::Key(Key::ENTER), session),
            (_, []) => return false,
            _ if fire.is_some_and(|fire| active.lists(fire)) => return false,
            (_, &[only]) => self.press(only, session),
            _ => self.open_row(inputs),
        }
        true
    }

    fn key_for_any(&mut self) -> Key {
        let Some(count) = &mut self.buttons_defined else { return Key::ENTER };
        let legend = DEFINED_BUTTONS.get(*count);
        *count += 1;
        legend.copied().and_then(Key::from_legend).unwrap_or(Key::ENTER)
    }

    fn open_row(&mut self, inputs: Vec<Input>) {
        self.row = (!inputs.is_empty()).then_some((inputs, 0));
    }

    fn work_row(&mut self, button: PadButton, session: &mut Session) {
        let Some((inputs, selected)) = &mut self.row else { return };
        match button {
            PadButton::Left | PadButton::Up => {
                *selected = (*selected + inputs.len() - 1) % inputs.len()
            }
            PadButton::Right | PadButton::Down => *selected = (*selected + 1) % inputs.len(),
            PadButton::A => {
                let input = inputs[*selected];
                self.row = None;
                self.press(input, session);
            }
            _ => self.row = None,
        }
    }

    fn press(&mut self, input: Input, session: &mut Session) {
        let end = session.emulator().machine().frame() + SHORTEST_HOLD;
        if let Some((earlier, _)) = self.held.replace((input, end)) {
            session.apply(earlier.command(SOURCE, false));
        }
        session.apply(input.command(SOURCE, true));
    }
}
