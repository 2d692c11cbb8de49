//! Names for addresses: an assembler's, and the ROM's usual ones.

use std::collections::{BTreeMap, HashMap};

use crate::firmware::names::{self, ROUTINES, SYSTEM_AREA, SYSTEM_VARIABLES};
use crate::machine::{Memory, RAM_START};

/// An address that is further than this past a label has nothing to do with it.
const REACH: u16 = 0x1000;

#[derive(Clone, Debug, Default)]
pub struct Labels {
    exact: HashMap<String, u16>,
    /// In small letters, and also without the underscore that a C compiler puts first.
    loose: HashMap<String, u16>,
    /// Smaller values than RAM's addresses are left out, since most of them are constants.
    by_address: BTreeMap<u16, String>,
}

/// `08000H` is pasmo's, `0x00008000` sjasmplus's, and `$8000` z88dk's.
fn value(text: &str) -> Option<u64> {
    let text = text.to_ascii_lowercase();
    let prefixed = ["0x", "$", "#"].into_iter().find_map(|prefix| text.strip_prefix(prefix));
    match prefixed.or(text.strip_suffix('h')) {
        Some(hex) => u64::from_str_radix(hex, 16).ok(),
        None => text.parse().ok(),
    }
}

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
    /// Adds those of a symbol or map file. Returns how many it defines, and the numbers of the
    /// lines that define nothing and are not comments.
    pub fn read(&mut self, text: &str) -> (usize, Vec<usize>) {
        let (mut count, mut unread) = (0, Vec::new());
        for (index, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
            let (line, comment) = line.split_once(';').unwrap_or((line, ""));
            match definition(line) {
                Some((name, value)) => {
                    count += 1;
                    let is_constant = comment.trim_start().starts_with("const");
                    u16::try_from(value).into_iter().for_each(|it| self.add(name, it, is_constant));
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

    pub fn exactly(&self, name: &str) -> Option<u16> {
        self.exact.get(name).copied()
    }

    fn users(&self, name: &str) -> Option<u16> {
        self.exactly(name).or_else(|| self.loose.get(&name.to_lowercase()).copied())
    }

    pub fn address_of(&self, name: &str) -> Option<u16> {
        self.users(name).or_else(|| names::address_of(name))
    }

    pub fn is_routine_of_rom(&self, name: &str) -> bool {
        self.users(name).is_none() && names::address_of(name).is_some_and(|it| it < RAM_START)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let mut own: Vec<&str> = self.exact.keys().map(String::as_str).collect();
        own.sort_unstable();
        own.into_iter().chain(SYSTEM_VARIABLES.iter().chain(&ROUTINES).map(|&(name, _)| name))
    }

    /// The last name at or before `address`, with its own address.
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

    pub fn at(&self, address: u16, memory: &Memory) -> Option<&str> {
        let (name, start) = self.before(address, memory.paging().has_basic_rom())?;
        (start == address).then_some(name)
    }

    /// As `name` or `name+3`.
    pub fn near(&self, address: u16, memory: &Memory) -> Option<String> {
        Some(match self.before(address, memory.paging().has_basic_rom())? {
            (name, start) if start == address => name.to_owned(),
            (name, start) => format!("{name}+{}", address - start),
        })
    }
}
