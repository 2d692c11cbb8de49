//! The files that have a symbol on each line.
//!
//! | Tool | A line |
//! |---|---|
//! | pasmo; sjasmplus's `--sym` | `start EQU 08000H`; `start: EQU 0x00008000` |
//! | z88dk, with any bank above the address | `_level = $3C000 ; addr, public, , b, BANK_3, b.c:2` |
//! | LABELSLIST, with a bank and an offset | `03:0006 score` |
//! | CSPECTMAP, with an offset into all the RAM | `0000C006 00004006 00 TUNE` |
//! | Boriel's compiler | `8015: ._score` |
//! | SDCC, which also has lines of C as symbols | `DEF _main 0x8005`, `DEF C$m.c$4$1_0$4 0x8005` |

use crate::debug::address::{Address, TOP_SLOT};
use crate::debug::labels::Labels;
use crate::hardware::machine::BANKS_128K;
use crate::hardware::machine::{BANK_LENGTH, BANKS_48K};

/// The kinds of symbol in a CSPECTMAP that are not addresses: EQU, DEFL, and a structure's field.
const CSPECT_CONSTANTS: [&str; 3] = ["01", "02", "04"];

/// What one line of a symbol file says.
enum Record<'a> {
    Label(&'a str, Address),
    Constant(&'a str, u16),
    /// A CSPECTMAP's label, with its address and its offset from the start of bank 0.
    Physical(&'a str, u16, u64),
    SourceLine(&'a str, u32, Address),
    /// A line that is valid, but defines nothing that the debugger can use.
    Other,
}

pub fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(';')
}

/// Adds the symbols on these lines. Returns the numbers of the lines that could not be understood.
pub fn read(lines: &[(usize, &str)], labels: &mut Labels) -> Vec<usize> {
    let lines = lines.iter().filter(|(_, line)| !is_comment(line));
    let records: Vec<(usize, Option<Record>)> =
        lines.map(|&(number, line)| (number, record(line))).collect();
    // In a CSPECTMAP for a 48K, every label's offset equals its address. The offsets give banks
    // only if at least one differs.
    let has_banks = records.iter().any(
        |(_, it)| matches!(it, Some(Record::Physical(_, value, offset)) if u64::from(*value) != *offset),
    );
    let mut unread = Vec::new();
    for (number, record) in records {
        match record {
            Some(Record::Label(name, address)) => labels.add(name, address, false),
            Some(Record::Constant(name, value)) => labels.add(name, value.into(), true),
            Some(Record::Physical(name, value, offset)) => {
                let bank =
                    if has_banks { u8::try_from(offset / BANK_LENGTH as u64).ok() } else { None };
                labels.add(&name.replace('@', "."), Address::assembled(value, bank), false);
            }
            Some(Record::SourceLine(file, number, address)) => {
                let line = labels.source.line(file, number);
                labels.source.add_compiled_line(address, line);
            }
            Some(Record::Other) => {}
            None => unread.push(number),
        }
    }
    unread
}

fn record(line: &str) -> Option<Record<'_>> {
    let (line, comment) = line.split_once(';').unwrap_or((line, ""));
    let words: Vec<&str> = line.split_whitespace().take(5).collect();
    let special = match words[..] {
        ["DEF", name, number] => sdcc(name, number),
        ["LOAD" | "FILE" | "ENDFILE", ..] if !line.contains('=') => Some(Record::Other),
        [address, offset, kind, name] => cspect(address, offset, kind, name),
        [address, name] => boriel(address, name).or_else(|| labels_list(address, name)),
        _ => None,
    };
    special.or_else(|| definition(line, comment))
}

fn hex(text: &str) -> Option<u64> {
    u64::from_str_radix(text, 16).ok()
}

/// Parses a symbol's value. pasmo writes `08000H`, sjasmplus `0x00008000`, and z88dk `$8000`.
fn value(text: &str) -> Option<u64> {
    let text = text.to_ascii_lowercase();
    let prefixed = ["0x", "$", "#"].into_iter().find_map(|prefix| text.strip_prefix(prefix));
    prefixed.or(text.strip_suffix('h')).map_or_else(|| text.parse().ok(), hex)
}

/// Splits a symbol's value into an address (the low 16 bits) and a bank (the bits above). Bank 0 is
/// read as no bank unless `is_bank_0` is set. Returns `None` if the bank does not exist.
fn banked(value: u64, is_bank_0: bool) -> Option<Address> {
    let bank =
        u8::try_from(value >> u16::BITS).ok().filter(|&bank| usize::from(bank) < BANKS_128K)?;
    Some(Address::assembled(value as u16, Some(bank).filter(|&bank| bank > 0 || is_bank_0)))
}

/// Parses a line such as `name EQU value` or `name = value`.
fn definition<'a>(line: &'a str, comment: &str) -> Option<Record<'a>> {
    let is_gap = |character: char| character.is_whitespace() || ":=".contains(character);
    let words: Vec<&str> = line.split(is_gap).filter(|word| !word.is_empty()).take(4).collect();
    let (name, value) = match words[..] {
        [name, number] if line.contains('=') => (name, value(number)?),
        [name, word, number] if word.eq_ignore_ascii_case("equ") => (name, value(number)?),
        _ => return None,
    };
    // Only z88dk marks a symbol as an address, in the comment after it. From any other tool, a
    // value above 65535 is treated as a plain number and ignored.
    let mut fields = comment.split(',').map(str::trim);
    let record = match (fields.next(), u16::try_from(value)) {
        (Some("addr"), _) => {
            let is_bank_0 =
                fields.nth(3).is_some_and(|it| it.ends_with("BANK_0") || it.ends_with("BANK_00"));
            banked(value, is_bank_0).map(|address| Record::Label(name, address))
        }
        (Some(kind), Ok(value)) if kind.starts_with("const") => Some(Record::Constant(name, value)),
        (_, value) => value.ok().map(|value| Record::Label(name, value.into())),
    };
    Some(record.unwrap_or(Record::Other))
}

