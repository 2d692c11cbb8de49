//! Which line of which source file made each instruction, or each line of BASIC.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::address::Address;

/// The most pieces of code that are told apart at one address.
const MOST_OVERLAYS: usize = 256;

/// A line of a source file. `file` is an index into `SourceMap::files`, and `number` counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceLine {
    pub file: usize,
    pub number: u32,
}

/// The source line that an instruction was assembled or compiled from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub line: SourceLine,
    /// If the instruction comes from a macro that `line` uses, its line in the macro's definition.
    pub in_macro: Option<SourceLine>,
}

/// The code that a line of source has produced.
#[derive(Clone, Debug, PartialEq)]
pub enum Code {
    /// The address of the first instruction that the line produced. A line in a macro has one
    /// address for each use of the macro.
    Instructions(Vec<Address>),
    BasicLine(u16),
}

#[derive(Clone, Debug, Default)]
pub struct SourceFile {
    /// The file's name, as the assembler or the compiler wrote it.
    pub name: String,
    /// Where the file was found, or where it should be.
    pub path: PathBuf,
    /// The text of each line that is known, keyed by line number.
    pub text: BTreeMap<u32, String>,
}

#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    pub files: Vec<SourceFile>,
    file_numbers: HashMap<String, usize>,
    origins: HashMap<Address, Origin>,
    code: BTreeMap<SourceLine, Code>,
    basic_lines: HashMap<u16, SourceLine>,
    last_origin: Option<Origin>,
    /// Every instruction of assembly, in the order in which they were assembled.
    assembled: Vec<(Address, Origin)>,
    /// The indexes in `assembled` of the instructions at each address, whatever their banks.
    assembled_at: HashMap<u16, Vec<usize>>,
    /// For each label, the index in `assembled` of the first instruction after it.
    after_labels: HashMap<String, usize>,
    /// The addresses of lines that have a label or data.
    line_addresses: HashMap<SourceLine, Address>,
    /// The line of each `@label` in a BASIC listing.
    labelled_lines: HashMap<String, u16>,
}

impl SourceMap {
    pub(super) fn line(&mut self, file_name: &str, number: u32) -> SourceLine {
        let file = self.file_numbers.get(file_name).copied().unwrap_or_else(|| {
            self.files.push(SourceFile { name: file_name.to_owned(), ..SourceFile::default() });
            self.file_numbers.insert(file_name.to_owned(), self.files.len() - 1);
            self.files.len() - 1
        });
        SourceLine { file, number }
    }

    /// Records where an instruction came from. Add instructions in the order in which they were
    /// assembled.
    pub(super) fn add_instruction(&mut self, address: Address, origin: Origin) {
        let others = self.assembled_at.entry(address.value).or_default();
        let is_repeat = |&index: &usize| self.assembled[index].1.line == origin.line;
        if others.len() < MOST_OVERLAYS && !others.iter().any(is_repeat) {
            others.push(self.assembled.len());
            self.assembled.push((address, origin));
        }
        self.add_code(address, origin);
    }

    /// Records the address of a line that is not, or not only, an instruction.
    pub(super) fn add_line_address(&mut self, line: SourceLine, address: Address) {
        self.line_addresses.entry(line).or_insert(address);
    }

    /// Records that a label comes before the next instruction that is added.
    pub(super) fn add_label(&mut self, name: &str) {
        self.after_labels.entry(name.to_lowercase()).or_insert(self.assembled.len());
    }

    pub(super) fn add_labelled_line(&mut self, name: &str, number: u16) {
        self.labelled_lines.insert(format!("@{name}"), number);
    }

    /// The BASIC line that a listing's label, such as `@loop`, stands for.
    pub fn labelled_line(&self, label: &str) -> Option<u16> {
        let label = label.starts_with('@').then(|| label.to_lowercase())?;
        self.labelled_lines.get(&label).copied()
    }

    pub(super) fn line_address(&self, line: SourceLine) -> Option<Address> {
        self.line_addresses.get(&line).copied()
    }

    /// The origin of each instruction that was assembled for a resolved address. Overlays give more than one.
    /// With each come the instructions that run into it and on from it, up to `reach` either way.
    pub(super) fn assembled_around(
        &self,
        address: Address,
        reach: usize,
    ) -> impl Iterator<Item = (Origin, &[(Address, Origin)])> {
        let follows_on = |index: &usize| {
            let pair = index.checked_sub(1).and_then(|before| self.assembled.get(before..=*index));
            pair.is_some_and(|it| (1..=4).contains(&it[1].0.value.wrapping_sub(it[0].0.value)))
        };
        let indexes = self.assembled_at.get(&address.value).into_iter().flatten().copied();
        let in_bank =
            indexes.filter(move |&it| [address, address.bare()].contains(&self.assembled[it].0));
        in_bank.map(move |index| {
            let before = (0..=index).rev().take(reach).take_while(follows_on).count();
            let after = (index + 1..).take(reach).take_while(follows_on).count();
            (self.assembled[index].1, &self.assembled[index - before..=index + after])
        })
    }

