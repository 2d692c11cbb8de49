//! One of the things that a player can hold down: a key, or a switch of the Kempston joystick.

use super::core::{Command, Source, Stroke};
use crate::hardware::machine::{Key, Switch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Key(Key),
    Joystick(Switch),
}

impl Input {
    pub fn all() -> impl Iterator<Item = Self> {
        Key::all().map(Self::Key).chain(Switch::ALL.map(Self::Joystick))
    }

    pub fn key(self) -> Option<Key> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }

    /// The command that presses or releases the input. `source` identifies who holds a key.
    pub fn command(self, source: Source, is_down: bool) -> Command {
        match self {
            Self::Key(key) if is_down => Command::KeyDown(source, Stroke::keys(key)),
            Self::Key(_) => Command::KeyUp(source),
            Self::Joystick(switch) => Command::Joystick(switch, is_down),
        }
    }

    /// The command that presses or releases the input at exactly the next frame, as a script does.
    pub fn exact_command(self, is_down: bool) -> Command {
        self.command(Source::Script(self.key().unwrap_or(Key::SPACE)), is_down)
    }
}
