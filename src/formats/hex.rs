//! Intel HEX: machine code as lines of hex digits, each with its address. SDCC and many assemblers
//! write it.

use anyhow::{Result, anyhow, bail, ensure};
use ihex::Record;

use crate::hardware::machine::RAM_START;
use crate::text::unicode;

/// Machine code to be put in memory: runs of bytes, each with its address.
#[derive(Debug, Default, PartialEq)]
pub struct Code(pub Vec<(u16, Vec<u8>)>);

pub fn is_likely(bytes: &[u8]) -> bool {
    let start = unicode::decode(&bytes[..bytes.len().min(4096)]).text;
    let digits = start.split_whitespace().next().and_then(|line| line.strip_prefix(':'));
    digits.is_some_and(|digits| {
        digits.len() >= 10 && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}

pub fn read(bytes: &[u8]) -> Result<Code> {
    let text = unicode::decode(bytes).text;
    let mut code = Code::default();
    let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
    for (number, line) in lines.filter(|(_, line)| !line.is_empty()) {
        let record = Record::from_record_string(line)
            .map_err(|error| anyhow!("line {number} is damaged: {error}"))?;
        match record {
            Record::Data { offset, value } if !value.is_empty() => {
                ensure!(
                    offset >= RAM_START,
                    "line {number} is for address {offset}, which is in the ROM"
                );
                ensure!(
                    usize::from(offset) + value.len() <= 1 << 16,
                    "line {number} goes past the end of memory"
                );
                match code
                    .0
                    .last_mut()
                    .filter(|(start, run)| usize::from(*start) + run.len() == usize::from(offset))
                {
                    Some((_, run)) => run.extend(value),
                    None => code.0.push((offset, value)),
                }
            }
            Record::ExtendedLinearAddress(1..) | Record::ExtendedSegmentAddress(1..) => {
                bail!("line {number} is for memory beyond 64K")
            }
            Record::EndOfFile => {
                ensure!(!code.0.is_empty(), "it has no bytes of code");
                return Ok(code);
            }
            _ => {}
        }
    }
    bail!("the file is cut short: it has no Intel HEX end-of-file record")
}
