use super::*;

const READ_SECTOR: u8 = 0x80;
const WRITE_SECTOR: u8 = 0xA0;
const MULTIPLE: u8 = 0x10;

struct Driver {
    chip: Wd1793,
    drive: Drive,
    now: u64,
}

impl Driver {
    fn new(first_track: Vec<Sector>) -> Self {
        // Just after the index pulse.
        Self {
            chip: Wd1793::default(),
            drive: drive_with(System::TrDos, first_track),
            now: milliseconds(4),
        }
    }

    fn standard() -> Self {
        Self::new((1..=16).map(|number| sector(id(0, number, 1))).collect())
    }

    /// Runs a command, looking at the chip once in `interval` ticks. It writes if it has bytes to.
    /// Returns what was read, and the status.
    fn run_slowly(&mut self, command: u8, to_write: &[u8], interval: u64) -> (Vec<u8>, u8) {
        let Self { chip, drive, now } = self;
        let (mut data, mut written) = (Vec::new(), to_write.iter());
        chip.write_command(command, drive, *now);
        while !chip.has_interrupt() {
            match chip.has_data_request(*now) {
                true if to_write.is_empty() => data.push(chip.read_data()),
                true => chip.write_data(*written.next().unwrap_or(&0x4E), *now),
                false => {}
            }
            *now += interval;
            chip.catch_up(drive, *now);
        }
        (data, chip.read_status(drive, true, *now))
    }

    fn run(&mut self, command: u8) -> (Vec<u8>, u8) {
        self.run_slowly(command, &[], 1)
    }

    /// Starts a write, gives it `bytes`, and then stops it with Force Interrupt.
    fn write_and_interrupt(&mut self, command: u8, bytes: &[u8]) {
        let Self { chip, drive, now } = self;
        chip.write_command(command, drive, *now);
        // The last byte is given only so that the one before it gets written.
        for &byte in bytes.iter().chain(&[0]) {
            while !chip.has_data_request(*now) {
                *now += 1;
                chip.catch_up(drive, *now);
            }
            chip.write_data(byte, *now);
        }
        chip.write_command(0xD0, drive, *now);
    }

    fn read(&mut self, number: u8) -> (Vec<u8>, u8) {
        self.chip.sector = number;
        self.run(READ_SECTOR)
    }
}

/// The bytes that make Write Track write a gap, a mark, and a field with its CRC.
fn field(mark: u8, bytes: &[u8]) -> Vec<u8> {
    [&[0x4E; 22][..], &[0; 12], &[0xF5; 3], &[mark], bytes, &[0xF7]].concat()
}

#[test]
fn a_sector_is_read_or_several_until_one_is_not_found() {
    let mut driver = Driver::standard();
    assert_eq!(driver.read(15), (vec![15; 256], 0));
    assert_eq!(driver.run(READ_SECTOR | MULTIPLE), ([[15; 256], [16; 256]].concat(), 0x10));
    assert_eq!(driver.chip.sector, 17);
}

#[test]
fn each_fault_has_its_status() {
    let with = |change: fn(&mut Sector)| {
        let mut odd = sector(id(0, 1, 1));
        change(&mut odd);
        let (data, status) = Driver::new(vec![odd]).read(1);
        (data.len(), status)
    };
    assert_eq!(with(|it| it.has_bad_data_crc = true), (256, 0x08));
    assert_eq!(with(|it| it.has_bad_id_crc = true), (0, 0x18));
    assert_eq!(with(|it| it.is_deleted = true), (256, 0x20));
    assert_eq!(with(|it| it.id.cylinder = 1), (0, 0x10));
    // The head in an ID is ignored unless the command asks, and so are the top bits of the size.
    assert_eq!(with(|it| (it.id.head, it.id.size) = (1, 5)), (256, 0));
    let mut driver = Driver::standard();
    driver.chip.sector = 1;
    assert_eq!(driver.run(READ_SECTOR | 0x0A).1, 0x10);
    assert_eq!(driver.run_slowly(READ_SECTOR, &[], 2).1, 0x04);
    driver.drive.disk = None;
    assert_eq!(driver.run(READ_SECTOR).1, 0x80);
}

