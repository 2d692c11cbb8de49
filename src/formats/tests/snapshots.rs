use proptest::prelude::*;

use super::*;
use crate::hardware::cpu::{CpuLatches, LastInstruction, Registers};
use crate::hardware::machine::{Hardware, PaperRow, Scld, SoundChip};
use crate::testing::seeded;

fn blank(hardware: Hardware, registers: Registers) -> Snapshot {
    let mut snapshot = Snapshot::new(hardware, registers);
    for &number in hardware.banks() {
        snapshot.banks[number] = Some(Box::new([number as u8; 0x4000]));
    }
    snapshot
}

/// Each byte of the header holds its own offset, but for the interrupt state, SP and the border.
fn sna(sp: u16) -> Vec<u8> {
    let mut file: Vec<u8> = (0..19).collect();
    file.extend([0x04, 20, 21, 22, sp as u8, (sp >> 8) as u8, 2, 5]);
    file.resize(49_179, 0);
    file
}

pub fn any_snapshot() -> impl Strategy<Value = Snapshot> {
    use Hardware::*;
    let hardware = prop::sample::select(vec![
        Spectrum16,
        Spectrum48,
        Spectrum48,
        Spectrum128,
        Plus2,
        Plus2A,
        Plus3,
        Pentagon,
    ]);
    let runs =
        prop::collection::vec((prop::sample::select(vec![0, 0xED, 0x76, 7]), 1usize..9), 1..30);
    (hardware, any::<[u16; 13]>(), any::<[u8; 8]>(), any::<[bool; 4]>(), runs, 0u32..69_888)
        .prop_map(|(hardware, words, bytes, [iff1, iff2, issue_2, has_chip], runs, time)| {
            let [pc, sp, af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy, _] = words;
            let [i, r, mode, border, paging, second_paging, selected, level] = bytes;
            #[rustfmt::skip]
            let registers = Registers {
                pc, sp, af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy, i, r, iff1, iff2,
                interrupt_mode: mode % 3, ..Registers::default()
            };
            let chip = SoundChip { selected, registers: [level; 16], in_fuller_box: false };
            let mut snapshot = Snapshot {
                ula_output: border % 8,
                paging: if hardware.has_paging() { paging } else { 0 },
                second_paging: if matches!(hardware, Plus2A | Plus3) { second_paging } else { 0 },
                sound_chip: if has_chip || hardware.has_paging() { Some(chip) } else { None },
                time,
                issue_2,
                ..blank(hardware, registers)
            };
            // Each bank keeps its number in its first byte, and the pattern runs on through the rest.
            let pattern: Vec<u8> =
                runs.iter().flat_map(|&(byte, count)| vec![byte; count]).collect();
            let filling = pattern.repeat(8 * 0x4000 / pattern.len() + 1);
            for (bank, part) in snapshot.banks.iter_mut().flatten().zip(filling.chunks(0x3FFF)) {
                bank[1..].copy_from_slice(part);
            }
            snapshot
        })
}

#[test]
fn sna_registers_come_from_their_places_and_pc_from_the_stack() {
    let mut file = sna(0x4000);
    file[27..29].copy_from_slice(&[0x34, 0x12]);
    let snapshot = snapshot_in(&file);
    #[rustfmt::skip]
    let expected = Registers {
        i: 0, hl_alt: 0x0201, de_alt: 0x0403, bc_alt: 0x0605, af_alt: 0x0807, hl: 0x0A09, de: 0x0C0B,
        bc: 0x0E0D, iy: 0x100F, ix: 0x1211, iff1: true, iff2: true, r: 20, af: 0x1615, sp: 0x4002,
        interrupt_mode: 2, pc: 0x1234, memptr: 0, halted: false,
    };
    assert_eq!((snapshot.registers, snapshot.border()), (expected, 5));
    assert_eq!(snapshot_as(&snapshot, Format::Sna), file);
    assert_eq!(snapshot_in(&[&file[..], &[0x1A; 101]].concat()), snapshot);
    file[19] = 0xFB;
    assert!(!snapshot_in(&file).registers.iff1);
}

#[test]
fn an_sna_stack_outside_ram_is_refused_both_ways() {
    for sp in [0x2000, 0x3FFF, 0xFFFF] {
        assert!(refusal("", &sna(sp)).contains("not in RAM"));
        let snapshot = blank(
            Hardware::Spectrum48,
            Registers { sp: sp.wrapping_add(2), ..Registers::default() },
        );
        assert!(written(&Media::Snapshot(snapshot.into()), Format::Sna).is_err());
    }
}

