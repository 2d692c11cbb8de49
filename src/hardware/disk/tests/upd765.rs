use std::slice::from_mut;

use super::*;

const READ: u8 = 0x46;
const READ_DELETED: u8 = 0x4C;
const SKIP: u8 = 0x20;
const WRITE: u8 = 0x45;

struct Driver {
    chip: Upd765,
    drive: Drive,
    now: u64,
}

impl Driver {
    fn new(first_track: Vec<Sector>) -> Self {
        let mut chip = Upd765::default();
        chip.motor_is_on = true;
        Self { chip, drive: drive_with(System::Plus3, first_track), now: 0 }
    }

    fn standard() -> Self {
        Self::new((0xC1..=0xC9).map(|number| sector(id(0, number, 2))).collect())
    }

    /// Gives a command, and moves up to `most` bytes of its data. Returns those that were read,
    /// and the result.
    fn run_moving(&mut self, command: &[u8], to_write: &[u8], most: usize) -> (Vec<u8>, Vec<u8>) {
        let Self { chip, drive, now } = self;
        for &byte in command {
            assert_eq!(chip.main_status(from_mut(drive), *now) & 0xC0, 0x80);
            chip.write_data(byte, from_mut(drive), *now);
        }
        let (mut data, mut result, mut to_write) = (Vec::new(), Vec::new(), to_write.iter());
        loop {
            match chip.main_status(from_mut(drive), *now) & 0xF0 {
                0x80 => return (data, result),
                0xD0 => result.extend(chip.read_data(from_mut(drive), *now)),
                0xF0 if data.len() < most => data.extend(chip.read_data(from_mut(drive), *now)),
                0xB0 if to_write.len() > 0 => {
                    chip.write_data(*to_write.next().unwrap(), from_mut(drive), *now)
                }
                _ => *now += 1,
            }
        }
    }

    fn run(&mut self, command: &[u8]) -> (Vec<u8>, Vec<u8>) {
        self.run_moving(command, &[], usize::MAX)
    }

    /// Returns the data, and the three status bytes.
    fn read(&mut self, operation: u8, first: Id, last: u8) -> (Vec<u8>, [u8; 3]) {
        let (data, result) = self.run(&transfer(operation, first, last));
        (data, result[..3].try_into().unwrap())
    }
}

fn transfer(operation: u8, first: Id, last: u8) -> Vec<u8> {
    [&[operation, 0], &first.bytes()[..], &[last, 0x2A, 0xFF]].concat()
}

#[test]
fn a_good_read_finds_sectors_by_their_ids_and_runs_off_the_last() {
    let (data, result) = Driver::standard().run(&transfer(READ, id(0, 0xC3, 2), 0xC4));
    assert_eq!(data, [[0xC3; 512], [0xC4; 512]].concat());
    assert_eq!(result, [0x40, 0x80, 0, 0, 0, 0xC4, 2]);
}

#[test]
fn each_fault_has_its_status() {
    let with = |change: fn(&mut Sector)| {
        let mut odd = sector(id(0, 1, 2));
        change(&mut odd);
        let (data, status) = Driver::new(vec![odd, sector(id(0, 2, 2))]).read(READ, id(0, 1, 2), 2);
        (data.len(), status)
    };
    assert_eq!(with(|it| it.has_bad_data_crc = true), (512, [0x40, 0x20, 0x20]));
    assert_eq!(with(|it| it.has_bad_id_crc = true), (0, [0x40, 0x20, 0]));
    assert_eq!(with(|it| it.is_deleted = true), (512, [0x40, 0, 0x40]));
    assert_eq!(with(|it| it.data = [].into()), (0, [0x40, 0x01, 0x01]));
    assert_eq!(with(|it| it.id.number = 9), (0, [0x40, 0x04, 0]));
    assert_eq!(with(|it| it.id.cylinder = 9), (0, [0x40, 0x04, 0x10]));
    assert_eq!(with(|it| it.id = id(9, 7, 2)), (0, [0x40, 0x04, 0x10]));
    assert_eq!(with(|it| it.id.cylinder = 0xFF), (0, [0x40, 0x04, 0x12]));
    assert_eq!(Driver::new(Vec::new()).read(READ, id(0, 1, 2), 1).1, [0x40, 0x01, 0]);
    let mut stopped = Driver::standard();
    stopped.chip.motor_is_on = false;
    assert_eq!(stopped.read(READ, id(0, 0xC1, 2), 0xC1).1, [0x48, 0, 0]);
    assert_eq!(stopped.run(&[0x1F]).1, [0x80]);
}

