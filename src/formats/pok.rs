//! POK: a text file of cheats for a game.
//!
//! A poke writes one byte of memory, and a cheat, such as infinite lives, is a list of pokes. The
//! first letter of each line says what the line is:
//!
//! | Letter | Line |
//! |---|---|
//! | N | The name of a cheat |
//! | M | A poke: a bank, an address, the new value and the old value |
//! | Z | The cheat's last poke |
//! | Y | The end of the file |

use anyhow::{Context, Result, bail, ensure};

use super::{Parsed, WARNING_LIMIT};
use crate::text::unicode;

/// The number in a poke's value field that means "ask the player for the value".
const ASK: u32 = 256;
/// A poke whose bank field is this number or higher goes to whichever bank is paged in.
const ANY_BANK: u32 = 0x08;
/// The most lines in a file. It is enough to poke every byte of a 128K.
const LINE_LIMIT: usize = 1 << 18;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cheat {
    pub name: String,
    pub pokes: Vec<Poke>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Poke {
    /// The bank of a 128K to write to. `None` means whichever is paged in at the address.
    pub bank: Option<u8>,
    pub address: u16,
    /// The byte to write, or `None` if the player is to choose it.
    pub value: Option<u8>,
    /// The byte that the poke replaces, or `None` if that byte is unknown. A POK file writes an
    /// unknown byte as zero.
    pub original: Option<u8>,
}

impl Poke {
    /// The start of the 16 KiB that a 128K can page. A poke's bank matters only from here up.
    pub const PAGED_MEMORY: u16 = 0xC000;
}

pub fn is_likely(bytes: &[u8]) -> bool {
    let start = unicode::decode(&bytes[..bytes.len().min(1024)]).text;
    let mut lines = lines(&start).map(|(_, line)| line);
    lines
        .find(|line| !line.starts_with(['#', ';']))
        .is_some_and(|line| line.starts_with(['N', 'n']))
        && lines.next().is_some_and(|line| {
            line.strip_prefix(['M', 'm', 'Z', 'z']).is_some_and(|rest| poke(rest).is_ok())
        })
}

/// Reads the cheats. A line that makes no sense is skipped, and so is the whole of a cheat that has
/// a bad poke. Both give warnings.
pub fn read(bytes: &[u8]) -> Result<Parsed<Vec<Cheat>>> {
    // Bad UTF-8 is accepted. Only a cheat's name can go beyond ASCII, and a wrong letter there does
    // no harm.
    let text = unicode::decode(bytes).text;
    // Each cheat, and whether all of its pokes are good.
    let mut cheats = Vec::<(Cheat, bool)>::new();
    let mut warnings = Vec::new();
    for (number, line) in lines(&text) {
        ensure!(number <= LINE_LIMIT, "there are more than {LINE_LIMIT} lines");
        let mut warn = |fault: String| {
            if warnings.len() < WARNING_LIMIT {
                warnings.push(format!("line {number}: {fault}"));
            }
        };
        let mut characters = line.chars();
        let kind = characters.next().map(|c| c.to_ascii_uppercase());
        let rest = characters.as_str();
        match (kind, cheats.last_mut()) {
            (Some('N'), _) => {
                cheats.push((Cheat { name: rest.trim().to_owned(), pokes: Vec::new() }, true))
            }
            (Some('M' | 'Z'), Some((cheat, is_good))) => match poke(rest) {
                Ok(poke) => cheat.pokes.push(poke),
                Err(fault) => {
                    *is_good = false;
                    warn(format!("{fault}, so \"{}\" is left out", cheat.name));
                }
            },
            (Some('Y'), _) => break,
            _ => {
                warn("expected N and a cheat's name, or M or Z and a poke of that cheat".to_owned())
            }
        }
    }
    cheats.retain(|(cheat, is_good)| *is_good && !cheat.pokes.is_empty());
    ensure!(
        !cheats.is_empty(),
        warnings.first().cloned().unwrap_or("it holds no pokes".to_owned())
    );
    Ok(Parsed::new(cheats.into_iter().map(|(cheat, _)| cheat).collect(), warnings))
}

pub fn write(cheats: &[Cheat]) -> String {
    let mut text = String::new();
    for Cheat { name, pokes } in cheats {
        text += &format!("N{name}\n");
        for (index, poke) in pokes.iter().enumerate() {
            let letter = if index + 1 == pokes.len() { 'Z' } else { 'M' };
            let bank = poke.bank.map_or(ANY_BANK, u32::from);
            let value = poke.value.map_or(ASK, u32::from);
            let (address, original) = (poke.address, poke.original.unwrap_or(0));
            text += &format!("{letter} {bank:2} {address:5} {value:3} {original:3}\n");
        }
    }
    text + "Y\n"
}

/// The trimmed lines that are not blank, each with its line number counted from 1. A Ctrl+Z at the
/// end of the file, as DOS may write, is ignored.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.trim_end_matches('\x1A').lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty())
}

fn poke(text: &str) -> Result<Poke> {
    let numbers: Option<Vec<u32>> =
        text.split_whitespace().take(3).map(|word| word.parse().ok()).collect();
    let Some(&[bank, address, value]) = numbers.as_deref() else {
        bail!("a poke needs a bank, an address and a value");
    };
    ensure!(value <= ASK, "{value} is not a byte");
    Ok(Poke {
        bank: (bank < ANY_BANK).then_some(bank as u8),
        address: address.try_into().ok().with_context(|| format!("{address} is not an address"))?,
        value: value.try_into().ok(),
        original: text
            .split_whitespace()
            .nth(3)
            .and_then(|word| word.parse().ok())
            .filter(|&byte| byte != 0),
    })
}
