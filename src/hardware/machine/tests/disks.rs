//! What the disk unit makes of the ways in which programs use the drive.

use super::*;
use crate::disk::DriveLetter;
use crate::disk::System;

const COMMAND: u16 = 0x1F;
const SECTOR: u16 = 0x5F;
const DATA: u16 = 0x7F;
const SYSTEM: u16 = 0xFF;
const FRAME: u32 = 70_000;
const CLOCK_HZ: u32 = 50 * FRAME;

/// A disk unit with a blank disk, and a program that works it at the start of each frame.
struct Bench(DiskUnit);

impl Bench {
    fn new(system: System) -> Self {
        let mut bench = Self(DiskUnit::default());
        bench.0.drives[DriveLetter::A].disk = Some(Disk::blank(system));
        bench.write(SYSTEM, 0x3C);
        bench
    }

    fn write(&mut self, port: u16, value: u8) {
        let now = self.0.ticks(0, CLOCK_HZ);
        self.0.beta.write(port, value, self.0.drives.fitted(), now);
        self.0.note_use();
    }

    fn read(&mut self, port: u16) -> u8 {
        let now = self.0.ticks(0, CLOCK_HZ);
        let value = self.0.beta.read(port, self.0.drives.fitted(), now);
        self.0.note_use();
        value
    }

    fn next_frame(&mut self) {
        self.0.restart_at(FRAME, 0);
        self.0.end_frame(0, CLOCK_HZ);
    }

    /// Gives the Beta a command, and reads all the data that comes of it.
    fn transfer(&mut self, command: u8) {
        self.write(SECTOR, 1);
        self.write(COMMAND, command);
        while self.read(SYSTEM) & 0x80 == 0 {
            self.read(DATA);
            self.0.restart_at(50, 0);
        }
    }

    /// Calls `each_frame` with the numbers of 500 frames, and counts those in which the drive is
    /// in use.
    fn frames_in_use(&mut self, each_frame: impl Fn(&mut Self, u8)) -> usize {
        let mut count = 0;
        for frame in 0..500 {
            each_frame(self, frame as u8);
            count += usize::from(self.0.is_in_use());
            self.next_frame();
        }
        count
    }
}

#[test]
fn a_menu_that_only_seeks_or_reads_ids_does_not_keep_the_drive_in_use() {
    let menus: [fn(&mut Bench, u8); 3] = [
        |bench, _| bench.write(COMMAND, 0x08),
        |bench, frame| {
            bench.write(DATA, frame % 80);
            bench.write(COMMAND, 0x1F);
        },
        |bench, _| bench.transfer(0xC0),
    ];
    for menu in menus {
        let mut bench = Bench::new(System::TrDos);
        bench.transfer(0x80);
        assert!((1..250).contains(&bench.frames_in_use(menu)));
    }
    assert_eq!(Bench::new(System::TrDos).frames_in_use(menus[1]), 0);
}

#[test]
fn the_drive_stays_in_use_through_the_longest_seek_of_a_load() {
    let mut bench = Bench::new(System::TrDos);
    bench.transfer(0x80);
    bench.write(DATA, 79);
    bench.write(COMMAND, 0x1B);
    // At 30 ms for each step, the seek takes 119 frames.
    assert!(bench.frames_in_use(|_, _| {}) > 119);
}

#[test]
fn the_drive_stays_in_use_while_tr_dos_starts_up_and_tests_it() {
    let mut bench = Bench::new(System::TrDos);
    bench.0.expect_use();
    // TR-DOS 5.03 spends over four seconds on seeks and pauses before it reads its first sector.
    for frame in 0..250 {
        if frame % 20 == 0 {
            bench.write(COMMAND, 0x08);
        }
        assert!(bench.0.is_in_use());
        bench.next_frame();
    }
}

#[test]
fn switching_the_motor_on_and_off_does_not_keep_the_drive_in_use() {
    let mut bench = Bench::new(System::Plus3);
    let count = bench.frames_in_use(|bench, frame| bench.0.set_motor(frame % 2 == 0));
    // +3DOS waits for one second after it starts the motor.
    assert!((50..250).contains(&count));
}

#[test]
fn a_change_of_disk_covers_the_write_protect_sensor_twice() {
    let mut bench = Bench::new(System::TrDos);
    let mut levels = vec![bench.read(COMMAND) & 0x40];
    bench.0.drives.swap_disk(DriveLetter::A, Some(Disk::blank(System::TrDos)));
    for _ in 0..100 {
        levels.push(bench.read(COMMAND) & 0x40);
        bench.next_frame();
    }
    levels.dedup();
    assert_eq!(levels, [0, 0x40, 0, 0x40, 0]);
}

#[test]
fn a_change_of_disk_is_over_once_the_new_disk_is_used() {
    let mut bench = Bench::new(System::TrDos);
    bench.0.drives.swap_disk(DriveLetter::A, Some(Disk::blank(System::TrDos)));
    bench.transfer(0x80);
    bench.write(COMMAND, 0xD0);
    assert_eq!(bench.read(COMMAND) & 0x40, 0);

    let is_protected = |DiskUnit { upd765, drives, .. }: &mut DiskUnit| {
        // Sense Drive Status, for the first drive.
        upd765.write_data(0x04, drives.fitted(), 0);
        upd765.write_data(0, drives.fitted(), 0);
        upd765.read_data(drives.fitted(), 0).unwrap() & 0x40 != 0
    };
    let Bench(mut unit) = Bench::new(System::Plus3);
    unit.drives.swap_disk(DriveLetter::A, Some(Disk::blank(System::Plus3)));
    assert!(is_protected(&mut unit));
    unit.set_motor(true);
    assert!(!is_protected(&mut unit));
}
