//! The calls that have yet to return.
//!
//! The Z80's stack does not say which of its words are return addresses. So we follow each CALL, RST
//! and interrupt as it happens, and keep a stack of our own. Programs pop their return address to
//! read the bytes after a call, or to give up on their caller, and they move SP to fill memory
//! quickly. So a call is over only once something shows that it is.

use super::address::Address;
use super::disassembler::{self, Flow};
use super::observer::{Move, Observer, Pace};
use crate::hardware::cpu::Followed;
use crate::hardware::machine::{Access, BANK_LENGTH, Machine, Memory, RomId};

/// The largest plausible stack, in bytes. If SP is this far or further from where a return address
/// is stored, the program is assumed to have switched to another stack.
const LARGEST_STACK: u16 = 1024;
/// The most calls that are tracked. When runaway recursion reaches this many, the older half are
/// dropped.
const MAX_CALLS: usize = 4096;
/// The number of words on the Z80's stack that are searched for the return addresses of calls made
/// before tracking began.
const MAX_GUESSED: u16 = 64;
const CALL_LENGTH: u16 = 3;
const RESTART_MASK: u8 = 0xC7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallKind {
    Call,
    Interrupt,
    /// A call that was not observed, but is inferred from a word on the stack that points just
    /// after a CALL instruction.
    Guess,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    pub kind: CallKind,
    /// The address of the instruction that made the call. For an interrupt, the address of the
    /// instruction that was about to run.
    pub from: Address,
    pub to: Address,
    /// The address on the stack that holds the call's return address.
    pub slot: u16,
    /// The value of `CallStack::now` when the call was made.
    pub started: u64,
}

/// An observer that tracks which calls and interrupts have yet to return.
#[derive(Default)]
pub struct CallStack {
    /// The calls that have yet to return, oldest first.
    pub calls: Vec<Call>,
    /// The T-states that have passed since tracking began.
    pub now: u64,
    /// The RAM bank in each 16K slot, or `None` for ROM. A change of paging ends a `Move`, so the
    /// banks are read again after each move.
    banks: [Option<u8>; 4],
    /// The first two bytes of the instruction that is about to run, and PC and SP before it. They
    /// are used if the instruction is reported as a `Move::Instruction`.
    current: ([u8; 2], u16, u16),
    /// PC and SP at the end of the last `Move`, kept to detect a change from outside. It is `None`
    /// once the next move has started.
    left_at: Option<[u16; 2]>,
    /// Whether PC or SP has been changed from outside, as by a snapshot. The known calls are then
    /// wrong.
    is_lost: bool,
}

impl CallStack {
    pub fn new(machine: &Machine) -> Self {
        let mut stack = Self::default();
        stack.read_banks(machine.memory());
        stack
    }

    /// Makes a call stack by guessing: each word near the top of the Z80's stack that points just
    /// after a CALL is treated as a return address.
    pub fn guessed(machine: &Machine) -> Self {
        let mut stack = Self::new(machine);
        let memory = machine.memory();
        let slots =
            (0..MAX_GUESSED).rev().filter_map(|depth| machine.cpu.sp().checked_add(2 * depth));
        for slot in slots {
            let from = memory.word(slot).wrapping_sub(CALL_LENGTH);
            let code = memory.word(from).to_le_bytes();
            let to = memory.word(from.wrapping_add(1));
            if disassembler::flow(code) == Flow::Call && code[0] & RESTART_MASK != RESTART_MASK {
                stack.push(CallKind::Guess, [from, to], slot, |_, _| {});
            }
        }
        stack
    }

    /// Rebuilds the call stack with `guessed` if PC or SP has been changed from outside since the
    /// last `Move`.
    pub fn catch_up(&mut self, machine: &Machine) {
        if self.left_at.take().is_some_and(|it| it != [machine.cpu.pc(), machine.cpu.sp()]) {
            *self = Self::guessed(machine);
        }
    }

    pub fn resolved(&self, value: u16) -> Address {
        Address { bank: self.banks[usize::from(value) / BANK_LENGTH], value }
    }

    /// Updates the call stack for an instruction that has run. `ended` is called for each call that
    /// the instruction ends, with this stack as it is without that call.
    #[inline(always)]
    pub fn follow_instruction(&mut self, instruction: &Followed, ended: impl FnMut(Call, &Self)) {
        self.now += u64::from(instruction.t_states);
        let Followed { code, pc, sp, .. } = *instruction;
        if sp[0] != sp[1] || disassembler::flow(code) == Flow::JumpToRegister {
            self.follow_stack(disassembler::flow(code), pc, sp, ended);
        }
    }

    fn follow_stack(
        &mut self,
        flow: Flow,
        pc: [u16; 2],
        sp: [u16; 2],
        ended: impl FnMut(Call, &Self),
    ) {
        match flow {
            Flow::Call => self.push(CallKind::Call, pc, sp[1], ended),
            // A POP does not end a call, since the return address may be pushed again or jumped to.
            Flow::Other if sp[1].wrapping_sub(sp[0]) <= 2 => {}
            _ => self.end_below(sp[1], ended),
        }
    }

