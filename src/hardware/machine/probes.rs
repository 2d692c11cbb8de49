//! Hooks that can be attached to the bus for one run of the CPU: a debugger's watchpoints and
//! per-instruction callback, a filter for stop addresses, and the playback and recording of RZX,
//! which stores every byte that a program reads from a port.

use std::sync::Arc;

use super::hardware::RomId;
use super::memory::Memory;
use super::watch::Watch;
use crate::cpu::Followed;

#[derive(Default)]
pub struct Probes<'a> {
    /// The debugger's watch. Each access that it watches is added to `Outputs::accesses`, and
    /// pauses the CPU.
    pub watch: Option<&'a Watch>,
    /// The recorded bytes that the CPU reads in place of what the ports give.
    pub rzx_input: Option<&'a mut RzxInput>,
    /// A log of every byte that the CPU reads from a port.
    pub port_log: Option<&'a mut PortLog>,
    /// A filter that is called when PC reaches a stop address. If the filter returns false, the CPU
    /// does not stop.
    pub stop_filter: Option<StopFilter<'a>>,
}

/// A function that decides, from PC, SP and memory, whether the CPU has to stop.
pub type StopFilter<'a> = &'a dyn Fn(u16, u16, &Memory) -> bool;

/// A callback that is called after each instruction, and returns true to stop the CPU. Its second
/// argument is the ROM that was paged in when the instruction started, or `None` if there was only
/// RAM.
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
    /// Whether a port read has written to the 128K's paging latch. Playback of an RZX does not
    /// emulate that fault, and so would go out of step.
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
