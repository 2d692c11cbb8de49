//! libspectrum's sample files, with its verdicts and its pulses.

use super::*;
use crate::hardware::cpu::{LastInstruction, Registers};
use crate::hardware::machine::Hardware;
use crate::hardware::tape::{Block, Flow, Note, Played};
use crate::testing::conformance_file;

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(conformance_file(&format!("formats/{name}"))).unwrap()
}

fn table(name: &str) -> Vec<Vec<String>> {
    let text = String::from_utf8(sample(name)).unwrap();
    text.lines().skip(1).map(|row| row.split('\t').map(str::to_owned).collect()).collect()
}

#[test]
#[ignore = "needs the outside format samples; see docs/testing.md"]
fn every_sample_gets_its_verdict() {
    let rows = table("expected.tsv");
    assert_eq!(rows.len(), 33);
    for row in rows {
        let opened = open(&row[0], &sample(&row[0]));
        let is_clean = opened.as_ref().is_ok_and(|parsed| parsed.warnings.is_empty());
        assert!(
            if row[1] == "accept" { is_clean } else { opened.is_err() },
            "{}: {opened:?}",
            row[0]
        );
    }
}

#[test]
#[ignore = "needs the outside format samples; see docs/testing.md"]
fn the_samples_hold_the_values_given_for_them() {
    let snapshot = |name: &str| snapshot_in(&sample(&format!("snapshot/{name}")));
    let by_way_of = |name, format| snapshot_in(&snapshot_as(&snapshot(name), format));
    let Registers { pc, sp, .. } = by_way_of("empty.z80", Format::Sna).registers;
    assert_eq!((pc, sp), (0x1234, 0x8000));
    let plus_3 = snapshot_in(&z80::write(&snapshot("plus3.z80")));
    assert_eq!((plus_3.hardware, plus_3.second_paging), (Hardware::Plus3, 0xAA));
    let Registers { af, af_alt, .. } = snapshot("empty.szx").registers;
    assert_eq!((af, af_alt), (0x1234, 0x5678));
    assert_eq!(by_way_of("random.szx", Format::Z80).banks, snapshot("random.szx").banks);

    let cpu = snapshot("chunk-Z80R.szx");
    assert_eq!(
        cpu.registers.to_string(),
        "PC=C81E SP=F86D AF=C41F BC=0306 DE=06E4 HL=0154 IX=8BA3 IY=1C13 AF'=6907 BC'=E7DC \
         DE'=C3D0 HL'=DCCB I=19 R=84 IM=2 IFF1=1 IFF2=0"
    );
    assert_eq!((cpu.registers.memptr, cpu.time, cpu.registers.halted), (0xDC03, 40, false));
    assert_eq!(cpu.latches.last_instruction, LastInstruction::InterruptDeferred);
    let ports = snapshot("chunk-SPCR.szx");
    assert_eq!((ports.ula_output, ports.paging, ports.second_paging), (0xFA, 0x6F, 0x28));
    assert!(snapshot("chunk-KEYB.szx").issue_2);
    let chip = snapshot("chunk-AY.szx").sound_chip.unwrap();
    assert_eq!(
        (chip.in_fuller_box, chip.selected, chip.registers[0], chip.registers[15]),
        (true, 8, 0x73, 0x41)
    );
    for name in ["chunk-RAMP.szx", "chunk-RAMP-uncompressed.szx"] {
        assert_eq!(snapshot(name).banks[0], Some(Box::new([0; 0x4000])));
    }

    let tape = |name: &str| tape_in(&sample(&format!("tape/{name}"))).value;
    let entries = vec![(0, "Test Game".into()), (2, "Joe Bloggs".into())];
    assert_eq!(tape("pzx-archive-info-tags.pzx").blocks()[0], Block::Note(Note::Archive(entries)));
    let first = tape("turbo-zeropilot.tzx").pulses().next().unwrap();
    assert_eq!((first.t_states, first.high), (667, false));
    let complete = tape("complete-tzx.tzx");
    let lengths: Vec<String> =
        complete.extents().iter().map(|extent| extent.t_states.to_string()).collect();
    assert_eq!(
        lengths.join(" "),
        "15216886 3493371 356310 1761 1993724 2163000 0 0 0 205434 0 154845 0 0 0 0 0 0 0 771620"
    );
    let stops = complete.play().filter(|played| matches!(played, Played::Stop(Flow::StopIf48K)));
    assert_eq!(stops.count(), 1);
    assert!(!tape_as(&complete, Format::Tap).is_empty());
    let standard = tape("standard-tap.tap");
    assert_eq!(
        tape_as(&tape_in(&tape_as(&standard, Format::Csw)).value, Format::Tap),
        sample("tape/standard-tap.tap")
    );
    for name in ["jump.tzx", "loop.tzx", "loop2.tzx", "loopend.tzx", "empty.csw", "empty-drb.tzx"] {
        assert!(tape(name).pulses().count() <= 679, "{name}");
    }
}

/// libspectrum gives a pause as one pulse, and has an edge after it. The specification has a pause
/// close the last pulse and then stay low. So a pause is compared by its length, and by the edge
/// that starts it.
#[test]
#[ignore = "needs the outside format samples; see docs/testing.md"]
fn five_tapes_give_their_pulses() {
    const PAUSE: u64 = 350_000;
    let rows = table("pulses.tsv");
    let tapes: Vec<&[Vec<String>]> = rows.chunk_by(|first, second| first[0] == second[0]).collect();
    assert_eq!(tapes.len(), 5);
    for rows in tapes {
        let name = &rows[0][0];
        let tape = tape_in(&sample(name)).value;
        let mut ours = tape.pulses();
        let mut last = None;
        for row in rows.iter().filter(|row| row[1] != "0") {
            let (t_states, flags): (u64, Vec<&str>) =
                (row[1].parse().unwrap(), row[3].split(',').collect());
            for _ in 0..row[2].parse().unwrap() {
                let pulse = ours.next().unwrap();
                let rest = if t_states > PAUSE { ours.next().unwrap().t_states } else { 0 };
                assert_eq!(pulse.t_states + rest, t_states, "{name}");
                assert_ne!(Some(pulse.high), last, "{name}: no edge before {t_states}");
                assert!(!flags.contains(&if pulse.high { "low" } else { "high" }), "{name}");
                last = if t_states < PAUSE { Some(pulse.high) } else { None };
            }
        }
        assert!(ours.all(|pulse| !pulse.is_signal()), "{name}");
    }
    assert!(tape_in(&sample("tape/no-pilot-gdb.tzx")).value.pulses().next().unwrap().high);
}
