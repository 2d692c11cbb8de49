//! Reads gamepads on Windows and macOS through the gilrs crate, which maps them all to one layout.

use std::sync::mpsc::Sender;

use gilrs::{Axis, Button, EventType, Gilrs};

use super::Report;
use crate::app::{PadButton, PadChange};

/// The offset that is added to an axis's index to give its control number. It is above every
/// button's index, so axes and buttons never share a number.
const FIRST_AXIS: u32 = 0x100;

pub fn watch(reports: &Sender<Report>) {
    let Ok(mut library) = Gilrs::new() else { return };
    loop {
        if let Some(event) = library.next_event_blocking(None)
            && let Some(change) = change_of(event.event)
        {
            let _ = reports.send((event.id.into(), change));
        }
    }
}

fn change_of(event: EventType) -> Option<PadChange> {
    Some(match event {
        EventType::ButtonPressed(it, _) => PadChange::button(it as u32, button(it)?, true),
        EventType::ButtonReleased(it, _) => PadChange::button(it as u32, button(it)?, false),
        EventType::AxisChanged(axis, value, _) => {
            let buttons = match axis {
                Axis::LeftStickX => [PadButton::Left, PadButton::Right],
                Axis::LeftStickY => [PadButton::Down, PadButton::Up],
                _ => return None,
            };
            PadChange::Moved(FIRST_AXIS + axis as u32, buttons, value)
        }
        EventType::Disconnected => PadChange::Unplugged,
        _ => return None,
    })
}

fn button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::A,
        Button::East => PadButton::B,
        Button::West => PadButton::X,
        Button::North => PadButton::Y,
        Button::LeftTrigger => PadButton::LeftShoulder,
        Button::RightTrigger => PadButton::RightShoulder,
        Button::Select => PadButton::Select,
        Button::Start => PadButton::Start,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        _ => return None,
    })
}
