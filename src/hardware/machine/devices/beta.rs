//! The Beta 128 disk interface, which is built into a Pentagon.
//!
//! It has a ROM of its own, TR-DOS, and needs no port to page that in. Instead it watches the
//! CPU's opcode fetches. The 48 BASIC ROM has only its font from 0x3D00, so a fetch there calls for
//! TR-DOS. Any fetch from RAM puts BASIC back. The interface's ports answer only while TR-DOS is
//! paged in.

use super::ports::{Ports, line};
use crate::cpu::RegionSet;
use crate::disk::{Drive, Numbers, Wd1793};

pub const PORTS: Ports = Ports::like(0x001F, line(1) | line(0));
pub static ENTRY: RegionSet = RegionSet::NONE.with(0x3D00, 0x3DFF);
pub static EXIT: RegionSet = RegionSet::NONE.with(0x4000, 0xFFFF);

/// The address lines that select one of the interface's registers. If A7 is set, the system register
/// is selected, whatever A6 and A5 are.
const REGISTER_LINES: u16 = line(7) | line(6) | line(5);
const COMMAND: u16 = 0x00;
const TRACK: u16 = 0x20;
const SECTOR: u16 = 0x40;
const DATA: u16 = 0x60;

// The bits written to the system register.
const DRIVE_BITS: u8 = 0x03;
const NOT_RESET: u8 = 0x04;
const HEAD_MAY_LOAD: u8 = 0x08;
const FIRST_SIDE: u8 = 0x10;
// The bits that a read of the system register returns.
const INTERRUPT_REQUEST: u8 = 0x80;
const DATA_REQUEST: u8 = 0x40;
const UNUSED: u8 = 0x3F;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Beta {
    pub controller: Wd1793,
    pub system: u8,
}

impl Beta {
    pub fn read(&mut self, port: u16, drives: &mut [Drive], now: u64) -> u8 {
        let lets_head_load = self.system & HEAD_MAY_LOAD != 0;
        self.with_drive(drives, now, |controller, drive| match port & REGISTER_LINES {
            COMMAND => controller.read_status(drive, lets_head_load, now),
            TRACK => controller.track,
            SECTOR => controller.sector,
            DATA => controller.read_data(),
            _ => {
                let interrupt = if controller.has_interrupt() { INTERRUPT_REQUEST } else { 0 };
                UNUSED | interrupt | if controller.has_data_request(now) { DATA_REQUEST } else { 0 }
            }
        })
    }

    pub fn write(&mut self, port: u16, value: u8, drives: &mut [Drive], now: u64) {
        let mut system = self.system;
        self.with_drive(drives, now, |controller, drive| match port & REGISTER_LINES {
            COMMAND => controller.write_command(value, drive, now),
            TRACK => controller.track = value,
            SECTOR => controller.sector = value,
            DATA => controller.write_data(value, now),
            _ => {
                system = value;
                if value & NOT_RESET == 0 {
                    controller.reset(drive, now);
                }
            }
        });
        self.system = system;
    }

    pub fn catch_up(&mut self, drives: &mut [Drive], now: u64) {
        self.with_drive(drives, now, |_, _| {});
    }

    pub fn save_or_restore(&mut self, numbers: &mut Numbers) {
        numbers.bytes([&mut self.system]);
        self.controller.save_or_restore(numbers);
    }

    /// Brings the controller up to date, and calls `act` with it and the selected drive.
    fn with_drive<T>(
        &mut self,
        drives: &mut [Drive],
        now: u64,
        act: impl FnOnce(&mut Wd1793, &mut Drive) -> T,
    ) -> T {
        let missing = &mut Drive::default();
        let drive = drives.get_mut(usize::from(self.system & DRIVE_BITS)).unwrap_or(missing);
        drive.select_side((self.system & FIRST_SIDE == 0).into());
        self.controller.catch_up(drive, now);
        act(&mut self.controller, drive)
    }
}
