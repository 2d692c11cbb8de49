//! What the CPU needs from the computer around it.

/// T-states of an opcode fetch.
pub const FETCH: u32 = 4;
/// T-states of any other memory access.
pub const ACCESS: u32 = 3;
/// T-states of a port access.
pub const PORT_ACCESS: u32 = 4;
/// T-states of the longest instruction, when nothing delays it.
pub const LONGEST_INSTRUCTION: u32 = 23;

/// The CPU says what it does; the bus decides how long that takes.
///
/// An instruction that touches a timed address or a port is played out cycle by cycle. Any other
/// uses only `peek`, `store` and one call of `advance`.
pub trait Bus {
    /// False promises that `timed` is empty, which lets the main loop be compiled without it.
    const HAS_TIMED_PAGES: bool = true;
    /// Whether to look out for waiting loops, which costs a little time where there are none.
    const SKIPS_LOOPS: bool = false;
    /// Whether `read` and `note_instruction` matter, and any timed access may call for a pause.
    const IS_WATCHED: bool = false;

    /// The clock, in T-states.
    fn now(&self) -> u32;
    /// Lets time pass with nothing to delay it.
    fn advance(&mut self, t_states: u32);
    fn peek(&self, address: u16) -> u8;
    /// Writes to an address that is not timed, taking no time.
    fn store(&mut self, address: u16, value: u8);
    /// The addresses for which it matters at which T-state they are used.
    fn timed(&self) -> &Pages;

    /// Whether the CPU is to stop after this instruction, because the bus is not what it was.
    fn must_pause(&self) -> bool {
        false
    }
    /// LD R,A has moved R by this much.
    fn note_refresh_skew(&mut self, _change: u8) {}
    /// The cycles to come are those of the instruction at this address.
    fn note_instruction(&mut self, _address: u16) {}

    /// A cycle that changes nothing: an opcode fetch, a read, or one idle T-state.
    fn hold(&mut self, address: u16, t_states: u32);
    /// A read of data, and not of an instruction's own bytes.
    fn read(&mut self, address: u16) {
        self.hold(address, ACCESS);
    }
    fn write(&mut self, address: u16, value: u8);
    fn input(&mut self, port: u16) -> u8;
    fn output(&mut self, port: u16, value: u8);

    /// Lets the time go by of up to `most` passes that end by `until`, for as long as each would
    /// read the same byte as the last call of `input`. Returns how many that was.
    fn repeat_input(&mut self, _pass: Pass, _most: u32, _until: u32) -> u32 {
        0
    }
}

/// One pass of a loop: T-states that nothing delays, a port read, and more such T-states.
#[derive(Clone, Copy)]
pub struct Pass {
    pub lead: u32,
    pub port: u16,
    pub rest: u32,
}

const ADDRESSES: usize = 1 << 16;

/// A set of addresses, in whole pages of 256.
#[derive(Clone, Copy)]
pub struct Pages([bool; 256]);

impl Pages {
    pub const NONE: Self = Self([false; 256]);
    pub const ALL: Self = Self([true; 256]);

    /// With the pages from the address `first` to the address `last` as well.
    pub const fn with(mut self, first: u16, last: u16) -> Self {
        let mut page = first >> 8;
        while page <= last >> 8 {
            self.0[page as usize] = true;
            page += 1;
        }
        self
    }

    #[inline(always)]
    pub fn contains(&self, address: u16) -> bool {
        self.0[usize::from(address >> 8)]
    }

    /// Adds each page from which an instruction or a word could run on into one of these.
    pub(super) fn with_approaches(&self) -> Self {
        let mut next = self.0;
        next.rotate_left(1);
        Self(std::array::from_fn(|page| self.0[page] | next[page]))
    }
}

/// Addresses at which running stops.
#[derive(Clone)]
pub struct AddressSet([bool; ADDRESSES]);

impl AddressSet {
    pub fn empty() -> &'static Self {
        static EMPTY: AddressSet = AddressSet([false; ADDRESSES]);
        &EMPTY
    }

    pub fn of(addresses: impl IntoIterator<Item = u16>) -> Box<Self> {
        let mut set = Box::new(Self::empty().clone());
        addresses.into_iter().for_each(|address| set.insert(address));
        set
    }

    pub fn insert(&mut self, address: u16) {
        self.0[usize::from(address)] = true;
    }

    pub fn contains(&self, address: u16) -> bool {
        self.0[usize::from(address)]
    }
}
