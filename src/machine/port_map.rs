//! Which devices answer which ports, on each model.

use super::devices::ports::Ports;
use super::devices::{ay, kempston, paging, ula};

/// A device that can answer a read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readable {
    Ula,
    Kempston,
    Ay,
    /// The byte of the picture that the ULA happens to be fetching. It is no device, but it shows
    /// on the data bus when nothing else drives that.
    FloatingBus,
}

/// A device's register that can be written to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writable {
    Ula,
    AySelect,
    AyData,
    PagingLatch,
}

#[derive(Debug, PartialEq, Eq)]
pub struct PortMap {
    /// A read is answered by the first of these that has the port and a byte to give.
    pub readable: &'static [(Ports, Readable)],
    /// A write goes to all of these that have the port.
    pub writable: &'static [(Ports, Writable)],
    /// The ports at which a read also loads the paging latch, with whatever byte is on the bus. The
    /// 128K's latch does that because it is not wired to tell reads from writes.
    pub paged_by_reading: Option<Ports>,
}

/// The AY's ports answer only if the model has the chip.
pub const SPECTRUM_48K: PortMap = PortMap {
    readable: &[
        (ula::PORTS, Readable::Ula),
        (kempston::PORTS, Readable::Kempston),
        (ay::SELECT_PORTS, Readable::Ay),
        (Ports::ALL, Readable::FloatingBus),
    ],
    writable: &[
        (ula::PORTS, Writable::Ula),
        (ay::SELECT_PORTS, Writable::AySelect),
        (ay::DATA_PORTS, Writable::AyData),
    ],
    paged_by_reading: None,
};

pub const SPECTRUM_128K: PortMap = PortMap {
    readable: SPECTRUM_48K.readable,
    writable: &[
        (ula::PORTS, Writable::Ula),
        (ay::SELECT_PORTS, Writable::AySelect),
        (ay::DATA_PORTS, Writable::AyData),
        (paging::PORTS, Writable::PagingLatch),
    ],
    paged_by_reading: Some(paging::PORTS),
};
