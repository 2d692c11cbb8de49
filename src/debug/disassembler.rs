//! Turns Z80 instructions into text, including the undocumented ones.
//!
//! An opcode's bits fall into three fields: a group (the top two bits), a row (the next three) and
//! a column (the last three). The row and the column mostly pick from the tables below. The
//! prefixes CB and ED select other sets of opcodes. The index prefixes DD and FD make the next
//! instruction use IX or IY in place of HL.
//!
//! An opcode first becomes a pattern, in which lower-case letters stand for what is still to be
//! filled in: `n` is a byte, `w` a word, `a` an address and `e` a relative jump. `m`, `p`, `h` and
//! `l` are (HL), HL, H and L, which an index prefix changes.

use crate::hardware::cpu::{BITS_PREFIX, EXTENDED_PREFIX, HALT, IX_PREFIX, IY_PREFIX, fields};

const BYTES: [&str; 8] = ["B", "C", "D", "E", "h", "l", "m", "A"];
const PAIRS: [&str; 4] = ["BC", "DE", "p", "SP"];
const STACKED_PAIRS: [&str; 4] = ["BC", "DE", "p", "AF"];
const CONDITIONS: [&str; 8] = ["NZ", "Z", "NC", "C", "PO", "PE", "P", "M"];
const ARITHMETIC: [&str; 8] = ["ADD A,", "ADC A,", "SUB ", "SBC A,", "AND ", "XOR ", "OR ", "CP "];
const SHIFTS: [&str; 8] = ["RLC", "RRC", "RL", "RR", "SLA", "SRA", "SLL", "SRL"];
const BLOCK: [[&str; 4]; 4] = [
    ["LDI", "CPI", "INI", "OUTI"],
    ["LDD", "CPD", "IND", "OUTD"],
    ["LDIR", "CPIR", "INIR", "OTIR"],
    ["LDDR", "CPDR", "INDR", "OTDR"],
];
/// The index of (HL) in `BYTES`.
const MEMORY: usize = 6;

pub struct Instruction {
    pub length: u16,
    pub text: String,
}

/// How an instruction may affect the call stack, for stepping over and out of routines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Call,
    Return,
    JumpToRegister,
    /// A block instruction such as LDIR, which runs again until its count ends.
    Repeat,
    /// Any other instruction, including an ordinary jump.
    Other,
}

/// Classifies the instruction that starts with these two bytes.
pub fn flow([first, second]: [u8; 2]) -> Flow {
    match (first, fields(first), fields(second)) {
        (EXTENDED_PREFIX, _, (1, _, 5)) | (_, (3, _, 0) | (3, 1, 1), _) => Flow::Return,
        (EXTENDED_PREFIX, _, (2, 6 | 7, 0..=3)) => Flow::Repeat,
        (IX_PREFIX | IY_PREFIX, _, (3, 5, 1)) | (_, (3, 5, 1), _) => Flow::JumpToRegister,
        (_, (3, _, 4 | 7) | (3, 1, 5), _) => Flow::Call,
        _ => Flow::Other,
    }
}

fn indices(opcode: u8) -> (u8, usize, usize) {
    let (group, row, column) = fields(opcode);
    (group, row.into(), column.into())
}

/// The text of an opcode that has no prefix, as a pattern in which lower-case letters stand for
/// operands.
#[rustfmt::skip]
fn plain(opcode: u8) -> String {
    let (group, row, column) = indices(opcode);
    let pair = PAIRS[row / 2];
    let is_odd = row % 2 == 1;
    match (group, column) {
        (0, 0) if row < 4 => ["NOP", "EX AF,AF'", "DJNZ e", "JR e"][row].into(),
        (0, 0) => format!("JR {},e", CONDITIONS[row - 4]),
        (0, 1) if is_odd => format!("ADD p,{pair}"),
        (0, 1) => format!("LD {pair},w"),
        (0, 2) => {
            let (memory, register) = [("(BC)", "A"), ("(DE)", "A"), ("(a)", "p"), ("(a)", "A")][row / 2];
            if is_odd { format!("LD {register},{memory}") } else { format!("LD {memory},{register}") }
        }
        (0, 3) => format!("{} {pair}", ["INC", "DEC"][row % 2]),
        (0, 4 | 5) => format!("{} {}", ["INC", "DEC"][column % 2], BYTES[row]),
        (0, 6) => format!("LD {},n", BYTES[row]),
        (0, _) => ["RLCA", "RRCA", "RLA", "RRA", "DAA", "CPL", "SCF", "CCF"][row].into(),
        _ if opcode == HALT => "HALT".into(),
        (1, _) => format!("LD {},{}", BYTES[row], BYTES[column]),
        (2, _) => format!("{}{}", ARITHMETIC[row], BYTES[column]),
        (_, 0) => format!("RET {}", CONDITIONS[row]),
        (_, 1) if is_odd => ["RET", "EXX", "JP (p)", "LD SP,p"][row / 2].into(),
        (_, 1) => format!("POP {}", STACKED_PAIRS[row / 2]),
        (_, 2) => format!("JP {},a", CONDITIONS[row]),
        (_, 3) => ["JP a", "", "OUT (n),A", "IN A,(n)", "EX (SP),p", "EX DE,HL", "DI", "EI"][row].into(),
        (_, 4) => format!("CALL {},a", CONDITIONS[row]),
        (_, 5) if is_odd => ["CALL a", "", "", ""][row / 2].into(),
        (_, 5) => format!("PUSH {}", STACKED_PAIRS[row / 2]),
        (_, 6) => format!("{}n", ARITHMETIC[row]),
        _ => format!("RST 0x{:02X}", 8 * row),
    }
}

