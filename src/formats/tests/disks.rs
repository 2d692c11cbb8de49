//! Disk images and AY music, made to their specifications.

use proptest::prelude::*;

use super::*;
use crate::basic::listing;
use crate::hardware::disk::{Contents, Disk, System};
use crate::testing::disks::any_disk;
use crate::testing::seeded;

pub fn disk_in(name: &str, bytes: &[u8]) -> Disk {
    match open(name, bytes).unwrap().value.media {
        Media::Disk(disk) => disk,
        other => panic!("{other:?}"),
    }
}

pub fn booting(format: Format) -> Vec<u8> {
    written(&Media::Program(listing::read("10 PRINT 42").unwrap().0), format).unwrap()
}

#[test]
fn an_unformatted_disk_opens_again() {
    for (system, format) in [(System::TrDos, Format::Fdi), (System::Plus3, Format::Dsk)] {
        let bytes = written(&Media::Disk(Disk::unformatted(system)), format).unwrap();
        assert_eq!(disk_in("", &bytes).cylinders(), 0, "{format:?}");
    }
}

/// A standard DSK of two tracks. Each has two sectors of 512 bytes, which are filled with 1 to 4.
fn standard_dsk() -> Vec<u8> {
    let mut file = b"MV - CPCEMU Disk-File\r\nDisk-Info\r\n".to_vec();
    file.resize(0x30, 0);
    file.extend([2, 1, 0x00, 0x05]);
    for track in 0..2 {
        file.resize(file.len().next_multiple_of(256), 0);
        file.extend(b"Track-Info\r\n\0\0\0\0".iter().chain(&[track, 0, 0, 0, 2, 2, 0x4E, 0xE5]));
        file.extend([track, 0, 0xC1, 2, 0, 0, 0, 0, track, 0, 0xC2, 2, 0x20, 0x60, 0, 0]);
        file.resize(file.len().next_multiple_of(256), 0);
        file.extend([[2 * track + 1; 512], [2 * track + 2; 512]].concat());
    }
    file
}

/// A Hobeta file of 300 bytes of code, in two sectors. The header's first 15 bytes add up to 780, so
/// its checksum is 257 * 780 + 105, or 0x30F75.
pub fn hobeta() -> Vec<u8> {
    [&b"game    C\x00\x80\x2C\x01\x00\x02"[..], &[0x75, 0x0F], &[7; 512]].concat()
}

/// Two tracks of music. The second lasts for 120 frames, and only stores its register A at 0x9000.
pub fn music() -> Vec<u8> {
    let mut file = b"ZXAYEMUL\0\x03\0\0".to_vec();
    // Pointers are from their own places: the author, the remark and then the list of tracks.
    file.extend([0, 52, 0, 53, 1, 1, 0, 2]);
    file.extend([0, 47, 0, 6, 0, 44, 0, 2]);
    file.extend([0, 1, 2, 3, 0, 100, 0, 20, 0x12, 0x34, 0, 4, 0, 8]);
    file.extend([0xF0, 0, 0x80, 0, 0, 0]);
    file.extend([0x80, 0, 0, 4, 0, 4, 0, 0, 0x32, 0, 0x90, 0xC9, 0, 0, 0, 0]);
    file.extend(b"Ren\0Two\0");
    file
}

#[test]
fn a_standard_dsk_keeps_its_ids_and_faults_and_one_that_is_cut_short_keeps_its_start() {
    let file = standard_dsk();
    let disk = disk_in("", &standard_dsk());
    assert_eq!((disk.cylinders(), disk.sector(1, 0, 0xC1)), (2, Some(&[3; 512][..])));
    let odd = &disk.track(0, 0).0[1];
    assert!(odd.is_deleted && odd.has_bad_data_crc && !odd.has_bad_id_crc);
    let cut = &file[..file.len() - 1];
    assert!(warnings("", cut).contains("cut short"));
    assert_eq!(
        [0xC1, 0xC2].map(|number| disk_in("", cut).sector(1, 0, number).is_some()),
        [true, false]
    );
}

#[test]
fn a_tr_dos_image_may_be_short_lack_its_sum_or_have_any_name() {
    let trd = booting(Format::Trd);
    let scl = booting(Format::Scl);
    assert_eq!(trd.len(), 655_360);
    for file in [&trd[..4096 + 256], &scl[..scl.len() - 4], &booting(Format::Fdi)] {
        let disk = disk_in("game.z80", file);
        assert_eq!(warnings("game.z80", file), "");
        assert!(written(&Media::Disk(disk), Format::Trd).unwrap() == trd);
    }
    assert!(warnings("", &trd[..4096]).contains("cut short"));
    assert!(warnings("", &scl[..100]).contains("cut short"));
    assert_eq!(
        open("a.txt", b"SINCLAIR BASIC\n").unwrap_err().to_string(),
        refusal("a", b"Load it\n")
    );
}