fn sdcc<'a>(name: &'a str, number: &str) -> Option<Record<'a>> {
    let Some(address) = banked(value(number)?, false) else { return Some(Record::Other) };
    let is_area = ["l__", "s__", ".__"].iter().any(|start| name.starts_with(start));
    Some(match Vec::from_iter(name.split('$'))[..] {
        [name] if is_area => Record::Constant(name, address.value),
        [name] => Record::Label(name, address),
        ["C", file, line, ..] => Record::SourceLine(file, line.parse().ok()?, address),
        // SDCC lists a static function or variable only as `Fmodule$name$...`.
        [module, name, ..] if module.starts_with('F') => Record::Label(name, address),
        _ => Record::Other,
    })
}

fn cspect<'a>(address: &str, offset: &str, kind: &str, name: &'a str) -> Option<Record<'a>> {
    let address = hex(address)?;
    let offset = hex(offset)?;
    hex(kind)?;
    Some(match u16::try_from(address) {
        Ok(value) if CSPECT_CONSTANTS.contains(&kind) => Record::Constant(name, value),
        Ok(value) => Record::Physical(name, value, offset),
        Err(_) => Record::Other,
    })
}

fn boriel<'a>(address: &str, name: &'a str) -> Option<Record<'a>> {
    let value = u16::try_from(hex(address.strip_suffix(':')?)?).ok()?;
    let name = name.trim_start_matches('.');
    Some(Record::Label(name.strip_prefix("LABEL.").unwrap_or(name), value.into()))
}

/// Parses a line of sjasmplus's LABELSLIST, which gives a bank and an offset but no address. Bank 5
/// is assumed to be at 0x4000, bank 2 at 0x8000, and any other bank at 0xC000.
fn labels_list<'a>(field: &str, name: &'a str) -> Option<Record<'a>> {
    let (bank, offset) = field.split_once(':')?;
    let offset = u16::try_from(hex(offset)?).ok()?;
    if bank.is_empty() {
        return Some(Record::Label(name, offset.into()));
    }
    let bank = u8::try_from(hex(bank)?).ok()?;
    let slot = BANKS_48K.iter().position(|&usual| usual == usize::from(bank));
    let start = slot.map_or(TOP_SLOT, |slot| ((slot + 1) * BANK_LENGTH) as u16);
    let value = start + offset % BANK_LENGTH as u16;
    Some(if usize::from(bank) < BANKS_128K {
        Record::Label(name, Address::assembled(value, Some(bank)))
    } else {
        Record::Other
    })
}