#[test]
fn deleted_sectors_are_read_by_their_own_command_or_skipped() {
    let track =
        (1..=3).map(|number| Sector { is_deleted: number == 2, ..sector(id(0, number, 0)) });
    let mut driver = Driver::new(track.collect());
    assert_eq!(driver.read(READ_DELETED, id(0, 2, 0), 2), (vec![2; 128], [0x40, 0x80, 0]));
    assert_eq!(driver.read(READ, id(0, 2, 0), 2), (vec![2; 128], [0, 0, 0x40]));
    assert_eq!(driver.read(READ | SKIP, id(0, 1, 0), 3).0, [[1; 128], [3; 128]].concat());
}

#[test]
fn a_weak_sector_differs_each_time_whether_or_not_its_image_has_several_readings() {
    let weak = |data: &[u8]| Sector { has_bad_data_crc: true, ..Sector::new(id(0, 2, 2), data) };
    let readings = |sector| {
        let mut driver = Driver::new(vec![sector]);
        [(); 3].map(|()| driver.read(READ, id(0, 2, 2), 2).0)
    };
    assert_eq!(readings(weak(&[[1; 512], [2; 512]].concat())), [[1; 512], [2; 512], [1; 512]]);
    let [first, second, third] = readings(weak(&[0xE5; 512]));
    assert!(first != second && second != third && first[..256] == second[..256]);
    let [first, second, _] = readings(Sector::new(id(0, 2, 2), &[0xE5; 512]));
    assert_eq!(first, second);
}

#[test]
fn an_oversized_sector_gives_all_that_was_asked_for_and_can_be_left_to_overrun() {
    let huge = Sector { has_bad_data_crc: true, ..Sector::new(id(0, 1, 6), &[9; 6144]) };
    let mut driver = Driver::new(vec![huge]);
    let (data, status) = driver.read(READ, id(0, 1, 6), 1);
    assert_eq!((data.len(), &data[..6144], status), (8192, &[9; 6144][..], [0x40, 0x20, 0x20]));
    let (data, result) = driver.run_moving(&transfer(READ, id(0, 1, 6), 1), &[], 6000);
    assert_eq!((data.len(), result[0], result[1] & 0x10), (6000, 0x40, 0x10));
}

#[test]
fn read_id_follows_the_disk_round_five_times_a_second() {
    let mut driver = Driver::standard();
    let mut next = || (driver.run(&[0x4A, 0]).1, driver.now);
    let ids = [(); 10].map(|()| next());
    assert_eq!(ids[0].0, [0, 0, 0, 0, 0, 0xC1, 2]);
    assert!(ids.iter().map(|(result, _)| result[5]).eq((0xC1..=0xC9).chain([0xC1])));
    assert_eq!(ids[9].1 - ids[0].1, milliseconds(200));
}

#[test]
fn read_track_takes_sectors_as_they_lie_and_reads_on_into_the_gap() {
    let mut driver = Driver::new([7, 3].map(|number| sector(id(0, number, 1))).into());
    driver.now = 400;
    let (data, status) = driver.read(0x42, id(0, 1, 1), 2);
    assert_eq!((data, status), ([[7; 256], [3; 256]].concat(), [0x40, 0x84, 0]));
    let (data, status) = driver.read(0x42, id(0, 7, 2), 1);
    assert_eq!((data.len(), data[255], data[258], status[2]), (512, 7, 0x4E, 0x20));
    assert!(data.windows(8).any(|bytes| bytes == [0xA1, 0xA1, 0xA1, 0xFE, 0, 0, 3, 1]));
}

#[test]
fn a_seek_takes_its_steps_and_is_reported_once() {
    let mut driver = Driver::standard();
    // A step of 12 ms.
    driver.run(&[0x03, 0xAF, 0x03]);
    driver.run(&[0x0F, 0, 5]);
    driver.now += milliseconds(59);
    assert_eq!(driver.run(&[0x08]).1, [0x80]);
    driver.now += milliseconds(2);
    assert_eq!([(); 2].map(|()| driver.run(&[0x08]).1), [&[0x20, 5][..], &[0x80]]);
    assert_eq!(driver.read(READ, id(5, 1, 1), 1).0, [55; 256]);
    // The second drive is neither ready nor protected, which is how a +3 knows that there is none.
    assert_eq!([0, 1].map(|unit| driver.run(&[0x04, unit]).1[0] & 0x70), [0x20, 0]);
}

