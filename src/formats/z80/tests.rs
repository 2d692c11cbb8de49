//! Files made to the format's specification.

use proptest::prelude::*;

use super::packing::{END_MARKER, pack, unpack};
use super::*;
use crate::hardware::cpu::Registers;
use crate::hardware::machine::Snapshot;

fn read(file: &[u8]) -> anyhow::Result<Snapshot> {
    super::read(file).map(|parsed| parsed.value)
}

fn warnings(file: &[u8]) -> String {
    crate::formats::tests::texts(&super::read(file).unwrap().warnings).join("\n")
}

/// Each byte holds its own offset, but for the flags, the interrupt state and the modes.
fn header(flags: u8) -> Vec<u8> {
    let mut header: Vec<u8> = (0..30).collect();
    header[12] = flags;
    header[27..].copy_from_slice(&[0, 0xFF, 0x06]);
    header
}

fn extended(extra: u8, hardware: u8, pages: &[u8]) -> Vec<u8> {
    let mut file = header(0);
    file[6..8].fill(0);
    file.extend([extra, 0, 0x34, 0x12, hardware]);
    file.resize(32 + usize::from(extra), 0);
    [&file, pages].concat()
}

fn packed_pages(ram: &[u8]) -> Vec<u8> {
    let page = |(number, start): (u8, usize)| {
        let data = pack(&ram[start..][..0x4000]);
        [&(data.len() as u16).to_le_bytes()[..], &[number], &data].concat()
    };
    [(4, 0x4000), (5, 0x8000), (8, 0)].map(page).concat()
}

fn blank(extra: u8, hardware: u8) -> Vec<u8> {
    extended(extra, hardware, &packed_pages(&[0; 0xC000]))
}

#[test]
fn every_register_comes_from_its_place() {
    let snapshot = read(&[header(0x0B), vec![0; 0xC000]].concat()).unwrap();
    #[rustfmt::skip]
    let expected = Registers {
        af: 0x0001, bc: 0x0302, hl: 0x0504, pc: 0x0706, sp: 0x0908, i: 10, r: 0x8B, de: 0x0E0D,
        bc_alt: 0x100F, de_alt: 0x1211, hl_alt: 0x1413, af_alt: 0x1516, iy: 0x1817, ix: 0x1A19,
        iff1: false, iff2: true, interrupt_mode: 2, memptr: 0, halted: false,
    };
    assert_eq!((snapshot.registers, snapshot.border(), snapshot.issue_2), (expected, 5, true));
    assert_eq!(read(&blank(23, 0)).unwrap().registers.pc, 0x1234);
}

#[test]
fn flags_of_255_mean_1() {
    let snapshot = read(&[header(0xFF), [0xED; 0xC000].into()].concat()).unwrap();
    assert_eq!((snapshot.border(), snapshot.registers.r, snapshot.ram()[0xBFFF]), (0, 0x8B, 0xED));
}

#[test]
fn the_specifications_examples_pack_and_unpack() {
    let examples: [(&[u8], &[u8]); 4] = [
        (&[0xED, 0, 0, 0, 0, 0, 0], &[0xED, 0, 0xED, 0xED, 5, 0]),
        (&[0xED, 0xED, 1, 0xED], &[0xED, 0xED, 2, 0xED, 1, 0xED]),
        (&[7, 7, 7, 7], &[7, 7, 7, 7]),
        (&[7; 256], &[0xED, 0xED, 255, 7, 7]),
    ];
    for (plain, packed) in examples {
        assert_eq!(pack(plain), packed);
        assert_eq!(unpack(packed, plain.len()), plain);
    }
}

#[test]
fn version_3_says_when_in_the_frame_it_was_taken() {
    for (low, high, time) in
        [(17_471u16, 3, 0), (0, 3, 17_471), (17_471, 0, 17_472), (0, 2, 69_887)]
    {
        let mut file = blank(54, 0);
        file[55..57].copy_from_slice(&low.to_le_bytes());
        file[57] = high;
        assert_eq!(read(&file).unwrap().time, time);
    }
}