#[test]
fn a_128k_sna_has_its_paging_and_its_banks_in_order() {
    for (paging, others) in [(0x13, vec![0, 1, 4, 6, 7]), (0x05, vec![0, 1, 3, 4, 6, 7])] {
        let bank = |number: u8| [number; 0x4000];
        let mut file = sna(0x9000)[..27].to_vec();
        file.extend([5, 2, paging & 7].into_iter().flat_map(bank));
        file.extend([0x34, 0x12, paging, 0].into_iter().chain(others.into_iter().flat_map(bank)));
        let snapshot = snapshot_in(&file);
        assert_eq!(
            (snapshot.registers.pc, snapshot.registers.sp, snapshot.paging),
            (0x1234, 0x9000, paging)
        );
        assert_eq!(snapshot.banks, blank(Hardware::Spectrum128, Registers::default()).banks);
        assert_eq!(snapshot_as(&snapshot, Format::Sna), file);
    }
}

#[test]
fn a_halted_cpu_is_saved_at_its_halt() {
    let registers = Registers {
        pc: 0x8001,
        sp: 0x9000,
        halted: true,
        iff1: true,
        iff2: true,
        ..Registers::default()
    };
    let mut snapshot = blank(Hardware::Spectrum48, registers);
    snapshot.banks[2].as_mut().unwrap()[0] = 0x76;
    for format in [Format::Sna, Format::Z80] {
        assert_eq!(snapshot_in(&snapshot_as(&snapshot, format)).registers.pc, 0x8000);
    }
    let mut file = snapshot_as(&snapshot, Format::Szx);
    let chunk = file.windows(4).position(|tag| tag == b"Z80R").unwrap() + 8;
    assert_eq!((&file[chunk + 22..][..2], file[chunk + 34]), (&[0x00, 0x80][..], 0x02));
    // Another program's file, with PC at the HALT and then past it.
    file[16] = b'S';
    for low in [0, 1] {
        file[chunk + 22] = low;
        assert_eq!(snapshot_in(&file).registers, registers);
    }
}

#[test]
fn a_snapshot_cut_anywhere_cannot_be_run_unawares() {
    for hardware in [Hardware::Spectrum48, Hardware::Spectrum128] {
        let snapshot = blank(hardware, Registers { sp: 0x9000, ..Registers::default() });
        for (format, name, stride) in
            [(Format::Szx, "a.szx", 1), (Format::Z80, "a.z80", 1), (Format::Sna, "a.sna", 997)]
        {
            let file = snapshot_as(&snapshot, format);
            for length in (0..file.len()).step_by(stride) {
                match open(name, &file[..length])
                    .map(|parsed| (parsed.value.media, parsed.warnings))
                {
                    Ok((Media::Snapshot(snapshot), warnings)) => {
                        // A 128K can start without the banks that are not paged in.
                        let is_warned_of = texts(&warnings).concat().contains("banks are missing");
                        assert!(
                            !snapshot.is_whole() || is_warned_of && hardware.has_paging(),
                            "{name} {length}"
                        )
                    }
                    other => assert!(other.is_err(), "{name} {length}"),
                }
            }
        }
    }
}

fn szx_with(chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let mut file = snapshot_as(&blank(Hardware::Spectrum48, Registers::default()), Format::Szx);
    for (tag, body) in chunks {
        file.extend([&tag[..], &(body.len() as u32).to_le_bytes(), body].concat());
    }
    file
}

#[test]
fn each_szx_chunk_that_is_dropped_is_warned_of_once() {
    let cases: [(&[u8; 4], &[u8], &str); 9] = [
        (b"IF1\0", &[5, 0], "the ROM of Interface 1 paged in"),
        (b"IF1\0", &[1, 0], "its IF1 chunk is left out"),
        (b"MFCE", &[0, 1], "the ROM of a Multiface paged in"),
        (b"B128", &[5, 0, 0, 0], "the ROM of a Beta 128"),
        (b"PLTT", &[1; 9], "its PLTT chunk cannot be read"),
        (b"ROM\0", &[0; 6], "another ROM"),
        (b"TAPE", &[0; 28], "its tape is in another file"),
        (b"AY\0\0", &[1; 18], "Fuller Box"),
        (b"new!", &[], "its new! chunk is of an unknown kind"),
    ];
    for (tag, body, warning) in cases {
        let warnings = open("", &szx_with(&[(tag, body); 2])).unwrap().warnings;
        assert!(matches!(&warnings[..], [only] if only.text.contains(warning)), "{warnings:?}");
    }
    assert_eq!(warnings("", &szx_with(&[(b"IF1\0", &[0, 0]), (b"AMXM", &[0; 7])])), "");
}