#[test]
fn a_hobeta_file_is_a_disk_that_holds_it_whatever_its_name() {
    let file = hobeta();
    // The unused end of the last sector may be missing.
    for (name, bytes) in [("game.$C", &file[..]), ("game", &file), ("game.tap", &file[..317])] {
        let files = disk_in(name, bytes).files();
        assert_eq!(warnings(name, bytes), "");
        assert!(files.len() == 1 && files[0].name == b"game" && files[0].data == [7; 300]);
        assert_eq!(files[0].contents, Contents::Code(32768));
    }
    assert!(warnings("game", &file[..100]).contains("cut short"));
    assert!(refusal("game.$c", &file[..16]).contains("cut short"));
    assert!(warnings("game.$c", &[b"name", &file[4..]].concat()).contains("wrong checksum"));
    let error = written(&Media::Disk(disk_in("", &file)), Format::Hobeta).unwrap_err();
    assert!(error.to_string().contains("can become .trd"));
}

#[test]
fn a_long_program_takes_several_extents_and_comes_back_whole() {
    let text: String = (1..400).map(|line| format!("{line} REM {}\n", "x".repeat(90))).collect();
    let program = listing::read(&text).unwrap().0;
    for format in [Format::Dsk, Format::Trd] {
        let files =
            disk_in("", &written(&Media::Program(program.clone()), format).unwrap()).files();
        assert!(files.len() == 1 && files[0].data == program.lines && files[0].starts_itself());
        assert!(matches!(files[0].contents, Contents::Program { lines_length: 38_304, .. }));
    }
}

#[test]
fn a_disk_cannot_become_one_of_the_other_system() {
    let error = written(&Media::Disk(Disk::blank(System::Plus3)), Format::Trd).unwrap_err();
    assert!(error.to_string().contains("can become .dsk"));
}

#[test]
fn music_has_its_texts_and_starts_as_its_specification_says() {
    let Media::Music(music) = open("", &music()).unwrap().value.media else { panic!() };
    let tune = &music.tracks[music.first];
    assert_eq!(
        (music.first, &music.author[..], &tune.title[..], tune.frames),
        (1, "Ren", "Two", Some(120))
    );
    let (memory, registers) = music.start(tune);
    assert_eq!(memory[..10], [0xF3, 0xCD, 0x00, 0x80, 0xED, 0x5E, 0xFB, 0x76, 0x18, 0xFA]);
    assert_eq!(
        [0x38, 0xFF, 0x100, 0x4000, 0x8000].map(|at| memory[at]),
        [0xFB, 0xC9, 0xFF, 0, 0x32]
    );
    assert_eq!((registers.hl_alt, registers.sp, registers.i, registers.pc), (0x1234, 0xF000, 3, 0));
}

#[test]
fn a_block_of_music_may_be_more_than_32_kib_past_its_pointer() {
    const BLOCK_POINTER: usize = 52;
    let mut file = music();
    file[BLOCK_POINTER..][..2].copy_from_slice(&0x9000u16.to_be_bytes());
    file.resize(BLOCK_POINTER + 0x9000, 0);
    file.extend([1, 2, 3, 4]);
    let Media::Music(music) = open("", &file).unwrap().value.media else { panic!() };
    assert_eq!(music.start(&music.tracks[0]).0[0x8000..][..4], [1, 2, 3, 4]);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_disk_survives_an_extended_dsk(disk in any_disk(System::Plus3)) {
        let copy = disk_in("", &written(&Media::Disk(disk.clone()), Format::Dsk).unwrap());
        prop_assert!(copy.tracks().eq(disk.tracks()));
    }

    /// FDI keeps only what a WD1793 can read, so the first trip may change a disk.
    #[test]
    fn a_disk_from_an_fdi_survives_another(disk in any_disk(System::TrDos)) {
        prop_assume!(disk.cylinders() > 0);
        let trip = |disk: &Disk| disk_in("", &written(&Media::Disk(disk.clone()), Format::Fdi).unwrap());
        let first = trip(&disk);
        let ids = |disk: &Disk| Vec::from_iter(disk.tracks().flat_map(|it| &it.2.0).map(|it| (it.id, it.is_deleted)));
        prop_assert!(ids(&first) == ids(&disk) && trip(&first).tracks().eq(first.tracks()));
    }
}
