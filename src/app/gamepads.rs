//! Turns the input from any gamepad or joystick into events for twelve buttons and a player's number.

use super::events::{HostEvent, PadButton};

/// How far a stick must move, as a fraction of its travel, to press a direction. The direction is
/// released when the stick returns to `RELEASED_AT`.
const PRESSED_AT: f32 = 0.5;
const RELEASED_AT: f32 = 0.35;

/// A change in the state of a gamepad.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadChange {
    /// A button or an axis has moved. The fields are the device's own number for it, the two
    /// buttons that it stands for, and its value. A value of -1 presses the first button, 1 presses
    /// the second, and 0 presses neither.
    Moved(u32, [PadButton; 2], f32),
    Unplugged,
}

impl PadChange {
    pub fn button(number: u32, button: PadButton, is_down: bool) -> Self {
        Self::Moved(number, [button; 2], f32::from(is_down))
    }
}

/// A gamepad that is in use.
struct Pad {
    device: usize,
    /// The device's buttons and axes that are pressed, by number, each with the `PadButton` that it
    /// stands for.
    pressed: Vec<(u32, PadButton)>,
}

#[derive(Default)]
pub struct Gamepads {
    /// The gamepads, indexed by their numbers. A gamepad takes the first free slot when it is first
    /// used, so a gamepad that is never used belongs to no player.
    pads: Vec<Option<Pad>>,
}

impl Gamepads {
    /// Returns the events that result from a change. `device` is any number that identifies the
    /// device.
    pub fn follow(&mut self, device: usize, change: PadChange) -> Vec<HostEvent> {
        let own =
            self.pads.iter().position(|pad| pad.as_ref().is_some_and(|it| it.device == device));
        let free = || self.pads.iter().position(Option::is_none).unwrap_or(self.pads.len());
        let index = own.unwrap_or_else(free);
        self.pads.resize_with(self.pads.len().max(index + 1), || None);
        let before = self.pads[index].take().map_or(Vec::new(), |pad| pad.pressed);
        let mut after = Vec::new();
        if let PadChange::Moved(number, buttons, value) = change {
            let button = buttons[usize::from(value > 0.0)];
            let threshold =
                if before.contains(&(number, button)) { RELEASED_AT } else { PRESSED_AT };
            after.extend(before.iter().filter(|(other, _)| *other != number));
            after.extend((value.abs() > threshold).then_some((number, button)));
            let is_used = own.is_some() || !after.is_empty();
            self.pads[index] = is_used.then(|| Pad { device, pressed: after.clone() });
        }
        let changes = |from: &[(u32, PadButton)], to: &[(u32, PadButton)], is_down| {
            let lacking = from.iter().filter(|(_, button)| to.iter().all(|it| it.1 != *button));
            Vec::from_iter(lacking.map(|&(_, button)| HostEvent::Gamepad(index, button, is_down)))
        };
        [changes(&before, &after, false), changes(&after, &before, true)].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use HostEvent::Gamepad;
    use PadButton::{A, Left, Right};

    fn events(reports: &[(usize, PadChange)]) -> Vec<HostEvent> {
        let mut gamepads = Gamepads::default();
        reports.iter().flat_map(|&(device, change)| gamepads.follow(device, change)).collect()
    }

    fn stick(value: f32) -> PadChange {
        PadChange::Moved(0, [Left, Right], value)
    }

    #[test]
    fn a_stick_does_not_chatter_and_shares_its_directions_with_the_pad() {
        let reports = [0.45, 0.55, 0.45, 0.55, -0.9].map(stick).into_iter();
        let reports = reports.chain([
            PadChange::button(1, Left, true),
            stick(0.0),
            PadChange::button(1, Left, false),
        ]);
        assert_eq!(
            events(&Vec::from_iter(reports.map(|change| (7, change)))),
            [
                Gamepad(0, Right, true),
                Gamepad(0, Right, false),
                Gamepad(0, Left, true),
                Gamepad(0, Left, false)
            ]
        );
    }

    #[test]
    fn the_first_to_be_used_is_the_first_players_and_unplugging_lets_go() {
        let fire = PadChange::button(2, A, true);
        assert_eq!(
            events(&[(5, stick(0.1)), (6, fire), (5, fire), (6, PadChange::Unplugged), (9, fire)]),
            [Gamepad(0, A, true), Gamepad(1, A, true), Gamepad(0, A, false), Gamepad(0, A, true)]
        );
    }
}