#[test]
fn the_head_moves_at_the_rate_that_is_asked_for_and_its_track_can_be_verified() {
    let mut driver = Driver::standard();
    driver.chip.write_data(5, 0);
    let start = driver.now;
    assert_eq!(driver.run(0x1B).1, 0x20);
    assert!((driver.now - start).abs_diff(5 * milliseconds(30)) < milliseconds(1));
    assert_eq!(driver.read(1).0, [55; 256]);
    // Step In, with no track there to verify. A plain Step then goes the same way.
    assert_eq!(driver.run(0x5C).1 & 0x10, 0x10);
    driver.run(0x20);
    assert_eq!((driver.chip.track, driver.drive.cylinder), (6, 7));
    assert_eq!((driver.run(0x0C).1 & !0x02, driver.chip.track), (0x24, 0));
}

#[test]
fn the_index_pulses_five_times_a_second_and_can_raise_the_interrupt() {
    let Driver { mut chip, mut drive, now } = Driver::standard();
    let second = now..now + TICKS_PER_SECOND;
    let levels: Vec<u8> = second.map(|time| chip.read_status(&drive, true, time) & 0x02).collect();
    assert_eq!(levels.windows(2).filter(|pair| pair[0] < pair[1]).count(), 5);
    chip.write_command(0xD4, &mut drive, now);
    let mut is_raised_at = |time| (chip.catch_up(&mut drive, time), chip.has_interrupt()).1;
    assert_eq!([TURN - 1, TURN].map(&mut is_raised_at), [false, true]);
}

#[test]
fn read_address_gives_the_next_id_and_puts_its_track_in_the_sector_register() {
    let mut driver = Driver::new(vec![sector(id(0, 1, 2)), sector(id(9, 4, 1))]);
    assert_eq!(driver.run(0xC0), (vec![0, 0, 1, 2, 0xCA, 0x6F], 0));
    assert_eq!((driver.run(0xC0).0[2], driver.chip.sector), (4, 9));
}

#[test]
fn a_sector_is_written_only_if_its_first_byte_comes_in_time_and_the_disk_allows() {
    let mut driver = Driver::standard();
    driver.chip.sector = 3;
    assert_eq!(driver.run_slowly(WRITE_SECTOR, &[8; 256], TURN + ID_TO_DATA as u64).1, 0x04);
    assert!(!driver.drive.disk.as_ref().unwrap().is_written);
    let data: Vec<u8> = (0..=255).collect();
    assert_eq!(driver.run_slowly(WRITE_SECTOR, &data, 1).1, 0);
    assert_eq!(driver.read(3), (data, 0));
    driver.drive.disk.as_mut().unwrap().is_write_protected = true;
    assert_eq!(driver.run(WRITE_SECTOR).1, 0x40);
}

#[test]
fn write_track_makes_the_sectors_that_read_track_then_shows() {
    let stream = [
        field(0xFE, &[0, 0, 9, 3]),
        field(0xFB, &[6; 1024]),
        field(0xFE, &[0, 0, 2, 0]),
        field(0xF8, &[7; 128]),
    ];
    let mut driver = Driver::standard();
    assert_eq!(driver.run_slowly(0xF0, &stream.concat(), 1).1, 0);
    assert_eq!(
        [9, 2, 1].map(|number| driver.read(number)),
        [(vec![6; 1024], 0), (vec![7; 128], 0x20), (vec![], 0x10)]
    );
    let (raw, _) = driver.run(0xE0);
    assert_eq!(
        (raw.len(), raw.windows(4).filter(|bytes| bytes == &[0xA1, 0xA1, 0xA1, 0xFE]).count()),
        (6250, 2)
    );
}

