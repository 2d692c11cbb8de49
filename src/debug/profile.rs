//! The profiler, which measures where the time goes.
//!
//! It is exact, and does not sample. Every T-state is charged to one address, and also to one BASIC
//! statement. The totals can then be grouped by label, by line or by statement. It also follows
//! calls, to give each routine the time from its call to its return.

use std::collections::{BTreeMap, HashMap};

use super::address::{Address, TOP_SLOT};
use super::calls::{Call, CallStack};
use super::labels::Labels;
use super::observer::Move;
use super::overlays;
use super::source_map::SourceLine;
use crate::basic::{lister, stored};
use crate::firmware::interpreter::{self, Event, Position};
use crate::firmware::sysvars;
use crate::hardware::cpu::Followed;
use crate::hardware::machine::{BANK_LENGTH, MOST_BANKS, Machine, ROM_LENGTH, RomId};

/// The index in `addresses` under which all of a 128K's editor ROM is counted.
const EDITOR_ROM: usize = TOP_SLOT as usize;
/// The index in `addresses` of the first byte of bank 0, in the top slot.
const FIRST_BANK: usize = EDITOR_ROM + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    /// The lines of BASIC.
    Lines,
    /// The lines of assembly or C.
    SourceLines,
    Statements,
    Labels,
    Calls,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub t_states: u64,
    /// How many times the instruction, routine, statement or line was started.
    pub count: u64,
}

pub struct Profile {
    pub is_running: bool,
    /// The time and the count for each instruction address. The addresses below 0xC000 come first,
    /// then one entry for the editor ROM, and then 0xC000 to 0xFFFF once for each bank that has been reached.
    addresses: Vec<Tally>,
    stack: CallStack,
    /// The total time and the number of the calls that have returned, keyed by the address that was
    /// called.
    routines: HashMap<Address, Tally>,
    /// The T-states that the CPU spent halted.
    halted: u64,
    /// The time and the count for each BASIC statement. The key `None` holds the time spent outside
    /// any line of the program.
    statements: BTreeMap<Option<Position>, Tally>,
    line_starts: BTreeMap<u16, u64>,
    /// The index in `addresses` of the instruction that is running.
    address: usize,
    statement: Option<Position>,
}

/// The time spent in one routine, line or statement.
pub struct Row {
    pub name: String,
    pub tally: Tally,
    /// The text of the line or statement. It is empty in a row for a label or a routine.
    pub text: String,
    pub basic_line: Option<u16>,
}

impl Row {
    fn plain(name: String, tally: Tally) -> Self {
        Self { name, tally, text: String::new(), basic_line: None }
    }
}

/// The index in `Profile::addresses` of the instruction at a resolved address, while `rom` is paged in.
#[inline(always)]
fn index_of(pc: Address, rom: Option<RomId>) -> usize {
    let is_editor = rom.is_some_and(|rom| !matches!(rom, RomId::Basic | RomId::Cartridge));
    match (usize::from(pc.value), pc.bank) {
        (..ROM_LENGTH, _) if is_editor => EDITOR_ROM,
        (value, bank) if pc.value >= TOP_SLOT => {
            FIRST_BANK + usize::from(bank.unwrap_or(0)) * BANK_LENGTH + value % BANK_LENGTH
        }
        (value, _) => value,
    }
}

/// The index in `Profile::addresses` of the next instruction.
fn index_of_next(machine: &Machine) -> usize {
    index_of(Address::paged(machine.cpu.pc(), machine.memory()), machine.memory().rom_at(0))
}

/// The address that an index in `Profile::addresses` stands for, or `None` for the editor ROM's
/// index.
fn address_at(index: usize) -> Option<Address> {
    match index.checked_sub(FIRST_BANK) {
        None => (index != EDITOR_ROM).then(|| Address::of_basic(index as u16)),
        Some(offset) => Some(Address {
            bank: Some((offset / BANK_LENGTH) as u8),
            value: TOP_SLOT + (offset % BANK_LENGTH) as u16,
        }),
    }
}

/// The prefix that shows the bank in a row that has no label. Bank 0 is the usual one, and is not
/// shown.
fn bank_prefix(address: Address) -> String {
    let bank = address.bank.filter(|&bank| bank > 0 && address.value >= TOP_SLOT);
    bank.map(|bank| format!("{bank}:")).unwrap_or_default()
}

/// Adds a finished call to its routine's count and time. `outer` lists the calls that enclose it.
/// In recursion only the outermost call adds its time, so that no time is counted twice.
fn charge_call(routines: &mut HashMap<Address, Tally>, call: Call, outer: &[Call], now: u64) {
    let tally = routines.entry(call.to).or_default();
    tally.count += 1;
    if outer.iter().rev().all(|other| other.to != call.to) {
        tally.t_states += now - call.started;
    }
}

