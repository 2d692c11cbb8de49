//! The ports of the +3's disk controller. The chip itself is in `disk::upd765`.

use super::ports::{Ports, line};

const LINES: u16 = line(15) | line(14) | line(13) | line(12) | line(1);
pub const STATUS_PORTS: Ports = Ports::like(0x2FFD, LINES);
pub const DATA_PORTS: Ports = Ports::like(0x3FFD, LINES);
