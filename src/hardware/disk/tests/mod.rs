//! The controllers against their data sheets, each worked by a small driver.

mod upd765;
mod wd1793;

use proptest::prelude::*;

use super::drive::{TURN, milliseconds};
use super::track::ID_TO_DATA;
use super::*;
use crate::testing::disks::any_disk;

fn id(cylinder: u8, number: u8, size: u8) -> Id {
    Id { cylinder, head: 0, number, size }
}

/// A sound sector that is filled with its own number.
fn sector(id: Id) -> Sector {
    Sector::new(id, &vec![id.number; id.length()])
}

fn drive_with(system: System, first_track: Vec<Sector>) -> Drive {
    let mut disk = Disk::unformatted(system);
    disk.set_track(0, 0, Track(first_track));
    disk.fill_track(0, id(5, 1, 1), &[55; 1024]);
    Drive { disk: Some(disk), ..Drive::default() }
}

/// What comes of saving `state`, and restoring that into a new value.
fn restored<T: Default>(state: &mut T, pass: fn(&mut T, &mut Numbers)) -> T {
    let (mut numbers, mut copy) = (Numbers::Saving(Vec::new()), T::default());
    pass(state, &mut numbers);
    let Numbers::Saving(list) = numbers else { unreachable!() };
    pass(&mut copy, &mut Numbers::Restoring(list.into()));
    copy
}

#[test]
fn an_id_has_the_crc_that_ibms_format_gives_it() {
    // The first ID of every PC's disk.
    assert_eq!(sector(id(0, 1, 2)).id_field(), [0, 0, 1, 2, 0xCA, 0x6F]);
}

#[test]
fn a_copy_of_a_disk_shares_all_that_has_not_been_written() {
    let mut drive = Drive { disk: Some(Disk::blank(System::Plus3)), ..Drive::default() };
    let before = drive.disk.clone().unwrap();
    drive.write(3, &[7; 512], false);
    let after = drive.disk.unwrap();
    assert_eq!(
        [&before, &after].map(|disk| (disk.is_written, disk.sector(0, 0, 4).unwrap()[0])),
        [(false, 0xE5), (true, 7)]
    );
    assert!(std::ptr::eq(before.track(1, 0), after.track(1, 0)));
    assert!(std::ptr::eq(before.sector(0, 0, 5).unwrap(), after.sector(0, 0, 5).unwrap()));
}