    pub fn start_instruction(&mut self, machine: &Machine) {
        let pc = machine.cpu.pc();
        let sp = machine.cpu.sp();
        self.current = (machine.memory().word(pc).to_le_bytes(), pc, sp);
        self.read_banks(machine.memory());
    }

    /// Updates the call stack for a `Move` that `follow_instruction` has not seen: an interrupt,
    /// time spent halted, or an instruction that ran alone. `ended` is called for each call that
    /// ends.
    pub fn follow_move(
        &mut self,
        machine: &Machine,
        moved: Move,
        t_states: u64,
        ended: impl FnMut(Call, &Self),
    ) {
        let (code, old_pc, old_sp) = self.current;
        let pc = machine.cpu.pc();
        let sp = machine.cpu.sp();
        match moved {
            Move::Instruction => {
                let t_states = t_states as u32;
                self.follow_instruction(
                    &Followed { code, pc: [old_pc, pc], sp: [old_sp, sp], t_states },
                    ended,
                );
            }
            Move::Interrupt => {
                self.push(CallKind::Interrupt, [machine.stack_word(0), pc], sp, ended);
                self.now += t_states;
            }
            Move::Wait { .. } => self.now += t_states,
            Move::Run => {}
        }
        self.read_banks(machine.memory());
    }

    fn push(
        &mut self,
        kind: CallKind,
        [from, to]: [u16; 2],
        slot: u16,
        ended: impl FnMut(Call, &Self),
    ) {
        // A new call ends the calls whose return addresses have been popped. An interrupt does not,
        // because it can come while a routine is holding its return address in a register.
        if kind != CallKind::Interrupt {
            self.end_below(slot.wrapping_add(1), ended);
        }
        if self.calls.len() == MAX_CALLS {
            self.calls.drain(..MAX_CALLS / 2);
        }
        let (from, to) = (self.resolved(from), self.resolved(to));
        self.calls.push(Call { kind, from, to, slot, started: self.now });
    }

    /// Ends each call whose return address is stored below `sp` in the same stack, along with every
    /// call nested inside it.
    fn end_below(&mut self, sp: u16, mut ended: impl FnMut(Call, &Self)) {
        let is_below = |call: &Call| (1..LARGEST_STACK).contains(&sp.wrapping_sub(call.slot));
        let is_above = |call: &Call| call.slot.wrapping_sub(sp) < LARGEST_STACK;
        let newest = self.calls.iter().enumerate().rev().take_while(|(_, call)| !is_above(call));
        let mut oldest = newest.filter(|(_, call)| is_below(call)).last();
        // A return from an interrupt ends only the interrupt. It must not end a call whose return
        // address had been popped from the stack location that the interrupt then reused.
        if let Some(last @ Call { kind: CallKind::Interrupt, slot, .. }) = self.calls.last()
            && sp == slot.wrapping_add(2)
        {
            oldest = Some((self.calls.len() - 1, last));
        }
        let kept = oldest.map_or(self.calls.len(), |(index, _)| index);
        while self.calls.len() > kept
            && let Some(call) = self.calls.pop()
        {
            ended(call, self);
        }
    }

    fn read_banks(&mut self, memory: &Memory) {
        self.banks = Address::from(0).aliases().map(|start| memory.bank_at(start));
    }
}

impl Observer for CallStack {
    fn pace(&self) -> Pace {
        Pace::Never
    }

    fn is_following(&self) -> bool {
        true
    }

    fn follow(&mut self, instruction: &Followed, _: Option<RomId>) -> bool {
        // An instruction at address 0 means a reset, after which no earlier call will return.
        if instruction.pc[0] == 0 {
            self.calls.clear();
        }
        self.is_lost =
            self.left_at.take().is_some_and(|it| it != [instruction.pc[0], instruction.sp[0]]);
        if self.is_lost {
            self.calls.clear();
        }
        self.follow_instruction(instruction, |_, _| {});
        self.is_lost
    }

    fn stops_before(&mut self, machine: &Machine) -> bool {
        self.catch_up(machine);
        if machine.cpu.pc() == 0 {
            self.calls.clear();
        }
        self.start_instruction(machine);
        false
    }

    fn stops_after(&mut self, machine: &Machine, moved: Move, t_states: u64, _: &[Access]) -> bool {
        let interrupted = || [machine.stack_word(0), machine.cpu.sp().wrapping_add(2)];
        if moved == Move::Interrupt && self.left_at.is_some_and(|it| it != interrupted()) {
            self.calls.clear();
            self.is_lost = true;
        }
        self.follow_move(machine, moved, t_states, |_, _| {});
        if std::mem::take(&mut self.is_lost) {
            // Guess the calls again, but keep any call that was observed in the move that has just
            // ended.
            let seen = std::mem::replace(&mut self.calls, Self::guessed(machine).calls);
            self.calls.retain(|guess| seen.iter().all(|call| call.slot != guess.slot));
            self.calls.extend(seen);
        }
        self.left_at = Some([machine.cpu.pc(), machine.cpu.sp()]);
        false
    }
}