impl Profile {
    /// Starts a profile. `statement` is the BASIC statement that is already running, if any.
    pub fn new(statement: Option<Position>, machine: &Machine) -> Self {
        Self {
            is_running: true,
            addresses: vec![Tally::default(); FIRST_BANK],
            stack: CallStack::new(machine),
            routines: HashMap::new(),
            halted: 0,
            statements: BTreeMap::new(),
            line_starts: BTreeMap::new(),
            address: 0,
            statement: statement.filter(|position| position.is_in_program()),
        }
    }

    pub(super) fn start_instruction(&mut self, machine: &Machine) {
        self.stack.start_instruction(machine);
        self.address = index_of_next(machine);
        self.tally_at(self.address).count += 1;
        let Some(event) = interpreter::event(machine) else { return };
        let position = Position::of(machine.memory());
        self.statement =
            (event == Event::Statement && position.is_in_program()).then_some(position);
        if self.statement.is_some() {
            self.statements.entry(self.statement).or_default().count += 1;
            *self.line_starts.entry(position.line).or_default() +=
                u64::from(position.starts_line(machine.memory()));
        }
    }

    /// Adds an instruction's time and count to its address. The BASIC statement's time is added
    /// later, by `charge`.
    #[inline(always)]
    pub(super) fn follow(&mut self, instruction: &Followed, rom: Option<RomId>) {
        let tally = self.tally_at(index_of(self.stack.resolved(instruction.pc[0]), rom));
        tally.count += 1;
        tally.t_states += u64::from(instruction.t_states);
        let routines = &mut self.routines;
        self.stack.follow_instruction(instruction, |call, it| {
            charge_call(routines, call, &it.calls, it.now)
        });
    }

    /// Adds the T-states of a `Move` to the current BASIC statement and, unless `follow` has done
    /// so, to an address or the halted time. The time taken to accept an interrupt goes to the
    /// handler's address.
    pub(super) fn charge(&mut self, machine: &Machine, moved: Move, t_states: u64) {
        self.statements.entry(self.statement).or_default().t_states += t_states;
        match moved {
            Move::Wait { .. } => self.halted += t_states,
            Move::Interrupt => self.tally_at(index_of_next(machine)).t_states += t_states,
            Move::Instruction => self.tally_at(self.address).t_states += t_states,
            Move::Run => {}
        }
        let routines = &mut self.routines;
        self.stack.follow_move(machine, moved, t_states, |call, it| {
            charge_call(routines, call, &it.calls, it.now)
        });
    }

    /// Reads the paging again. Call it before a run, since the paging may have been changed from
    /// outside.
    pub(super) fn resume(&mut self, machine: &Machine) {
        self.stack.start_instruction(machine);
    }

    /// The T-states that have been measured.
    pub fn total(&self) -> u64 {
        self.statements.values().map(|tally| tally.t_states).sum()
    }

    /// How many times the instruction at an address was started. For an address from 0xC000 up that
    /// names no bank, the counts of all the banks are added together.
    pub fn count_at(&self, address: Address) -> u64 {
        let banks = (0..MOST_BANKS as u8).filter(|&bank| match address.bank {
            _ if address.value < TOP_SLOT => bank == 0,
            own => own.is_none_or(|own| own == bank),
        });
        banks
            .map(|bank| {
                let index = index_of(Address { bank: Some(bank), ..address }, None);
                self.addresses.get(index).map_or(0, |tally| tally.count)
            })
            .sum()
    }

    /// How many times a BASIC line has run. A line that was only entered in the middle, as by a
    /// RETURN, counts once.
    pub fn count_of_line(&self, line: u16) -> u64 {
        let [first, last] = [0, u8::MAX].map(|statement| Some(Position { line, statement }));
        let has_run = self.statements.range(first..=last).next().is_some();
        self.line_starts.get(&line).copied().unwrap_or(0).max(has_run.into())
    }

    fn by_call(&self, labels: &Labels) -> Vec<Row> {
        let mut routines = self.routines.clone();
        let waiting = &self.stack.calls;
        for (index, &call) in waiting.iter().enumerate() {
            charge_call(&mut routines, call, &waiting[..index], self.stack.now);
        }
        let row = |(address, tally): (Address, Tally)| {
            let name = match labels.before(address, true) {
                Some((name, start)) if start == address.value => name.to_owned(),
                _ => format!("{}{}", bank_prefix(address), address.bare()),
            };
            Row::plain(name, tally)
        };
        BTreeMap::from_iter(routines).into_iter().map(row).collect()
    }

    fn by_label(&self, labels: &Labels) -> Vec<Row> {
        let mut rows: BTreeMap<String, Tally> = BTreeMap::new();
        for (address, tally) in self.used_addresses() {
            let (name, is_start) = match address.map(|it| (it, labels.before(it, true))) {
                Some((address, Some((name, start)))) => (name.to_owned(), address.value == start),
                Some((it, None)) => {
                    (format!("{}0x{:02X}xx", bank_prefix(it), it.value >> 8), false)
                }
                None => ("(editor ROM)".to_owned(), false),
            };
            let row = rows.entry(name).or_default();
            row.t_states += tally.t_states;
            row.count += if is_start { tally.count } else { 0 };
        }
        rows.insert("(halted)".to_owned(), Tally { t_states: self.halted, count: 0 });
        rows.into_iter().map(|(name, tally)| Row::plain(name, tally)).collect()
    }