#[test]
fn a_hardware_mode_means_what_its_version_says() {
    for (extra, mode) in [(23, 0), (23, 1), (54, 1), (55, 3)] {
        assert_eq!(read(&blank(extra, mode)).unwrap().hardware, Hardware::Spectrum48);
    }
    let page = |number: u8| [&[0xFF, 0xFF, number][..], &[number; 0x4000]].concat();
    let pages: Vec<u8> = (3..=10).flat_map(page).collect();
    for (extra, mode, name) in
        [(23, 3, "128K"), (54, 4, "128K"), (55, 7, "+3"), (54, 9, "Pentagon"), (54, 12, "+2")]
    {
        let mut file = extended(extra, mode, &pages);
        file[35] = 0x13;
        let snapshot = read(&file).unwrap();
        assert!(snapshot.hardware.name().contains(name));
        assert_eq!([0, 0x4000, 0x8000].map(|place| snapshot.ram()[place]), [8, 5, 6]);
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for file in [blank(54, 0), [header(0x20), pack(&[0; 0xC000])].concat()] {
        read(&file).unwrap();
        assert!(
            (0..file.len())
                .all(|length| !read(&file[..length]).is_ok_and(|snapshot| snapshot.is_whole()))
        );
    }
}

#[test]
fn a_junk_interrupt_mode_is_guessed_from_the_i_register() {
    for (i, mode) in [(0x3F, 1), (0xFE, 2)] {
        let mut file = blank(54, 0);
        file[10] = i;
        file[29] = 0xFF;
        let snapshot = read(&file).unwrap();
        assert_eq!((snapshot.registers.interrupt_mode, snapshot.issue_2), (mode, false));
        assert!(warnings(&file).contains("no interrupt mode 3"));
    }
}

#[test]
fn an_interfaces_rom_counts_as_paged_only_while_pc_is_in_rom() {
    let paged = |mode, flag: usize, pc_high| {
        let mut file = blank(54, mode);
        file[flag] = 0xFF;
        file[33] = pc_high;
        file
    };
    for file in [paged(1, 36, 0x80), paged(3, 59, 0x80)] {
        assert_eq!(read(&file).unwrap().hardware, Hardware::Spectrum48);
        assert_eq!(warnings(&file), "");
    }
    assert!(warnings(&paged(1, 36, 0x07)).contains("Interface 1"));
    assert!(read(&paged(3, 59, 0x07)).unwrap().hardware.name().contains("M.G.T."));
    // Version 2 has neither that mode nor its flag.
    assert!(read(&blank(23, 6)).is_ok());
}

#[test]
fn what_is_left_out_or_made_up_is_warned_of() {
    assert!(warnings(&blank(54, 2)).contains("SamRam"));
    assert!(warnings(&[blank(54, 0), b"\0\0\0SLT".into()].concat()).contains("levels"));
    for length in [0x3FFF, 0x4005] {
        let data = pack(&vec![7; length]);
        let page = [&(data.len() as u16).to_le_bytes()[..], &[8], &data].concat();
        let others = packed_pages(&[0; 0xC000]);
        let file = extended(54, 0, &[&page, &others[..others.len() / 3 * 2]].concat());
        assert!(warnings(&file).contains(&format!("page 8 is damaged: it unpacks to {length}")));
        assert_eq!(read(&file).unwrap().ram()[0x3FFE], 7);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn memory_comes_back_from_every_form(
        runs in prop::collection::vec((prop::sample::select(vec![0, 0xED, 7]), 1usize..9), 1..40),
    ) {
        let pattern = runs.iter().flat_map(|&(byte, count)| vec![byte; count]);
        let ram: Vec<u8> = pattern.cycle().take(0xC000).collect();
        let raw_pages = [8, 4, 5].into_iter().zip(ram.chunks(0x4000));
        let raw_pages: Vec<u8> = raw_pages.flat_map(|(number, page)| [&[0xFF, 0xFF, number], page].concat()).collect();
        for file in [
            [header(0), ram.clone()].concat(),
            [header(0x20), pack(&ram), END_MARKER.into()].concat(),
            extended(23, 0, &packed_pages(&ram)),
            extended(55, 0, &raw_pages),
        ] {
            prop_assert!(is_likely(&file));
            prop_assert!(read(&file).unwrap().ram() == ram);
        }
    }

    #[test]
    fn damage_is_refused_or_gives_a_machine_that_could_exist(
        changes in prop::collection::vec((0usize..120, any::<u8>()), 1..8),
    ) {
        let mut file = blank(54, 0);
        changes.into_iter().for_each(|(place, byte)| file[place] = byte);
        if let Ok(snapshot) = read(&file) {
            prop_assert!(snapshot.time < snapshot.hardware.frame_length() && snapshot.registers.interrupt_mode < 3);
        }
    }
}
