//! Labels: names for addresses.
//!
//! The user's labels come from an assembler's or a compiler's files, which `symbols` reads. The
//! customary names of the ROM's routines and system variables are always known as well.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::address::Address;
use super::source_map::SourceMap;
use crate::firmware::names::{self, ROUTINES, SYSTEM_AREA, SYSTEM_VARIABLES};
use crate::hardware::machine::{Memory, RAM_START};

/// The limit on the offset in `label+offset`. An address this many bytes or more past the nearest
/// label is shown without one.
const REACH: u16 = 0x1000;

#[derive(Clone, Debug, Default)]
pub struct Labels {
    pub source: SourceMap,
    exact: HashMap<String, Address>,
    /// The labels in lower case, both with and without the underscore that a C compiler puts first.
    loose: HashMap<String, Address>,
    /// The label to show for each address. Values below the start of RAM are left out, since most
    /// of those are constants.
    by_address: BTreeMap<Address, String>,
    /// The names, in lower case, that the assembler has said are constants.
    constants: HashSet<String>,
    /// For the last part of each local label's name, such as `.loop`, all the labels that have it.
    locals: HashMap<String, Vec<String>>,
}

impl Labels {
    /// Defines a label. If the name is already defined, the first address is kept, but a later file
    /// may add its bank.
    pub(super) fn add(&mut self, name: &str, address: Address, is_constant: bool) {
        // Ignore a name that starts with a digit, which is how pasmo names local labels.
        if name.starts_with(|first: char| first.is_ascii_digit()) {
            return;
        }
        let define = |names: &mut HashMap<String, Address>, name: &str| {
            let known = names.entry(name.to_owned()).or_insert(address);
            if *known == address.bare() {
                *known = address;
            }
            *known
        };
        if let Some(dot @ 1..) = name.rfind('.').filter(|_| !self.exact.contains_key(name)) {
            self.locals.entry(name[dot..].to_lowercase()).or_default().push(name.to_owned());
        }
        let address = define(&mut self.exact, name);
        let lower_case = name.to_lowercase();
        if is_constant {
            self.constants.insert(lower_case.clone());
        }
        define(&mut self.loose, lower_case.strip_prefix('_').unwrap_or(&lower_case));
        define(&mut self.loose, &lower_case);
        if address.bank.is_some()
            && self.by_address.get(&address.bare()).is_some_and(|it| it == name)
        {
            self.by_address.remove(&address.bare());
        }
        let is_in_ram = address.value >= RAM_START || address.bank.is_some();
        if is_in_ram && !is_constant && !name.starts_with("__") {
            self.by_address.entry(address).or_insert_with(|| name.to_owned());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.exact.is_empty()
    }

    /// The user's label with exactly this spelling.
    pub fn exactly(&self, name: &str) -> Option<Address> {
        self.exact.get(name).copied()
    }

    /// The address of the user's label `name`. If no label has exactly that spelling, case and a C
    /// compiler's leading underscore are ignored.
    fn user_label(&self, name: &str) -> Option<Address> {
        self.exactly(name).or_else(|| self.loose.get(&name.to_lowercase()).copied())
    }

    /// The address of `name`, looked up first in the user's labels, and then in the ROM's routines
    /// and the system variables.
    pub fn address_of(&self, name: &str) -> Option<Address> {
        self.user_label(name).or_else(|| names::address_of(name).map(Address::from))
    }

    /// The address of a local label such as `.loop`, as the code at the resolved address `place` would
    /// mean it. From anywhere else, it is found only if no other routine has one of that name.
    pub fn local(&self, name: &str, place: Address) -> Option<Address> {
        let all = self.locals.get(&name.to_lowercase())?;
        let nearest = self.before(place, false).map_or("", |(nearest, _)| nearest);
        let owners = std::iter::successors(Some(nearest), |it| Some(it.rsplit_once('.')?.0));
        let mut in_scope = owners.filter_map(|owner| self.user_label(&format!("{owner}{name}")));
        in_scope.next().or_else(|| self.exactly(all.first().filter(|_| all.len() == 1)?))
    }

    /// Whether the user's label `name` is a plain number. An assembler that does not say so leaves only
    /// its value to go by.
    pub fn is_constant(&self, name: &str) -> bool {
        let is_small = |it: Address| it.value < RAM_START && it.bank.is_none();
        self.constants.contains(&name.to_lowercase()) || self.user_label(name).is_some_and(is_small)
    }

    pub fn is_rom_routine(&self, name: &str) -> bool {
        self.user_label(name).is_none() && names::address_of(name).is_some_and(|it| it < RAM_START)
    }

    /// The names of the user's labels, sorted. The ROM's names are not included.
    pub fn own_names(&self) -> Vec<&str> {
        let mut own: Vec<&str> = self.exact.keys().map(String::as_str).collect();
        own.sort_unstable();
        own
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.own_names().into_iter().chain(SYSTEM_VARIABLES.iter().chain(&ROUTINES).map(|it| it.0))
    }

    /// The nearest label at or before a resolved address, and that label's value. Labels of other
    /// banks do not count. The ROM's routines count only if the BASIC ROM is paged in.
    pub fn before(&self, address: Address, has_basic_rom: bool) -> Option<(&str, u16)> {
        let in_table = |table: &'static [(&'static str, u16)]| {
            table[..table.partition_point(|&(_, own)| own <= address.value)].last().copied()
        };
        let last_up_to =
            |end: Address| self.by_address.range(Address { value: 0, ..end }..=end).next_back();
        let own = [address.bare(), address].into_iter().filter_map(last_up_to);
        let own = own.map(|(start, name)| (name.as_str(), start.value)).max_by_key(|it| it.1);
        let found = match address.value {
            ..RAM_START if address.bank.is_none() && has_basic_rom => in_table(&ROUTINES),
            ..RAM_START if address.bank.is_none() => None,
            value if own.is_some_and(|(_, start)| start == value) => own,
            value if SYSTEM_AREA.contains(&value) => in_table(&SYSTEM_VARIABLES),
            _ => own,
        };
        found.filter(|&(_, start)| address.value - start < REACH)
    }

    /// The label at exactly `address`.
    pub fn at(&self, address: Address, memory: &Memory) -> Option<&str> {
        let (name, start) = self.before(address.resolved(memory), memory.has_basic_rom())?;
        (start == address.value).then_some(name)
    }

    /// Describes `address` by the nearest label before it, as `name` or `name+3`.
    pub fn near(&self, address: Address, memory: &Memory) -> Option<String> {
        Some(match self.before(address.resolved(memory), memory.has_basic_rom())? {
            (name, start) if start == address.value => name.to_owned(),
            (name, start) => format!("{name}+{}", address.value - start),
        })
    }
}
