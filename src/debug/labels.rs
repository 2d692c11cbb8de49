//! Labels: names for addresses.
//!
//! The user's labels come from an assembler's or a compiler's symbol file. The customary names of
//! the ROM's routines and system variables are always known as well.

use std::collections::{BTreeMap, HashMap};

use crate::firmware::names::{self, ROUTINES, SYSTEM_AREA, SYSTEM_VARIABLES};
use crate::machine::{Memory, RAM_START};

/// An address this far or further past a label is not described by that label.
const REACH: u16 = 0x1000;

#[derive(Clone, Debug, Default)]
pub struct Labels {
    exact: HashMap<String, u16>,
    /// The labels in lower case, both with and without the underscore that a C compiler puts first.
    loose: HashMap<String, u16>,
    /// The labels that are used to describe addresses. Values below the start of RAM are left out,
    /// since most of those are constants.
    by_address: BTreeMap<u16, String>,
}

/// Parses a symbol's value. pasmo writes `08000H`, sjasmplus `0x00008000`, and z88dk `$8000`.
fn value(text: &str) -> Option<u64> {
    let text = text.to_ascii_lowercase();
    let prefixed = ["0x", "$", "#"].into_iter().find_map(|prefix| text.strip_prefix(prefix));
    match prefixed.or(text.strip_suffix('h')) {
        Some(hex) => u64::from_str_radix(hex, 16).ok(),
        None => text.parse().ok(),
    }
}

/// Parses a line such as `name EQU value` or `name = value`.
fn definition(line: &str) -> Option<(&str, u64)> {
    let is_gap = |character: char| character.is_whitespace() || ":=".contains(character);
    let words: Vec<&str> = line.split(is_gap).filter(|word| !word.is_empty()).take(4).collect();
    match words[..] {
        [name, number] if line.contains('=') => Some((name, value(number)?)),
        [name, word, number] if word.eq_ignore_ascii_case("equ") => Some((name, value(number)?)),
        _ => None,
    }
}

impl Labels {
    /// Adds the labels in a symbol or map file. Returns how many the file defines, and the numbers
    /// of the lines that could not be understood.
    pub fn read(&mut self, text: &str) -> (usize, Vec<usize>) {
        let (mut count, mut unread) = (0, Vec::new());
        for (index, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
            let (line, comment) = line.split_once(';').unwrap_or((line, ""));
            match definition(line) {
                Some((name, value)) => {
                    count += 1;
                    let is_constant = comment.trim_start().starts_with("const");
                    if let Ok(value) = u16::try_from(value) {
                        self.add(name, value, is_constant);
                    }
                }
                None if line.trim().is_empty() => {}
                None => unread.push(index + 1),
            }
        }
        (count, unread)
    }

    fn add(&mut self, name: &str, value: u16, is_constant: bool) {
        // pasmo gives numbers to local labels.
        if name.starts_with(|first: char| first.is_ascii_digit()) {
            return;
        }
        self.exact.entry(name.to_owned()).or_insert(value);
        let small = name.to_lowercase();
        self.loose.entry(small.strip_prefix('_').unwrap_or(&small).to_owned()).or_insert(value);
        self.loose.entry(small).or_insert(value);
        if value >= RAM_START && !is_constant && !name.starts_with("__") {
            self.by_address.entry(value).or_insert_with(|| name.to_owned());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.exact.is_empty()
    }

    /// The value of the user's label with exactly this spelling.
    pub fn exactly(&self, name: &str) -> Option<u16> {
        self.exact.get(name).copied()
    }

    /// The value of one of the user's labels, however it is capitalised.
    fn user_label(&self, name: &str) -> Option<u16> {
        self.exactly(name).or_else(|| self.loose.get(&name.to_lowercase()).copied())
    }

    /// The value of one of the user's labels or, failing that, of one of the ROM's names.
    pub fn address_of(&self, name: &str) -> Option<u16> {
        self.user_label(name).or_else(|| names::address_of(name))
    }

    pub fn is_rom_routine(&self, name: &str) -> bool {
        self.user_label(name).is_none() && names::address_of(name).is_some_and(|it| it < RAM_START)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let mut own: Vec<&str> = self.exact.keys().map(String::as_str).collect();
        own.sort_unstable();
        own.into_iter().chain(SYSTEM_VARIABLES.iter().chain(&ROUTINES).map(|&(name, _)| name))
    }

    /// The nearest label at or before `address`, and that label's address. The ROM's routines count
    /// only if the BASIC ROM is paged in.
    pub fn before(&self, address: u16, has_basic_rom: bool) -> Option<(&str, u16)> {
        let in_table = |table: &'static [(&'static str, u16)]| {
            table[..table.partition_point(|&(_, own)| own <= address)].last().copied()
        };
        let own = self.by_address.range(..=address).next_back();
        let own = own.map(|(&start, name)| (name.as_str(), start));
        let found = match address {
            ..RAM_START => in_table(&ROUTINES).filter(|_| has_basic_rom),
            _ if own.is_some_and(|(_, start)| start == address) => own,
            _ if SYSTEM_AREA.contains(&address) => in_table(&SYSTEM_VARIABLES),
            _ => own,
        };
        found.filter(|&(_, start)| address - start < REACH)
    }

    /// The label at exactly `address`.
    pub fn at(&self, address: u16, memory: &Memory) -> Option<&str> {
        let (name, start) = self.before(address, memory.has_basic_rom())?;
        (start == address).then_some(name)
    }

    /// Describes `address` by the nearest label before it, as `name` or `name+3`.
    pub fn near(&self, address: u16, memory: &Memory) -> Option<String> {
        Some(match self.before(address, memory.has_basic_rom())? {
            (name, start) if start == address => name.to_owned(),
            (name, start) => format!("{name}+{}", address - start),
        })
    }
}
