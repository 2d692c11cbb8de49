//! The addresses and ports that a debugger is watching, and the accesses that it catches.

use super::memory::Memory;
use crate::cpu::{AddressSet, RegionSet};

/// A read or a write of memory, or of a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    Read,
    Write,
    In,
    Out,
}

/// One access that a debugger's watch has caught.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub kind: AccessKind,
    pub address: u16,
    /// The RAM bank that was paged in at `address`. `None` for an access to a ROM or a port.
    pub bank: Option<u8>,
    /// The byte that a write to memory replaced. For any other access it equals `value`.
    pub old: u8,
    pub value: u8,
    pub by: Cause,
}

/// What made an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The instruction at this address.
    Instruction(u16),
    Interrupt,
    /// The emulator, when it loaded a block of tape at once in place of the ROM.
    TrappedLoad,
}

/// The addresses and ports that a debugger is watching.
pub struct Watch {
    /// The watched addresses or ports, for each `AccessKind`.
    addresses: [Box<AddressSet>; 4],
    /// The regions of memory that hold a watched address.
    regions: RegionSet,
}

impl Watch {
    pub fn of(watched: impl Iterator<Item = (AccessKind, u16)>) -> Self {
        let mut addresses = [(); 4].map(|()| AddressSet::of([]));
        let mut regions = RegionSet::NONE;
        for (kind, address) in watched {
            addresses[kind as usize].insert(address);
            if matches!(kind, AccessKind::Read | AccessKind::Write) && !regions.contains(address) {
                regions = regions.with(address, address);
            }
        }
        Self { addresses, regions }
    }

    pub fn has(&self, kind: AccessKind, address: u16) -> bool {
        self.addresses[kind as usize].contains(address)
    }

    pub(super) fn regions(&self) -> &RegionSet {
        &self.regions
    }

    /// Compares memory before and after an instant tape load, and returns a write for each watched
    /// byte that changed. Such a load bypasses the bus, so the watch does not otherwise see it.
    pub fn trapped_writes(&self, before: &Memory, after: &Memory) -> impl Iterator<Item = Access> {
        let writes = (0..=u16::MAX).map(|address| {
            let old = before.byte(address);
            let value = after.byte(address);
            let bank = after.bank_at(address);
            Access { kind: AccessKind::Write, address, bank, old, value, by: Cause::TrappedLoad }
        });
        writes.filter(|write| write.old != write.value && self.has(write.kind, write.address))
    }
}