    /// Each address that has taken time, with its tally. The editor ROM has no address.
    #[inline(always)]
    fn tally_at(&mut self, index: usize) -> &mut Tally {
        if index >= self.addresses.len() {
            self.addresses.resize(index + 1, Tally::default());
        }
        &mut self.addresses[index]
    }

    fn used_addresses(&self) -> impl Iterator<Item = (Option<Address>, &Tally)> {
        let used = self.addresses.iter().enumerate().filter(|(_, tally)| tally.t_states > 0);
        used.map(|(index, tally)| (address_at(index), tally))
    }

    pub fn has_source_lines(&self, labels: &Labels) -> bool {
        self.used_addresses().filter_map(|it| it.0).any(|it| labels.source.origin(it).is_some())
    }

    pub fn has_basic_lines(&self) -> bool {
        self.statements.keys().any(Option::is_some)
    }

    fn by_source_line(&self, machine: &Machine, labels: &Labels) -> Vec<Row> {
        let mut lines: BTreeMap<Option<SourceLine>, Tally> = BTreeMap::new();
        for (address, tally) in self.used_addresses() {
            let origin = address.and_then(|it| overlays::origin(it, labels, machine.memory()));
            let row = lines.entry(origin.map(|origin| origin.line)).or_default();
            row.t_states += tally.t_states;
            // A line of several instructions is counted by its first.
            if origin.is_some() && row.count == 0 {
                row.count = tally.count;
            }
        }
        let row = |(line, tally): (Option<SourceLine>, Tally)| {
            let name = line.map_or("(no source)".to_owned(), |it| labels.source.describe(it));
            let text = line.and_then(|line| labels.source.text(line)).unwrap_or_default();
            let text = Vec::from_iter(text.split_whitespace()).join(" ");
            Row { text, ..Row::plain(name, tally) }
        };
        let halted = Row::plain("(halted)".to_owned(), Tally { t_states: self.halted, count: 0 });
        lines.into_iter().map(row).chain([halted]).collect()
    }

    /// A bit for each address at which an instruction has started, lowest first, with the banks that are
    /// paged in now. This is the map that the Z80 emulator writes, and that SkoolKit reads.
    pub fn execution_map(&self, machine: &Machine) -> Vec<u8> {
        let has_run = |value: u16| self.count_at(Address::paged(value, machine.memory())) > 0;
        let byte = |first: u16| (0..8).map(|bit| u8::from(has_run(first + bit)) << bit).sum();
        (0..=u16::MAX).step_by(8).map(byte).collect()
    }

    fn by_position(&self, machine: &Machine, by_line: bool) -> Vec<Row> {
        let memory = machine.memory();
        let mut rows: Vec<Row> = Vec::new();
        for (position, &(mut tally)) in &self.statements {
            let (name, text) = match *position {
                None => ("(no line)".to_owned(), None),
                Some(Position { line, .. }) if by_line => {
                    tally.count = self.line_starts.get(&line).copied().unwrap_or(0);
                    let stored = stored::find_line(sysvars::program(memory), line);
                    (line.to_string(), stored.map(|line| lister::shown(line.body())))
                }
                Some(position) => (position.to_string(), position.text(memory)),
            };
            match rows.last_mut().filter(|last| last.name == name) {
                Some(last) => last.tally.t_states += tally.t_states,
                None => {
                    let basic_line = position.map(|position| position.line);
                    rows.push(Row { name, tally, text: text.unwrap_or_default(), basic_line });
                }
            }
        }
        rows
    }

    /// The numbers of the program's lines that have not run.
    pub fn never_ran(&self, machine: &Machine) -> Vec<u16> {
        let numbers = stored::lines(sysvars::program(machine.memory())).map(|line| line.number);
        numbers.filter(|&line| self.count_of_line(line) == 0).collect()
    }

    /// The profile's rows, from the most time to the least. Those with no time are left out.
    pub fn rows(&self, grouping: Grouping, machine: &Machine, labels: &Labels) -> Vec<Row> {
        let mut rows = match grouping {
            Grouping::Lines => self.by_position(machine, true),
            Grouping::SourceLines => self.by_source_line(machine, labels),
            Grouping::Statements => self.by_position(machine, false),
            Grouping::Labels => self.by_label(labels),
            Grouping::Calls => self.by_call(labels),
        };
        rows.retain(|row| row.tally.t_states > 0);
        rows.sort_by_key(|row| std::cmp::Reverse(row.tally.t_states));
        rows
    }

    /// The grouping to use if the user names none: by line if BASIC has run and no labels are
    /// loaded, and otherwise by label.
    pub fn natural_grouping(&self, labels: &Labels) -> Grouping {
        if self.has_basic_lines() && labels.is_empty() { Grouping::Lines } else { Grouping::Labels }
    }
}
