//! The ROM's line editor, seen from outside.

use super::sysvars::{self, E_LINE, K_CUR, KEY_WAITING, LAST_K, MODE, WORKSP};
use crate::basic::charset::control::ENTER;
use crate::basic::spelling::Purpose;
use crate::machine::{Machine, Memory};

/// Who is waiting at `Landmark::KeyWanted` and `Landmark::KeyTaken`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asker {
    Editor,
    Scroll,
    Other,
}

/// What the cursor says that the next key will give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The K, L and C cursors.
    Letters,
    Extended,
    Graphics,
}

/// Where WAIT-KEY and the editor return to.
const IN_EDITOR: u16 = 0x0F3B;
const IN_SCROLL: u16 = 0x0CB6;
const IN_MAIN_LOOP: u16 = 0x12B4;

pub fn asker(machine: &Machine) -> Asker {
    match machine.stack_word(3) {
        IN_EDITOR => Asker::Editor,
        IN_SCROLL => Asker::Scroll,
        _ => Asker::Other,
    }
}

/// At `Landmark::LineEntered`, whether the line goes to the ROM's main loop and not to a program.
pub fn line_goes_to_main_loop(machine: &Machine) -> bool {
    machine.stack_word(1) == IN_MAIN_LOOP
}

/// Does what the keyboard interrupt does when it has decoded a key.
pub fn give_key(memory: &mut Memory, code: u8) {
    memory.set_byte(LAST_K, code);
    KEY_WAITING.set(memory, true);
}

pub fn mode(memory: &Memory) -> Mode {
    match memory.byte(MODE) {
        0 => Mode::Letters,
        1 => Mode::Extended,
        _ => Mode::Graphics,
    }
}

pub fn purpose(memory: &Memory) -> Purpose {
    if !sysvars::IN_INPUT.is_set(memory) {
        Purpose::Command
    } else if sysvars::INPUT_IS_LINE.is_set(memory) {
        Purpose::LineInput
    } else if sysvars::INPUT_IS_NUMBER.is_set(memory) {
        Purpose::NumberInput
    } else {
        Purpose::StringInput
    }
}

pub fn before_cursor(memory: &Memory) -> &[u8] {
    let start = if purpose(memory) == Purpose::Command { E_LINE } else { WORKSP };
    sysvars::between(memory, memory.word(start), memory.word(K_CUR))
}

pub fn after_cursor(memory: &Memory) -> &[u8] {
    let rest = memory.unpaged(memory.word(K_CUR), usize::MAX);
    rest.split(|&byte| byte == ENTER).next().unwrap_or(rest)
}

pub fn line_is_empty(memory: &Memory) -> bool {
    before_cursor(memory).is_empty() && after_cursor(memory).is_empty()
}
