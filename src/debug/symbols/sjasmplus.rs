//! sjasmplus's two source maps: its SLD file, and its listing.

use anyhow::{Context, Result, ensure};

use crate::debug::address::Address;
use crate::debug::labels::Labels;
use crate::debug::source_map::Origin;
use crate::hardware::machine::BANKS_128K;

pub const SLD_START: &str = "|SLD.data.version|";
pub const FILE_OPENED: &str = "# file opened: ";
const FILE_CLOSED: &str = "# file closed: ";
/// The width of a listing's column of bytes, which is between the address and the source. In a
/// macro's lines, the column ends with `>`.
const BYTES_WIDTH: usize = 14;
/// The assembler directives that produce data. A line that uses one is not recorded as an
/// instruction.
#[rustfmt::skip]
const DATA_DIRECTIVES: [&str; 20] = [
    "db", "dw", "dd", "ds", "dm", "dz", "dc", "dg", "dh", "defb", "defw", "defd", "defs", "defm",
    "byte", "word", "block", "incbin", "align", "abyte",
];

/// Reads an SLD file, in which each record is `file|line|macro's file|macro's
/// line|page|value|kind|data`.
pub fn read_sld(lines: &[(usize, &str)], labels: &mut Labels) -> Result<()> {
    // Page numbers are read as banks, unless the file's device record shows otherwise. A 48K's four
    // pages are only its four slots.
    let mut has_banks = true;
    for (number, line) in lines.iter().filter(|(_, line)| !line.starts_with("||")) {
        read_record(line, &mut has_banks, labels).with_context(|| {
            format!("line {number} is damaged; have sjasmplus write this SLD file again")
        })?;
    }
    ensure!(!lines.is_empty(), "this SLD file is empty; sjasmplus needs a DEVICE line to fill it");
    Ok(())
}

fn read_record(record: &str, has_banks: &mut bool, labels: &mut Labels) -> Option<()> {
    let fields: Vec<&str> = record.trim_end().splitn(8, '|').collect();
    let [file, line, macro_file, macro_line, page, value, kind, data] = fields[..] else {
        return None;
    };
    // A line number may be followed by column numbers, after a colon.
    let number = |field: &str| field.split(':').next()?.parse::<u32>().ok();
    let line = number(line)?;
    let macro_line = number(macro_line)?;
    let page = page.parse::<i64>().ok()?;
    let value = value.parse::<i64>().ok()?;
    let bank = if *has_banks { u8::try_from(page).ok() } else { None };
    let address = u16::try_from(value).ok().map(|value| Address::assembled(value, bank));
    if let ("F" | "L" | "K", Some(address), 0..) = (kind, address, page) {
        let line = labels.source.line(file, line);
        labels.source.add_line_address(line, address);
    }
    match (kind, address) {
        ("Z", _) => {
            let count =
                data.split(',').find_map(|it| it.strip_prefix("pages.count:")?.parse::<u32>().ok());
            *has_banks = data.contains("pages.size:16384") && count? >= BANKS_128K as _;
        }
        ("F", Some(address)) => {
            labels.add(data, address, false);
            labels.source.add_label(data);
        }
        // Only these records have structures. The data is `module,main,local`, and then traits.
        ("L", Some(address)) if data.contains(",+struct_") => {
            let parts = data.split(',').take(3).filter(|part| !part.is_empty());
            let is_offset = data.contains("+struct_def");
            let address = if is_offset { address.bare() } else { address };
            labels.add(&Vec::from_iter(parts).join("."), address, is_offset);
        }
        ("D", Some(address)) => labels.add(data, address.bare(), true),
        ("T", Some(address)) => {
            let source = &mut labels.source;
            let macro_file = if macro_file.is_empty() { file } else { macro_file };
            let in_macro = (macro_line > 0).then(|| source.line(macro_file, macro_line));
            let line = source.line(file, line);
            source.add_instruction(address, Origin { line, in_macro });
        }
        _ => {}
    }
    Some(())
}

/// Reads an assembly listing. It has no banks, and has labels only if it ends with the table that
/// `--lstlab` adds.
pub fn read_listing(lines: &[(usize, &str)], labels: &mut Labels) -> Result<()> {
    let mut files: Vec<&str> = Vec::new();
    for &(number, line) in lines {
        if let Some(name) = line.strip_prefix(FILE_OPENED) {
            files.push(name.trim());
        } else if line.starts_with(FILE_CLOSED) {
            files.pop().with_context(|| format!("line {number} closes a file that is not open"))?;
        } else if let Some(file) = files.last() {
            // Ignore a line that does not parse as a row. It is an assembler message, or the
            // continuation of a long piece of data.
            read_row(line, file, labels);
        } else if let [value, .., name] = Vec::from_iter(line.split_whitespace())[..]
            && let Some(Ok(value)) =
                value.strip_prefix("0x").map(|hex| u16::from_str_radix(hex, 16))
        {
            labels.add(name, value.into(), false);
        }
    }
    ensure!(files.is_empty(), "this listing is cut short; have sjasmplus write it again");
    Ok(())
}

/// Reads a row such as ` 6+   8001 3E 11       >        ld a, 17`. A macro's rows have the number of
/// the line that uses it.
fn read_row(row: &str, file: &str, labels: &mut Labels) -> Option<()> {
    let row = row.trim_start();
    let (number, rest) = row.split_at(row.find(|it: char| !it.is_ascii_digit())?);
    let (address, rest) = rest.trim_start_matches(['+', ' ']).split_at_checked(4)?;
    let (bytes, text) = rest.split_at_checked(BYTES_WIDTH).unwrap_or((rest, ""));
    let address = u16::from_str_radix(address, 16).ok()?;
    let line = labels.source.line(file, number.parse().ok()?);
    if !bytes.ends_with('>') {
        labels.source.files[line.file].text.entry(line.number).or_insert_with(|| text.to_owned());
    }
    labels.source.add_line_address(line, address.into());
    // The first word is a label, unless the line is indented.
    let mut words =
        text.split_whitespace().skip(usize::from(!text.starts_with(char::is_whitespace)));
    let is_data = |word: &str| {
        DATA_DIRECTIVES.iter().any(|it| word.trim_start_matches('.').eq_ignore_ascii_case(it))
    };
    if bytes.trim_start().starts_with(|first: char| first.is_ascii_hexdigit())
        && !is_data(words.next()?)
    {
        labels.source.add_instruction(address.into(), Origin { line, in_macro: None });
    }
    Some(())
}
