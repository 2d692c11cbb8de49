//! Moves the Kempston mouse with the host's pointer, one of its counts to a Spectrum's pixel.

use super::keymap::HostEvent;
use crate::emulator::{Command, Emulator};
use crate::ui::{Input, Layout};

/// A program sees only the change in an eight-bit count, so it would take a longer jump for one in
/// the other direction. The rest of such a jump is made with the next movement.
const LONGEST_MOVE: isize = 60;

#[derive(Default)]
pub struct Pointer {
    /// The place in the picture to which the mouse has been moved so far.
    place: Option<[isize; 2]>,
}

impl Pointer {
    pub fn follow(
        &mut self,
        event: HostEvent,
        layout: impl Fn() -> Layout,
        emulator: &mut Emulator,
    ) {
        match event {
            _ if emulator.machine().add_ons().mouse.is_none() => self.place = None,
            HostEvent::Mouse(Input::Point(x, y)) => {
                let target = layout().picture_place(x, y);
                let place = self.place.get_or_insert(target);
                let [right, down] = [0, 1]
                    .map(|axis| (target[axis] - place[axis]).clamp(-LONGEST_MOVE, LONGEST_MOVE));
                *place = [place[0] + right, place[1] + down];
                emulator.apply(Command::MoveMouse(right as i16, down as i16));
            }
            HostEvent::MouseButton(button, is_down) => {
                emulator.apply(Command::MouseButton(button, is_down))
            }
            _ => {}
        }
    }
}