/// The text pattern for an opcode after the CB prefix. With DD or FD as well (`is_indexed`), the
/// operand is always in memory, and the opcode's low three bits name a register that gets a copy of
/// the result.
fn bits(opcode: u8, is_indexed: bool) -> String {
    let (group, row, column) = indices(opcode);
    let operand = match column {
        _ if !is_indexed => BYTES[column].to_owned(),
        _ if column == MEMORY || group == 1 => "m".to_owned(),
        _ => format!("m,{}", BYTES[column]),
    };
    match group.checked_sub(1) {
        None => format!("{} {operand}", SHIFTS[row]),
        Some(kind) => format!("{} {row},{operand}", ["BIT", "RES", "SET"][usize::from(kind)]),
    }
}

/// The text of an opcode after the ED prefix, as a pattern in which lower-case letters stand for
/// operands.
fn extended(opcode: u8) -> String {
    let (group, row, column) = indices(opcode);
    let pair = PAIRS[row / 2];
    let is_odd = row % 2 == 1;
    match (group, column) {
        (1, 0) => format!("IN {},(C)", if row == MEMORY { "F" } else { BYTES[row] }),
        (1, 1) => format!("OUT (C),{}", if row == MEMORY { "0" } else { BYTES[row] }),
        (1, 2) => format!("{} HL,{pair}", ["SBC", "ADC"][row % 2]),
        (1, 3) if is_odd => format!("LD {pair},(a)"),
        (1, 3) => format!("LD (a),{pair}"),
        (1, 4) => "NEG".into(),
        (1, 5) => if row == 1 { "RETI" } else { "RETN" }.into(),
        (1, 6) => format!("IM {}", [0, 0, 1, 2][row % 4]),
        (1, _) if row < 6 => ["LD I,A", "LD R,A", "LD A,I", "LD A,R", "RRD", "RLD"][row].into(),
        (2, 0..4) if row >= 4 => BLOCK[row - 4][column].into(),
        _ => format!("DEFB 0x{EXTENDED_PREFIX:02X},0x{opcode:02X}"),
    }
}

/// Disassembles the instruction at `address`, which starts with `bytes`. `name` may supply a label
/// for a 16-bit operand. Its second argument says whether the operand is certainly an address.
pub fn disassemble(
    bytes: [u8; 4],
    address: u16,
    name: impl Fn(u16, bool) -> Option<String>,
) -> Instruction {
    let index = [(IX_PREFIX, "IX"), (IY_PREFIX, "IY")].into_iter().find(|it| it.0 == bytes[0]);
    let (pattern, mut length) = match (bytes[0], index) {
        (BITS_PREFIX, _) => (bits(bytes[1], false), 2),
        (EXTENDED_PREFIX, _) => (extended(bytes[1]), 2),
        (_, Some(_)) if bytes[1] == BITS_PREFIX => (bits(bytes[3], true), 2),
        (_, Some(_)) => (plain(bytes[1]), 2),
        (opcode, None) => (plain(opcode), 1),
    };
    if index.is_some() && !pattern.contains(['m', 'p', 'h', 'l']) {
        return Instruction { length: 1, text: format!("DEFB 0x{:02X}", bytes[0]) };
    }
    let index = index.map(|(_, name)| name);
    // In an instruction that uses (IX+d), H and L are themselves, and not halves of IX.
    let half = if pattern.contains('m') { "" } else { index.unwrap_or("") };
    let mut next = || {
        length += 1;
        bytes[usize::from(length - 1)]
    };
    let word = |word, is_address| name(word, is_address).unwrap_or_else(|| format!("0x{word:04X}"));
    let fill = |letter| match (letter, index) {
        ('n', _) => format!("0x{:02X}", next()),
        ('w' | 'a', _) => word(u16::from_le_bytes([next(), next()]), letter == 'a'),
        ('e', _) => word(address.wrapping_add_signed(2 + i16::from(next() as i8)), true),
        ('m', Some(index)) => match next() as i8 {
            offset @ 0.. => format!("({index}+0x{offset:02X})"),
            offset => format!("({index}-0x{:02X})", offset.unsigned_abs()),
        },
        ('m', None) => "(HL)".into(),
        ('p', _) => index.unwrap_or("HL").into(),
        ('h' | 'l', _) => format!("{half}{}", letter.to_ascii_uppercase()),
        _ => letter.into(),
    };
    let text = pattern.chars().map(fill).collect();
    Instruction { length: length + u16::from(index.is_some() && bytes[1] == BITS_PREFIX), text }
}
