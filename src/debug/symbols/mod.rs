//! Reads the files in which assemblers and compilers say where they have put things.
//!
//! A file's kind is told from its contents, since `.map` and `.sym` each mean several.

mod sjasmplus;
mod tables;

use anyhow::{Result, bail, ensure};

use super::labels::Labels;
use crate::basic::listing;

const NO_LABELS: &str = "it has no labels. The kinds that work are pasmo's symbols; sjasmplus's SLD, \
    listing, --sym, LABELSLIST and CSPECTMAP; z88dk's and Boriel's maps; SDCC's .noi; and a BASIC listing";

/// Adds the labels and source lines in a symbol file, a source map or a BASIC listing to `labels`.
/// Returns the numbers of any lines that could not be understood.
pub fn read(name: &str, text: &str, labels: &mut Labels) -> Result<Vec<usize>> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let lines: Vec<(usize, &str)> =
        (1..).zip(lines).filter(|(_, it)| !it.trim().is_empty()).collect();
    let Some((_, first)) = lines.first() else { bail!(NO_LABELS) };
    if first.starts_with(sjasmplus::SLD_START) {
        sjasmplus::read_sld(&lines[1..], labels)?;
    } else if first.starts_with(sjasmplus::FILE_OPENED) {
        sjasmplus::read_listing(&lines, labels)?;
    } else if is_basic(name, text) {
        read_basic(name, text, labels);
    } else {
        let unread = tables::read(&lines, labels);
        let records = lines.iter().filter(|(_, line)| !tables::is_comment(line)).count();
        if unread.len() < records {
            return Ok(unread);
        }
        // No line was a symbol, so the file may be a BASIC listing that has mistakes.
        ensure!(listing::is_likely(text), NO_LABELS);
        read_basic(name, text, labels);
    }
    Ok(Vec::new())
}

/// Whether a file is a BASIC listing, which need have neither line numbers nor labels.
pub fn is_basic(name: &str, text: &str) -> bool {
    let is_valid = || listing::read_all(text).is_ok();
    listing::starts_with_basic(text)
        && (name.to_ascii_lowercase().ends_with(".bas") || !starts_with_equate(text) && is_valid())
}

/// Whether a file starts as an assembler's symbols do. `flash EQU 0EA60H` is also a line of BASIC.
fn starts_with_equate(text: &str) -> bool {
    text.split_whitespace().nth(1).is_some_and(|word| word.eq_ignore_ascii_case("EQU"))
}

/// Where a listing has several programs, a line number means the last line that has it, since loaders
/// come first.
fn read_basic(name: &str, text: &str, labels: &mut Labels) {
    let source = &mut labels.source;
    for outline in listing::outlines(text) {
        for (number, [start, end]) in outline.lines {
            // A BASIC line that is continued over several lines of the file is mapped to each of them.
            for part in (start.line..=end.line).rev() {
                let line = source.line(name, part);
                source.add_basic_line(number, line);
            }
        }
        outline.labels.iter().for_each(|(label, &number)| source.add_labelled_line(label, number));
    }
}
