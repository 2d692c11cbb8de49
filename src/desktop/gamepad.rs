//! Any gamepad, as the joystick: its pad or left stick moves, and its face buttons fire.

use gilrs::{Axis, Button, Gilrs};

use crate::app::HostEvent;
use crate::host::console;
use crate::machine::Switch;
use crate::session::Message;

const SWITCHES: [Switch; 5] = [Switch::Up, Switch::Down, Switch::Left, Switch::Right, Switch::Fire];
const DEAD_ZONE: f32 = 0.5;

pub struct Gamepads {
    library: Option<Gilrs>,
    closed: [bool; SWITCHES.len()],
}

impl Gamepads {
    pub fn start() -> Self {
        let library = Gilrs::new()
            .inspect_err(|error| console::line(Message::Warning(format!("no gamepads: {error}"))));
        Self { library: library.ok(), closed: Default::default() }
    }

    pub fn poll(&mut self) -> Vec<HostEvent> {
        let Some(library) = &mut self.library else { return Vec::new() };
        while library.next_event().is_some() {}
        let is_closed = |switch| {
            library.gamepads().any(|(_, pad)| {
                let (button, axis, sign) = match switch {
                    Switch::Up => (Button::DPadUp, Axis::LeftStickY, 1.0),
                    Switch::Down => (Button::DPadDown, Axis::LeftStickY, -1.0),
                    Switch::Left => (Button::DPadLeft, Axis::LeftStickX, -1.0),
                    Switch::Right => (Button::DPadRight, Axis::LeftStickX, 1.0),
                    Switch::Fire => {
                        return [Button::South, Button::East, Button::West, Button::North]
                            .into_iter()
                            .any(|button| pad.is_pressed(button));
                    }
                };
                pad.is_pressed(button) || sign * pad.value(axis) > DEAD_ZONE
            })
        };
        let before = std::mem::replace(&mut self.closed, SWITCHES.map(is_closed));
        let changes = SWITCHES
            .into_iter()
            .zip(self.closed)
            .zip(before)
            .filter(|&((_, now), before)| now != before);
        changes.map(|((switch, now), _)| HostEvent::Gamepad(switch, now)).collect()
    }
}
