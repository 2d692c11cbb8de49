//! Which devices answer which ports, on each model.

use super::devices::ports::Ports;
use super::devices::{
    ay, beta, gate_array, kempston, mouse, paging, pentagon_paging, plus_3_disk, plus_3_paging,
    scld, ula, ula_plus, zx_printer,
};

/// A device that can answer a read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readable {
    Ula,
    Kempston,
    Ay,
    /// The floating bus: the screen byte that the ULA happens to be fetching. This is not a real
    /// device, but a port read returns that byte when nothing else drives the data bus.
    FloatingBus,
    GateArrayBus,
    DiskStatus,
    DiskData,
    Beta,
    UlaPlus,
    Mouse,
    Printer,
    Scld,
}

/// A device's register that can be written to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writable {
    Ula,
    AySelect,
    AyData,
    PagingLatch,
    Plus3Latch,
    DiskData,
    Beta,
    UlaPlusSelect,
    UlaPlusData,
    Printer,
    Scld,
    PentagonLatch,
}

#[derive(Debug, PartialEq, Eq)]
pub struct PortMap {
    /// The devices that answer port reads, in order of priority. A read is answered by the first
    /// device that matches the port and has a byte to give.
    pub readable: &'static [(Ports, Readable)],
    /// The devices that take writes. A write goes to every one that has the port.
    pub writable: &'static [(Ports, Writable)],
    /// The ports at which a read also loads the paging latch, with whatever byte is on the bus. The
    /// 128K's latch does that because it is not wired to tell reads from writes.
    pub paged_by_reading: Option<Ports>,
}

// Entries for optional devices, which any model can have. Each responds only if its device is fitted.
const KEMPSTON: (Ports, Readable) = (kempston::PORTS, Readable::Kempston);
const MOUSE: (Ports, Readable) = (mouse::PORTS, Readable::Mouse);
const AY: (Ports, Readable) = (ay::SELECT_PORTS, Readable::Ay);
const AY_SELECT: (Ports, Writable) = (ay::SELECT_PORTS, Writable::AySelect);
const AY_DATA: (Ports, Writable) = (ay::DATA_PORTS, Writable::AyData);
const ULA_PLUS: (Ports, Readable) = (ula_plus::DATA_PORTS, Readable::UlaPlus);
const ULA_PLUS_SELECT: (Ports, Writable) = (ula_plus::SELECT_PORTS, Writable::UlaPlusSelect);
const ULA_PLUS_DATA: (Ports, Writable) = (ula_plus::DATA_PORTS, Writable::UlaPlusData);
const PRINTER_IN: (Ports, Readable) = (zx_printer::PORTS, Readable::Printer);
const PRINTER_OUT: (Ports, Writable) = (zx_printer::PORTS, Writable::Printer);

const ULA_IN: (Ports, Readable) = (ula::PORTS, Readable::Ula);
const ULA_OUT: (Ports, Writable) = (ula::PORTS, Writable::Ula);
const PAGING: (Ports, Writable) = (paging::PORTS, Writable::PagingLatch);

pub const SPECTRUM_48K: PortMap = PortMap {
    readable: &[
        ULA_IN,
        KEMPSTON,
        AY,
        ULA_PLUS,
        MOUSE,
        PRINTER_IN,
        (Ports::ALL, Readable::FloatingBus),
    ],
    writable: &[ULA_OUT, AY_SELECT, AY_DATA, ULA_PLUS_SELECT, ULA_PLUS_DATA, PRINTER_OUT],
    paged_by_reading: None,
};

pub const SPECTRUM_128K: PortMap = PortMap {
    readable: SPECTRUM_48K.readable,
    writable: &[ULA_OUT, AY_SELECT, AY_DATA, PAGING, ULA_PLUS_SELECT, ULA_PLUS_DATA, PRINTER_OUT],
    paged_by_reading: Some(paging::PORTS),
};

pub const PLUS_3: PortMap = PortMap {
    readable: &[
        (plus_3_disk::STATUS_PORTS, Readable::DiskStatus),
        (plus_3_disk::DATA_PORTS, Readable::DiskData),
        ULA_IN,
        KEMPSTON,
        AY,
        (ay::DATA_PORTS, Readable::Ay),
        ULA_PLUS,
        MOUSE,
        PRINTER_IN,
        (gate_array::FLOATING_PORTS, Readable::GateArrayBus),
    ],
    writable: &[
        (plus_3_disk::DATA_PORTS, Writable::DiskData),
        ULA_OUT,
        AY_SELECT,
        AY_DATA,
        (paging::PLUS_3_PORTS, Writable::PagingLatch),
        (plus_3_paging::PORTS, Writable::Plus3Latch),
        ULA_PLUS_SELECT,
        ULA_PLUS_DATA,
        PRINTER_OUT,
    ],
    paged_by_reading: None,
};

/// The ports of a +2A, which is a +3 without the disk controller. That controller's ports come
/// first in each of the +3's lists.
pub const PLUS_2A: PortMap = PortMap {
    readable: PLUS_3.readable.split_at(2).1,
    writable: PLUS_3.writable.split_at(1).1,
    paged_by_reading: None,
};

pub const PENTAGON: PortMap = PortMap {
    readable: &[ULA_IN, (beta::PORTS, Readable::Beta), KEMPSTON, AY, ULA_PLUS, MOUSE, PRINTER_IN],
    writable: &[
        ULA_OUT,
        (beta::PORTS, Writable::Beta),
        AY_SELECT,
        AY_DATA,
        PAGING,
        ULA_PLUS_SELECT,
        ULA_PLUS_DATA,
        PRINTER_OUT,
    ],
    paged_by_reading: None,
};

pub const PENTAGON_1024: PortMap = PortMap {
    writable: &[
        ULA_OUT,
        (beta::PORTS, Writable::Beta),
        AY_SELECT,
        AY_DATA,
        (paging::PLUS_3_PORTS, Writable::PagingLatch),
        (pentagon_paging::PORTS, Writable::PentagonLatch),
        ULA_PLUS_SELECT,
        ULA_PLUS_DATA,
        PRINTER_OUT,
    ],
    ..PENTAGON
};

/// A Timex's SCLD looks at all eight low address lines, and leaves no floating bus.
pub const TC2048: PortMap = PortMap {
    readable: &[
        (ula::OWN_PORTS, Readable::Ula),
        (scld::PORTS, Readable::Scld),
        AY,
        ULA_PLUS,
        MOUSE,
        (kempston::TIMEX_PORTS, Readable::Kempston),
        PRINTER_IN,
    ],
    writable: &[
        (ula::OWN_PORTS, Writable::Ula),
        (scld::PORTS, Writable::Scld),
        AY_SELECT,
        AY_DATA,
        ULA_PLUS_SELECT,
        ULA_PLUS_DATA,
        PRINTER_OUT,
    ],
    paged_by_reading: None,
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ulas_own_ports_reach_no_other_device_on_any_model() {
        let ports = Vec::from_iter((0..=u16::MAX).filter(|&port| ula::OWN_PORTS.contains(port)));
        assert_eq!(ports.len(), 256);
        for map in crate::machine::Model::ALL.map(|model| model.ports) {
            for &port in &ports {
                let read = map.readable.iter().find(|(ports, _)| ports.contains(port));
                assert_eq!(read.map(|entry| entry.1), Some(Readable::Ula));
                let written = map.writable.iter().filter(|(ports, _)| ports.contains(port));
                assert!(written.map(|entry| entry.1).eq([Writable::Ula]));
                assert!(!paging::INTENDED_PORTS.contains(port));
            }
        }
    }
}
