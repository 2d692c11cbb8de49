//! Presses and releases what the players' joysticks are mapped to.
//!
//! A control releases what it pressed, even if the mapping has changed while it was held.

use crate::app::joystick::{Mapping, PLAYERS};
use crate::emulator::{Command, Input, Source};
use crate::hardware::machine::Switch;

/// The first `Source` number for the keys that the players' joysticks press.
const FIRST_SOURCE: u32 = 0x1000;
/// The frames for which autofire holds the button down, and then for which it leaves it up.
const AUTOFIRE_FRAMES: u64 = 4;

#[derive(Default)]
pub struct Joysticks {
    pub mappings: [Mapping; PLAYERS],
    /// Whether a program is using each player's joystick.
    pub is_in_use: [bool; PLAYERS],
    held: Vec<HeldControl>,
    has_tried_missing_control: bool,
}

struct HeldControl {
    player: usize,
    switch: Switch,
    input: Input,
    /// The frames since the control was pressed.
    frames: u64,
}

impl HeldControl {
    fn command(&self, is_down: bool) -> Command {
        self.input.command(source(self.player, self.switch), is_down)
    }
}

impl Joysticks {
    pub fn press(&mut self, player: usize, switch: Switch) -> Option<Command> {
        let Some(input) = self.mappings[player].input(switch) else {
            self.has_tried_missing_control |= player == 0;
            return None;
        };
        if input.key().is_some() && !self.is_in_use[player] {
            return None;
        }
        // A key and a gamepad may both be holding the control.
        if let Some(held) = self.held.iter().find(|it| (it.player, it.switch) == (player, switch)) {
            return Some(held.command(true));
        }
        self.held.push(HeldControl { player, switch, input, frames: 0 });
        self.held.last().map(|held| held.command(true))
    }

    pub fn release(&mut self, player: usize, switch: Switch) -> Vec<Command> {
        let released = self.held.extract_if(.., |it| (it.player, it.switch) == (player, switch));
        let mut commands = Vec::from_iter(released.map(|held| held.command(false)));
        // At BASIC's editor, a gamepad presses a cursor key from the same source.
        commands.push(Command::KeyUp(source(player, switch)));
        commands
    }

    /// Whether the first player has pressed a control that is mapped to nothing, since the last call.
    pub fn take_missing_control(&mut self) -> bool {
        std::mem::take(&mut self.has_tried_missing_control)
    }

    /// The commands that make each held fire button go up and down. Call it after each frame.
    pub fn autofire(&mut self) -> Vec<Command> {
        let mut commands = Vec::new();
        for held in self.held.iter_mut().filter(|held| held.switch == Switch::Fire) {
            held.frames += 1;
            if held.frames.is_multiple_of(AUTOFIRE_FRAMES) {
                commands.push(held.command(held.frames.is_multiple_of(2 * AUTOFIRE_FRAMES)));
            }
        }
        commands
    }
}

pub fn source(player: usize, switch: Switch) -> Source {
    Source::Host(FIRST_SOURCE + 0x100 * player as u32 + switch as u32)
}
