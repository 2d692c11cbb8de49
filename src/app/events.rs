//! The input events that a host reports.

use crate::hardware::machine::{Key, MouseButton};
use crate::ui::{HostKey, Input};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostEvent {
    /// A key has gone down. Each auto-repeat sends this event again, followed by its `Character`.
    Down(HostKey),
    Up(HostKey),
    /// A character has been typed. It follows its key's `Down`, if the host knows the key.
    Character(char),
    /// The keyboard has gone elsewhere, so no key's release will be reported.
    FocusLost,
    /// The user has gone to another window (`false`), or has come back (`true`).
    Present(bool),
    Mouse(Input),
    /// A mouse button has gone down (`true`) or up (`false`). A click also comes as a `Mouse`
    /// event.
    MouseButton(MouseButton, bool),
    /// A gamepad's button has gone down (`true`) or up (`false`). Gamepads are numbered from zero,
    /// in the order of their first use.
    Gamepad(usize, PadButton, bool),
    /// A finger has pressed (`true`) or released (`false`) a Spectrum key on a touch screen.
    #[cfg_attr(not(feature = "web"), allow(dead_code))]
    Touch(Key, bool),
}

/// A button of a gamepad. Its stick counts as the four directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadButton {
    Up,
    Down,
    Left,
    Right,
    /// The four face buttons, named as on an Xbox pad: A at the bottom, B on the right, X on the left
    /// and Y at the top.
    A,
    B,
    X,
    Y,
    LeftShoulder,
    RightShoulder,
    Select,
    Start,
}