#[test]
fn a_track_is_formatted_written_and_scanned_unless_it_is_protected() {
    let mut driver = Driver::standard();
    let format = [0x4D, 0, 1, 2, 0x2A, 0xE5];
    assert_eq!(driver.run_moving(&format, &[0, 0, 8, 1, 0, 0, 9, 1], 0).1[..3], [0, 0, 0]);
    driver.run_moving(&transfer(WRITE, id(0, 9, 1), 9), &[4; 256], 0);
    assert_eq!(driver.read(READ, id(0, 8, 1), 9).0, [[0xE5; 256], [4; 256]].concat());
    let scan = [&transfer(0x51, id(0, 8, 1), 9)[..8], &[1]].concat();
    assert_eq!(driver.run_moving(&scan, &[4; 512], 0).1[2..6], [0x08, 0, 0, 9]);
    driver.drive.disk.as_mut().unwrap().is_write_protected = true;
    assert_eq!(driver.run(&format).1[..2], [0x40, 0x02]);
}

#[test]
fn an_id_with_a_bad_crc_is_an_error_for_read_id_and_read_track() {
    let mut driver = Driver::new(vec![Sector { has_bad_id_crc: true, ..sector(id(0, 1, 1)) }]);
    assert_eq!(driver.run(&[0x4A, 0]).1[..2], [0x40, 0x24]);
    assert_eq!(driver.read(0x42, id(0, 1, 1), 1), (vec![1; 256], [0x40, 0xA0, 0]));
}

#[test]
fn format_leaves_a_program_time_to_work_out_each_id() {
    let mut driver = Driver::standard();
    let Driver { chip, drive, now } = &mut driver;
    for byte in [0x4D, 0, 2, 3, 0x52, 0xE5] {
        chip.write_data(byte, from_mut(drive), *now);
    }
    for id in [id(0, 1, 2), id(0, 2, 2), id(0, 3, 1)] {
        for byte in id.bytes() {
            while chip.main_status(from_mut(drive), *now) & 0x80 == 0 {
                *now += 1;
            }
            chip.write_data(byte, from_mut(drive), *now);
        }
        *now += milliseconds(10);
    }
    assert_eq!(driver.run(&[]).1[..3], [0, 0, 0]);
    assert_eq!(driver.read(READ, id(0, 1, 2), 2), (vec![0xE5; 1024], [0x40, 0x80, 0]));
    // The last ID states half the size that was written, so its data has no CRC after it.
    assert_eq!(driver.read(READ, id(0, 3, 1), 3), (vec![0xE5; 256], [0x40, 0x20, 0x20]));
}

#[test]
fn read_id_has_time_to_see_each_id_on_a_track_whose_sectors_overlap() {
    // Some protected disks have a track like this, with sector n of size n.
    let overlapping = (0..16).map(|number| {
        let id = id(0, number, number);
        Sector::new(id, &vec![0; id.length().min(6144)])
    });
    let mut driver = Driver::new(overlapping.collect());
    for number in 0..16 {
        assert_eq!(driver.run(&[0x4A, 0]).1[5], number);
        driver.now += milliseconds(2);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn no_disk_and_no_traffic_hangs_the_chip_or_escapes_a_snapshot(
        disk in any_disk(System::Plus3),
        commands in prop::collection::vec((any::<u8>(), prop::array::uniform8(0u8..5), 0u64..3000, 0usize..40), 1..12),
    ) {
        let (mut chip, mut drive, mut now) = (Upd765::default(), Drive { disk: Some(disk), ..Drive::default() }, 0);
        chip.motor_is_on = true;
        for (first, mut rest, wait, reads) in commands {
            rest[0] &= 4;
            [first].iter().chain(&rest).for_each(|&byte| chip.write_data(byte, from_mut(&mut drive), now));
            now += wait;
            (0..reads).for_each(|_| _ = chip.read_data(from_mut(&mut drive), now));
            prop_assert_eq!(&restored(&mut chip, Upd765::save_or_restore), &chip);
        }
        chip.catch_up(from_mut(&mut drive), now + 600 * TURN);
        prop_assert!(!chip.is_executing());
    }

    #[test]
    fn no_stored_state_hangs_the_chip(disk in any_disk(System::Plus3), state in prop::collection::vec(0u64..20, 0..70)) {
        let (mut chip, mut drive) = (Upd765::default(), Drive { disk: Some(disk), ..Drive::default() });
        chip.save_or_restore(&mut Numbers::Restoring(state.into()));
        chip.write_data(0, from_mut(&mut drive), 10);
        chip.read_data(from_mut(&mut drive), 10);
        chip.catch_up(from_mut(&mut drive), 600 * TURN);
        prop_assert!(!chip.is_executing());
    }
}