    /// The line of the first instruction after a label.
    pub(super) fn line_after(&self, label: &str) -> Option<(Address, SourceLine)> {
        let (address, origin) =
            self.assembled.get(*self.after_labels.get(&label.to_lowercase())?)?;
        Some((*address, origin.line))
    }

    fn add_code(&mut self, address: Address, origin: Origin) {
        self.origins.entry(address).or_insert(origin);
        let goes_on = self.last_origin.replace(origin).is_some_and(|last| last.line == origin.line);
        for line in (!goes_on).then_some(origin.line).into_iter().chain(origin.in_macro) {
            let code = self.code.entry(line).or_insert(Code::Instructions(Vec::new()));
            // Do not record the same address twice. An assembly listing, which has no banks, may
            // repeat an instruction that an SLD file has already given.
            if let Code::Instructions(starts) = code
                && (starts.len() > 1 || starts.first().is_none_or(|it| it.value != address.value))
            {
                starts.push(address);
            }
        }
    }

    /// Records the address of a line of C. A compiler gives a line that made no code the same
    /// address as the next line, so if two lines share an address, the later line is recorded as
    /// its source.
    pub(super) fn add_compiled_line(&mut self, address: Address, line: SourceLine) {
        let origin = Origin { line, in_macro: None };
        self.add_code(address, origin);
        if self.origins.get(&address).is_some_and(|known| known.line < line) {
            self.origins.insert(address, origin);
        }
    }

    pub(super) fn add_basic_line(&mut self, number: u16, line: SourceLine) {
        self.basic_lines.insert(number, line);
        self.code.insert(line, Code::BasicLine(number));
    }

    pub fn code(&self) -> impl Iterator<Item = (SourceLine, &Code)> {
        self.code.iter().map(|(line, code)| (*line, code))
    }

    /// Every address at which an instruction with a known origin starts, in one bank or another.
    pub fn addresses(&self) -> impl Iterator<Item = u16> {
        self.origins.keys().map(|address| address.value)
    }

    /// The source of the instruction at `address`. Pass an address with its bank filled in, or code
    /// that was assembled for a bank will not be found.
    pub fn origin(&self, address: Address) -> Option<Origin> {
        self.origins.get(&address).or(self.origins.get(&address.bare())).copied()
    }

    /// Whether the file with this index is a BASIC listing.
    pub fn is_basic(&self, file: usize) -> bool {
        let mut code = self.code.range(SourceLine { file, number: 0 }..);
        matches!(code.next(), Some((line, Code::BasicLine(_))) if line.file == file)
    }

    pub fn origin_of_basic(&self, number: u16) -> Option<SourceLine> {
        self.basic_lines.get(&number).copied()
    }

    /// Where a BASIC line is in its listing, as `game.bas:12`.
    pub fn place_of_basic(&self, number: u16) -> Option<String> {
        self.origin_of_basic(number).map(|line| self.describe(line))
    }

    pub fn text(&self, line: SourceLine) -> Option<&str> {
        self.files[line.file].text.get(&line.number).map(String::as_str)
    }

    /// The indexes of the source files that `name` could mean. If none matches exactly, a file
    /// matches when either path ends with the other, as `src/game.asm` does with `game.asm`.
    pub fn files_called(&self, name: &str) -> Vec<usize> {
        let tidied = |name: &str| {
            PathBuf::from(name.replace('\\', "/").trim_start_matches("./").to_lowercase())
        };
        let matching = |fits: fn(&Path, &Path) -> bool| {
            let numbers = 0..self.files.len();
            Vec::from_iter(numbers.filter(|&it| fits(&tidied(&self.files[it].name), &tidied(name))))
        };
        let exact = matching(|own, given| own == given);
        if exact.is_empty() {
            matching(|own, given| own.ends_with(given) || given.ends_with(own))
        } else {
            exact
        }
    }

    /// The code of line `number` of a file. If that line has none, returns the next line that has
    /// some.
    pub fn code_from(&self, name: &str, number: u32) -> Result<(SourceLine, &Code)> {
        let file = match self.files_called(name)[..] {
            [file] => file,
            [] => {
                bail!("no source map has the file {name}; `labels` reads one, such as an SLD file")
            }
            [one, other, ..] => {
                bail!(
                    "the file name could be {} or {}; give more of its path",
                    self.files[one].name,
                    self.files[other].name
                )
            }
        };
        let rest = SourceLine { file, number }..=SourceLine { file, number: u32::MAX };
        let found = self.code.range(rest).next().map(|(line, code)| (*line, code));
        found.with_context(|| format!("{name} has no code from line {number} on"))
    }

    /// Shows a line as `game.asm:57`.
    pub fn describe(&self, line: SourceLine) -> String {
        format!("{}:{}", self.files[line.file].name, line.number)
    }
}
