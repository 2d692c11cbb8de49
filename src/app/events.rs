//! What a host reports of the user.

use crate::hardware::machine::{Key, MouseButton};
use crate::ui::{HostKey, Input};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostEvent {
    /// A key has gone down. This comes again, with its character, for each auto-repeat.
    Down(HostKey),
    Up(HostKey),
    /// A character has been typed. It follows its key's `Down`, if the host knows the key.
    Character(char),
    FocusLost,
    Mouse(Input),
    /// A button has gone down if true, and up if false. A click also comes as a `Mouse` event.
    MouseButton(MouseButton, bool),
    /// The same for a gamepad. They are numbered from zero, in the order of their first use.
    Gamepad(usize, PadButton, bool),
    /// The same for a finger on one of the Spectrum's own keys, on a touch screen.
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
    /// The lowest of the four under the right thumb, or the one on its left.
    A,
    /// Either of the other two.
    B,
    LeftShoulder,
    RightShoulder,
    Select,
    Start,
}