#[test]
fn write_track_translates_its_control_bytes_even_inside_a_field() {
    let stream = [
        // A CRC can be given as two plain bytes. This is the first ID of every PC's disk.
        field(0xFE, &[0, 0, 1, 2, 0xCA, 0x6F]),
        field(0xFB, &[0xF6; 512]),
        field(0xFE, &[0, 0, 0xF6, 0]),
        field(0xFB, &[7; 128]),
    ];
    let mut driver = Driver::standard();
    driver.run_slowly(0xF0, &stream.concat(), 1);
    assert_eq!(
        [1, 0xC2].map(|number| driver.read(number)),
        [(vec![0xC2; 512], 0), (vec![7; 128], 0)]
    );
}

#[test]
fn a_crc_takes_the_room_of_two_bytes_on_a_track() {
    // Each of these sectors takes 250 bytes, so a track of 6,250 has room for 25.
    let sector =
        |number| [field(0xFE, &[0, 0, number, 0]), field(0xFB, &[0; 128]), vec![0x4E; 38]].concat();
    let mut driver = Driver::standard();
    driver.run_slowly(0xF0, &Vec::from_iter((1..=30).flat_map(sector)), 1);
    assert_eq!(driver.drive.track().0.len(), 25);
}

#[test]
fn an_interrupted_write_leaves_what_it_had_written() {
    let mut driver = Driver::standard();
    driver.chip.sector = 3;
    driver.write_and_interrupt(WRITE_SECTOR, &[8; 100]);
    assert_eq!(driver.read(3), ([&[8; 100][..], &[3; 156]].concat(), 0x08));
    driver
        .write_and_interrupt(0xF0, &[field(0xFE, &[0, 0, 77, 0]), field(0xFB, &[7; 128])].concat());
    assert_eq!(
        [77, 1, 2].map(|number| driver.read(number)),
        [(vec![7; 128], 0), (vec![], 0x10), (vec![2; 256], 0)]
    );
}

#[test]
fn the_track_register_is_cleared_only_by_a_step_out_from_track_0() {
    let mut driver = Driver::standard();
    driver.drive.cylinder = 1;
    driver.chip.track = 7;
    let tracks = [(); 2].map(|()| {
        driver.run(0x70);
        driver.chip.track
    });
    assert_eq!(tracks, [6, 0]);
    // Restore sets the direction of a later Step, even if the head is on track 0 already.
    driver.run(0x40);
    driver.drive.cylinder = 0;
    driver.run(0x00);
    driver.run(0x20);
    assert_eq!(driver.drive.cylinder, 0);
}

#[test]
fn verifying_reports_a_bad_id_and_gives_up_at_the_fifth_index_pulse() {
    let mut driver = Driver::new(vec![Sector { has_bad_id_crc: true, ..sector(id(0, 1, 1)) }]);
    assert_eq!(driver.run(0x04).1 & 0x18, 0x18);
    assert_eq!(driver.now, 5 * TURN);
}

#[test]
fn reading_the_status_does_not_clear_an_immediate_interrupt() {
    let Driver { mut chip, mut drive, now } = Driver::standard();
    let is_raised = [0xD8, 0xD0].map(|command| {
        chip.write_command(command, &mut drive, now);
        chip.read_status(&drive, true, now);
        chip.has_interrupt()
    });
    assert_eq!(is_raised, [true, false]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn no_disk_no_traffic_and_no_stored_state_hangs_the_chip(
        disk in any_disk(System::TrDos),
        state in prop::collection::vec(prop_oneof![0u64..20, 0u64..256], 0..30),
        commands in prop::collection::vec((any::<u8>(), prop::array::uniform3(0u8..5), 0u64..9000), 1..12),
    ) {
        let (mut chip, mut drive, mut now) = (Wd1793::default(), Drive { disk: Some(disk), ..Drive::default() }, 0);
        chip.save_or_restore(&mut Numbers::Restoring(state.into()));
        for (command, [track, sector, data], wait) in commands {
            now += wait;
            chip.catch_up(&mut drive, now);
            (chip.track, chip.sector) = (track, sector);
            chip.write_command(command, &mut drive, now);
            chip.write_data(data, now);
            prop_assert_eq!(&restored(&mut chip, Wd1793::save_or_restore), &chip);
        }
        chip.catch_up(&mut drive, now + 600 * TURN);
        prop_assert!(!chip.is_busy());
    }
}
