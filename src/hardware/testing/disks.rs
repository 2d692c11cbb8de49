//! Random disks, for property tests.

use proptest::prelude::*;
use spectris_hardware::disk::{Disk, Id, Sector, System, Track};

/// A few tracks of sectors with every kind of fault, and data that need not match its stated size.
pub fn any_disk(system: System) -> impl Strategy<Value = Disk> {
    let sector =
        ([0u8..3, 0..2, 0..5, 0..8], 0usize..5, any::<u8>(), [prop::bool::weighted(0.15); 3])
            .prop_map(|(id, length, byte, [is_deleted, has_bad_id_crc, has_bad_data_crc])| {
                let id = Id::from_bytes(id);
                let length = [0, 100, id.length(), id.length(), 2 * id.length()][length].min(6144);
                let data: Vec<u8> =
                    (0..length).map(|at| byte.wrapping_add((at / 64) as u8)).collect();
                let has_bad_id_crc = has_bad_id_crc && !has_bad_data_crc;
                Sector { is_deleted, has_bad_id_crc, has_bad_data_crc, ..Sector::new(id, &data) }
            });
    prop::collection::vec(prop::collection::vec(sector, 0..8), 1..6).prop_map(move |tracks| {
        let mut disk = Disk::unformatted(system);
        for (index, sectors) in tracks.into_iter().enumerate() {
            disk.set_track(index / 2, index % 2, Track(sectors));
        }
        disk
    })
}
