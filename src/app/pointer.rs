//! Moves the Kempston mouse with the host's pointer, by one count for each Spectrum pixel.

use super::events::HostEvent;
use crate::emulator::Command;
use crate::hardware::machine::MouseButton;
use crate::session::Session;
use crate::ui::{Input, Layout};

/// The largest mouse movement that is made at once, in Spectrum pixels. A program sees only the
/// change in an eight-bit counter, so it would mistake a longer jump for a move in the other
/// direction. The rest of such a jump is made with the next movement.
const LONGEST_MOVE: isize = 60;
/// A button stays down for at least this many frames, so that a program sees a touchpad's tap.
const SHORTEST_CLICK: u64 = 4;

#[derive(Default)]
pub struct Pointer {
    /// The x and y, in Spectrum pixels, to which the Kempston mouse has been moved so far. `None`
    /// until the pointer first moves with a mouse fitted.
    position: Option<[isize; 2]>,
    /// The frame at which a mouse button last went down. `released` has the buttons that the user
    /// has let go, but that are still down on the Spectrum.
    pressed_at: u64,
    released: Vec<MouseButton>,
}

impl Pointer {
    pub fn follow(&mut self, event: HostEvent, layout: impl Fn() -> Layout, session: &mut Session) {
        match event {
            _ if session.emulator().machine().add_ons().mouse.is_none() => self.position = None,
            HostEvent::Mouse(Input::Point(x, y)) => {
                let target = layout().picture_position(x, y);
                let position = self.position.get_or_insert(target);
                let [right, down] = [0, 1]
                    .map(|axis| (target[axis] - position[axis]).clamp(-LONGEST_MOVE, LONGEST_MOVE));
                *position = [position[0] + right, position[1] + down];
                session.apply(Command::MoveMouse(right as i16, down as i16));
            }
            HostEvent::MouseButton(button, true) => {
                self.pressed_at = session.emulator().machine().frame();
                self.released.retain(|&other| other != button);
                session.apply(Command::MouseButton(button, true));
            }
            HostEvent::MouseButton(button, false) => self.released.push(button),
            _ => {}
        }
    }

    /// Releases the Kempston mouse's buttons that the user has released, once they have been down
    /// long enough.
    pub fn release_buttons(&mut self, session: &mut Session) {
        if session.emulator().machine().frame().abs_diff(self.pressed_at) >= SHORTEST_CLICK {
            self.released.drain(..).for_each(|it| session.apply(Command::MouseButton(it, false)));
        }
    }
}