#[test]
fn joysticks_are_missed_only_when_converting_and_a_printer_is_kept() {
    let file = szx_with(&[(b"JOY\0", &[0, 0, 0, 0, 0, 8]), (b"ZXPR", &[1, 0])]);
    let Parsed { value, warnings } = open("", &file).unwrap();
    let losses = write(&value.media, Format::Szx, Cursor::new(Vec::new())).unwrap();
    assert_eq!((warnings.len(), losses.len()), (0, 1));
    assert!(snapshot_in(&file).add_ons.has_printer());
}

#[test]
fn an_szx_may_repeat_a_page_or_be_of_a_later_version() {
    let mut file = szx_with(&[(b"RAMP", &[&[0, 0, 5][..], &[9; 0x4000]].concat())]);
    assert_eq!((snapshot_in(&file).ram()[0], warnings("", &file)), (9, String::new()));
    file[4] = 2;
    assert!(warnings("", &file).contains("SZX version 2"));
}

#[test]
fn an_sna_may_have_a_junk_interrupt_mode_or_disk_flag() {
    let mut file = sna(0x9000);
    file[0] = 0x3F;
    file[25] = 0xFF;
    assert_eq!(snapshot_in(&file).registers.interrupt_mode, 1);
    file.extend([0x00, 0x80, 0x10, 1]);
    file.resize(131_103, 0);
    assert_eq!(snapshot_in(&file).hardware, Hardware::Spectrum128);
    file[49_180] = 0x3D;
    let in_tr_dos = snapshot_in(&file);
    assert_eq!((in_tr_dos.hardware, in_tr_dos.tr_dos_is_paged), (Hardware::Pentagon, true));
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn z80_round_trips(snapshot in any_snapshot()) {
        prop_assert_eq!(snapshot_in(&snapshot_as(&snapshot, Format::Z80)), snapshot);
    }

    #[test]
    fn szx_round_trips_all_that_the_cpu_and_ula_hold(
        mut snapshot in any_snapshot(),
        last_instruction in prop::sample::select(vec![
            LastInstruction::Ordinary, LastInstruction::FlagsSet, LastInstruction::Iff2Read, LastInstruction::InterruptDeferred,
            LastInstruction::Prefix { flags_set: true }, LastInstruction::Prefix { flags_set: false },
        ]),
        [ended_with_fetch, halted, nmi_pending, late_timings] in any::<[bool; 4]>(),
        (memptr, ula_output, flash_counter) in any::<(u16, u8, u8)>(),
    ) {
        snapshot.registers.memptr = memptr;
        snapshot.registers.halted = halted && last_instruction == LastInstruction::Ordinary;
        let latches = CpuLatches { last_instruction, ended_with_fetch };
        let snapshot = Snapshot { latches, nmi_pending, late_timings, ula_output, flash_counter, ..snapshot };
        prop_assert_eq!(snapshot_in(&snapshot_as(&snapshot, Format::Szx)), snapshot);
    }

    #[test]
    fn szx_round_trips_the_rarer_machines_and_the_printers_paper(
        hardware in prop::sample::select(vec![Hardware::Tc2048, Hardware::Pentagon512, Hardware::Pentagon1024]),
        [paging, latch] in any::<[u8; 2]>(),
        rows in prop::collection::vec(any::<PaperRow>(), 0..300),
    ) {
        let mut snapshot = blank(hardware, Registers::default());
        snapshot.paper = rows.into_iter().collect();
        match hardware {
            Hardware::Tc2048 => snapshot.scld = Scld(latch),
            Hardware::Pentagon512 => snapshot.paging = paging,
            _ => (snapshot.paging, snapshot.second_paging) = (paging, latch),
        }
        prop_assert_eq!(snapshot_in(&snapshot_as(&snapshot, Format::Szx)), snapshot);
    }

    #[test]
    fn sna_round_trips_what_it_can_hold(snapshot in any_snapshot()) {
        prop_assume!(snapshot.hardware != Hardware::Spectrum16 && snapshot.registers.sp > 0x4001);
        let copy = snapshot_in(&snapshot_as(&snapshot, Format::Sna));
        prop_assert_eq!(copy.registers, Registers { iff1: snapshot.registers.iff2, ..snapshot.registers });
        let changed = (0..8).flat_map(|bank| copy.bank(bank).iter().zip(snapshot.bank(bank))).filter(|(new, old)| new != old);
        prop_assert!(changed.count() <= 2 && copy.paging == snapshot.paging);
    }
}
