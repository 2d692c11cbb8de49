//! Reads the printer's paper as text, and prints the ROM's rows of dots without a printer.

use super::screen_text::Alphabet;
use crate::basic::charset::UNKNOWN_SHAPE;
use crate::hardware::cpu::Registers;
use crate::hardware::machine::{COLUMNS, Machine, PaperRow};

/// The rows of dots in a line of text.
pub const LINE_HEIGHT: usize = 8;

/// The lines of text on some rows of paper, without trailing spaces. A cell that is not a character is
/// read as it would be on the screen. Text need not start at a multiple of eight rows.
pub fn lines(mut rows: &[PaperRow], alphabet: &Alphabet) -> Vec<String> {
    let read = |rows: &[PaperRow]| {
        let shape =
            |column| std::array::from_fn(|line| rows.get(line).map_or(0, |row| row[column]));
        alphabet.read(std::array::from_fn(shape)).trim_end().to_owned()
    };
    let mut lines = Vec::new();
    while !rows.is_empty() {
        let is_text = |&skipped: &usize| {
            let line = read(&rows[skipped..]);
            !line.contains(UNKNOWN_SHAPE) && (skipped == 0 || line.contains(char::is_alphanumeric))
        };
        let skipped = (0..LINE_HEIGHT.min(rows.len())).find(is_text).unwrap_or(0);
        lines.push(read(&rows[skipped..]));
        rows = rows.get(skipped + LINE_HEIGHT..).unwrap_or_default();
    }
    lines
}

/// Does the work of COPY-LINE at once: puts the row of dots at HL on the paper, and returns to the caller.
/// Call it at `Landmark::CopyLine`.
pub fn copy_line(machine: &mut Machine) {
    let registers = machine.cpu.registers();
    let memory = machine.memory();
    let row = std::array::from_fn(|column| memory.byte(registers.hl.wrapping_add(column as u16)));
    machine.paper_mut().push(row);
    machine.set_registers(&Registers {
        hl: registers.hl.wrapping_add(COLUMNS as u16),
        pc: machine.stack_word(0),
        sp: registers.sp.wrapping_add(2),
        ..registers
    });
}
