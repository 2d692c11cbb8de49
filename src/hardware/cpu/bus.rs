//! What the CPU needs from the computer around it: memory, ports and a clock.
//!
//! A Z80 works in machine cycles, each a few ticks of its clock long. The ticks are called
//! T-states. In each cycle the CPU puts an address on the bus, and the computer may make it wait.

/// The T-states of an opcode fetch.
pub const FETCH: u32 = 4;
/// The T-states of any other memory access.
pub const ACCESS: u32 = 3;
/// The T-states of a port access.
pub const PORT_ACCESS: u32 = 4;
/// The T-states of the longest instruction, when nothing delays it.
pub const LONGEST_INSTRUCTION: u32 = 23;

/// A cycle that changes nothing outside the CPU, so that only its timing matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum PassiveCycle {
    /// One T-state of internal work. An address is left on the bus, but memory is not accessed.
    Idle = 1,
    /// A read of an operand or of data.
    Read = ACCESS as u8,
    /// An opcode fetch.
    Fetch = FETCH as u8,
}

impl PassiveCycle {
    /// The length of the cycle when nothing delays it.
    #[inline(always)]
    pub const fn t_states(self) -> u32 {
        self as u32
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CycleKind {
    Passive(PassiveCycle),
    Write,
    Input,
    Output,
}

/// The timing of one pass of a loop. All times are from the start of the pass, with no delays.
#[derive(Default)]
pub struct PassTiming {
    pub t_states: u32,
    /// The cycles in the pass that affect its timing: every port read, and every other cycle that
    /// uses a timed address (see `Bus`). Some cycles at other addresses may be included too.
    pub cycles: Vec<TimedCycle>,
}

/// One machine cycle in a pass of a loop.
#[derive(Clone, Copy)]
pub struct TimedCycle {
    pub start: u32,
    pub kind: CycleKind,
    pub address: u16,
}

/// A part of the frame, throughout which the bus's timed addresses either matter or do not.
#[derive(Clone, Copy)]
pub struct Stretch {
    /// The first T-state at which an instruction that starts belongs to a later stretch.
    pub end: u32,
    pub is_timed: bool,
}

impl Stretch {
    pub const ALWAYS_TIMED: Self = Self { end: u32::MAX, is_timed: true };
}

/// The computer, as the CPU sees it. The CPU says what it does, and the bus decides how long that
/// takes.
///
/// An address is "timed" if it matters at which T-state the CPU uses it. An instruction that
/// touches a timed address or a port is played out on the bus cycle by cycle. Any other instruction
/// uses only `peek`, `store` and one call of `advance`, which is much faster.
pub trait Bus {
    /// Whether this bus monitors individual accesses, as a debugger's watchpoints need. If true, the
    /// CPU calls `must_pause` after every instruction.
    const IS_WATCHED: bool = false;

    /// The clock, in T-states.
    fn now(&self) -> u32;
    /// Advances the clock by `t_states`, with no delays.
    fn advance(&mut self, t_states: u32);
    /// Reads memory, taking no time.
    fn peek(&self, address: u16) -> u8;
    /// Writes a byte to memory without advancing the clock. The address must not be in `timed()`,
    /// unless the clock is in a stretch that is not timed.
    fn store(&mut self, address: u16, value: u8);
    /// The addresses whose accesses must be performed on the bus cycle by cycle, because they are
    /// contended or watched.
    fn timed(&self) -> &RegionSet;
    /// Returns the stretch that the clock is in. If it is not timed, the bus gets ready for writes
    /// to timed addresses to come through `store`.
    fn enter_stretch(&mut self) -> Stretch {
        Stretch::ALWAYS_TIMED
    }

    /// Performs an opcode fetch, a memory read or an idle T-state at `address`: advances the clock by
    /// the cycle's length and by any contention delay.
    fn pass(&mut self, cycle: PassiveCycle, address: u16);
    /// Advances the clock by `t_states` idle T-states with `address` on the bus, and by any
    /// contention delays.
    #[inline(always)]
    fn idle(&mut self, address: u16, t_states: u32) {
        (0..t_states).for_each(|_| self.pass(PassiveCycle::Idle, address));
    }
    /// Performs a memory write cycle: stores `value`, and advances the clock.
    fn write(&mut self, address: u16, value: u8);
    /// Performs a port read cycle: advances the clock, and returns the byte that was read.
    fn input(&mut self, port: u16) -> u8;
    /// Performs a port write cycle: sends `value` to the port, and advances the clock.
    fn output(&mut self, port: u16, value: u8);

    /// Whether the CPU must stop after this instruction, for instance because memory was paged.
    fn must_pause(&self) -> bool {
        false
    }
    /// Whether an opcode fetch from `address` would change the paging, as entering TR-DOS does. The
    /// CPU stops just before such a fetch.
    fn pages_at_fetch(&self, _address: u16) -> bool {
        false
    }
    /// Called once when the CPU stops running on this bus, after its last instruction has ended.
    fn finish(&mut self) {}

    /// Whether the CPU should really stop, now that `pc` has reached one of the run's stop addresses.
    /// The answer must depend on nothing that can change during the run, except for the arguments and
    /// memory.
    fn heeds_stop(&self, _pc: u16, _sp: u16) -> bool {
        true
    }

    /// Whether the passes of a waiting loop may be skipped, which they may not if each is being watched.
    fn allows_skipping(&self) -> bool {
        true
    }
    /// The T-state until which `port`, which has just been read, is sure to give the same byte. Zero
    /// means that the byte may change at any time.
    fn steady_until(&self, _port: u16) -> u32 {
        0
    }
    /// Whether something besides the CPU, such as the display, reads `address`, and so would see
    /// even a brief change.
    fn is_displayed(&self, _address: u16) -> bool {
        true
    }
    /// Skips passes of a waiting loop: advances the clock by the time of up to `max_passes` passes,
    /// and returns the number skipped. Enough time is left for one more pass to end by the T-state
    /// `until`.
    fn repeat(&mut self, _pass: &PassTiming, _max_passes: u32, _until: u32) -> u32 {
        0
    }

    /// Tells the bus that LD R,A has added `change` to R, which otherwise counts opcode fetches.
    fn note_refresh_skew(&mut self, _change: u8) {}
    /// Tells the bus that the cycles to come belong to the instruction at `address`.
    fn note_instruction(&mut self, _address: u16) {}
    /// Tells the bus the refresh address (I as the high byte, R as the low) for the coming opcode
    /// fetches.
    fn note_refresh(&mut self, _address: u16) {}
    /// Tells the bus that the next cycle reads data, and not one of the instruction's own bytes.
    fn note_data_read(&mut self, _address: u16) {}
}

/// A set of addresses, in whole regions of 256 bytes. It is small enough to copy for each run.
#[derive(Clone, Copy)]
pub struct RegionSet([bool; 256]);

impl RegionSet {
    pub const NONE: Self = Self([false; 256]);
    pub const ALL: Self = Self([true; 256]);

    /// Adds the regions that hold the addresses from `first` to `last`.
    pub const fn with(mut self, first: u16, last: u16) -> Self {
        let mut region = first >> 8;
        while region <= last >> 8 {
            self.0[region as usize] = true;
            region += 1;
        }
        self
    }

    #[inline(always)]
    pub fn contains(&self, address: u16) -> bool {
        self.0[usize::from(address >> 8)]
    }

    pub fn union(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|region| self.0[region] | other.0[region]))
    }

    /// Returns the set with the 256-byte region below each of its regions added. An instruction or a
    /// word that starts in such a region can extend into the original set.
    pub(super) fn with_approaches(&self) -> Self {
        let mut below = Self([self.0[0]; 256]);
        below.0[..255].copy_from_slice(&self.0[1..]);
        self.union(&below)
    }
}

const ADDRESSES: usize = 1 << 16;

/// A set of single addresses, such as those at which running stops.
#[derive(Clone, PartialEq, Eq)]
pub struct AddressSet([bool; ADDRESSES]);

impl AddressSet {
    pub fn empty() -> &'static Self {
        static EMPTY: AddressSet = AddressSet([false; ADDRESSES]);
        &EMPTY
    }

    pub fn of(addresses: impl IntoIterator<Item = u16>) -> Box<Self> {
        let mut set = Box::new(Self::empty().clone());
        for address in addresses {
            set.insert(address);
        }
        set
    }

    pub fn insert(&mut self, address: u16) {
        self.0[usize::from(address)] = true;
    }

    pub fn contains(&self, address: u16) -> bool {
        self.0[usize::from(address)]
    }
}
