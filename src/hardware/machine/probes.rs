//! What can be attached to the bus for one run of the CPU: a debugger's watch and follower, a
//! filter for the stops, and the two ends of an RZX recording, which stores every byte that a
//! program reads from a port.

use std::sync::Arc;

use super::hardware::RomId;
use super::memory::Memory;
use super::watch::Watch;
use crate::cpu::Followed;

#[derive(Default)]
pub struct Probes<'a> {
    /// Each access that this watches is added to `Outputs::accesses`, and pauses the CPU.
    pub watch: Option<&'a Watch>,
    /// The CPU reads these bytes in place of what the ports give.
    pub rzx_input: Option<&'a mut RzxInput>,
    /// Every byte that the CPU reads from a port is added to this.
    pub port_log: Option<&'a mut PortLog>,
    /// The CPU passes by any stop that this does not accept.
    pub stop_filter: Option<StopFilter<'a>>,
}

/// Says from PC, SP and memory whether the CPU has to stop.
pub type StopFilter<'a> = &'a dyn Fn(u16, u16, &Memory) -> bool;

/// Takes an instruction, with the ROM that was paged in when it started. Says whether to stop.
pub type Follower<'a> = &'a mut dyn FnMut(&Followed, Option<RomId>) -> bool;

/// The bytes that the port reads of one recorded frame are to give.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RzxInput {
    pub bytes: Arc<[u8]>,
    /// How many reads the program has made. This goes on counting after the bytes have run out.
    pub taken: usize,
}

#[derive(Default)]
pub struct PortLog {
    pub reads: Vec<u8>,
    /// Whether a read has loaded the paging latch. A player of the recording would not do that.
    pub has_paged_by_reading: bool,
}

impl Probes<'_> {
    /// Whether each port read has to be seen, so that no loop may be skipped.
    pub(super) fn follows_port_reads(&self) -> bool {
        self.rzx_input.is_some() || self.port_log.is_some()
    }

    /// Takes the byte that a port has given, and returns the byte that the CPU is to read.
    pub(super) fn intercept_read(&mut self, mut value: u8) -> u8 {
        if let Some(input) = &mut self.rzx_input {
            value = input.bytes.get(input.taken).copied().unwrap_or(value);
            input.taken += 1;
        }
        if let Some(log) = &mut self.port_log {
            log.reads.push(value);
        }
        value
    }
}
