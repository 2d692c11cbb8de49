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
    /// The clock, in T-states.
    fn now(&self) -> u32;
    /// Lets time pass with nothing to delay it.
    fn advance(&mut self, t_states: u32);
    fn peek(&self, address: u16) -> u8;
    /// Writes to an address that is not timed, taking no time.
    fn store(&mut self, address: u16, value: u8);
    /// Whether it matters at which T-state this address is used.
    fn is_timed(&self, address: u16) -> bool;

    /// A cycle that changes nothing: an opcode fetch, a read, or one idle T-state.
    fn hold(&mut self, address: u16, t_states: u32);
    fn write(&mut self, address: u16, value: u8);
    fn input(&mut self, port: u16) -> u8;
    fn output(&mut self, port: u16, value: u8);
}

const ADDRESSES: usize = 1 << 16;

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
        for address in addresses {
            set.0[usize::from(address)] = true;
        }
        set
    }

    pub fn contains(&self, address: u16) -> bool {
        self.0[usize::from(address)]
    }
}
