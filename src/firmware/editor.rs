//! The line editor of 48 BASIC, seen from outside.
//!
//! The editor takes one line at a time at the bottom of the screen: a command, a line of the
//! program, or the answer to an INPUT. It does not read the keyboard itself. The interrupt handler
//! does that, and leaves each key's code in a system variable.

use super::addresses::returns;
use super::sysvars::{self, E_LINE, K_CUR, KEY_WAITING, LAST_K, MODE, WORKSP};
use crate::basic::charset::control::ENTER;
use crate::basic::spelling::Purpose;
use crate::hardware::machine::{Machine, Memory};

/// The part of the ROM that is waiting for a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asker {
    Editor,
    /// The "scroll?" prompt, which comes when printing has filled the screen.
    Scroll,
    Other,
}

/// How the editor will read the next key. It shows this as a letter in the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The K, L and C cursors: keywords, letters and capitals.
    Letters,
    /// The E cursor: the keywords and symbols that are printed above and below the keys.
    Extended,
    /// The G cursor: block graphics and user-defined graphics.
    Graphics,
}

/// The part of the ROM that is waiting for a key. Call it at `Landmark::KeyWanted` or
/// `Landmark::KeyTaken`.
pub fn asker(machine: &Machine) -> Asker {
    asker_by_stack(machine.cpu.sp(), machine.memory())
}

/// The part of the ROM that is waiting for a key, judged by the return address on the stack.
pub fn asker_by_stack(sp: u16, memory: &Memory) -> Asker {
    match memory.stack_word(sp, 3) {
        returns::TO_EDITOR => Asker::Editor,
        returns::TO_SCROLL => Asker::Scroll,
        _ => Asker::Other,
    }
}

/// Whether the entered line goes to the ROM's main loop. If not, it is the answer to a program's
/// INPUT. Call it at `Landmark::LineEntered`.
pub fn line_goes_to_main_loop(machine: &Machine) -> bool {
    machine.stack_word(1) == returns::TO_MAIN_LOOP
}

/// Hands the ROM a key's code, as the keyboard interrupt does when it has decoded a key.
pub fn give_key(machine: &mut Machine, code: u8) {
    machine.poke(LAST_K, &[code]);
    KEY_WAITING.set(machine, true);
}

pub fn mode(memory: &Memory) -> Mode {
    match memory.byte(MODE) {
        0 => Mode::Letters,
        1 => Mode::Extended,
        _ => Mode::Graphics,
    }
}

/// Whether the line that is being edited is a command or the answer to an INPUT, and if so which
/// kind of INPUT.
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

/// The bytes of the line being edited, up to the cursor.
pub fn before_cursor(memory: &Memory) -> &[u8] {
    let start = if purpose(memory) == Purpose::Command { E_LINE } else { WORKSP };
    sysvars::between(memory, memory.word(start), memory.word(K_CUR))
}

/// The bytes of the line being edited, from the cursor to the end.
pub fn after_cursor(memory: &Memory) -> &[u8] {
    let rest = memory.unpaged(memory.word(K_CUR), usize::MAX);
    rest.split(|&byte| byte == ENTER).next().unwrap_or(rest)
}

pub fn line_is_empty(memory: &Memory) -> bool {
    before_cursor(memory).is_empty() && after_cursor(memory).is_empty()
}
