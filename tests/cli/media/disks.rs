//! The +3's disks on Amstrad's ROM, and the Pentagon's on a driver of our own.

use crate::support::{Folder, rows, spectris, tool};

/// Stands where TR-DOS would. It reads the first sector of the first file to 0x9000, adds one to
/// that sector's first byte, and writes it back. The two statuses go to 0x9100.
#[rustfmt::skip]
const DRIVER: &[u8] = &[
    0xF3, 0x31, 0x00, 0x80,             // DI; LD SP,0x8000
    0x3E, 0x2C, 0xD3, 0xFF,             // drive A, second side
    0x3E, 0x01, 0xD3, 0x5F,             // sector 1
    0x21, 0x00, 0x90, 0x0E, 0x7F,       // LD HL,0x9000; LD C,the data port
    0x3E, 0x80, 0xD3, 0x1F,             // Read Sector
    0xDB, 0xFF, 0xE6, 0xC0, 0x28, 0xFA, // wait for DRQ or INTRQ
    0xFA, 0x22, 0x00, 0xED, 0xA2, 0x18, 0xF3, // INI, until INTRQ
    0xDB, 0x1F, 0x32, 0x00, 0x91,       // keep the status
    0x21, 0x00, 0x90, 0x34,             // LD HL,0x9000; INC (HL)
    0x3E, 0xA0, 0xD3, 0x1F,             // Write Sector
    0xDB, 0xFF, 0xE6, 0xC0, 0x28, 0xFA,
    0xFA, 0x3C, 0x00, 0xED, 0xA3, 0x18, 0xF3, // OUTI, until INTRQ
    0xDB, 0x1F, 0x32, 0x01, 0x91, 0x18, 0xFE,
];

fn driver_rom() -> Vec<u8> {
    [DRIVER, &vec![0; 16_384 - DRIVER.len()]].concat()
}

fn with_disk(program: &str, name: &str) -> Folder {
    let folder = Folder::with("a.bas", program);
    folder.run(&["convert", "a.bas", name]).quiet();
    folder
}

#[test]
fn a_listing_becomes_a_disk_that_starts_it_on_whatever_machine_was_asked_for() {
    let folder = with_disk("10 PRINT 6*7", "a.dsk");
    for arguments in [&["a.dsk"][..], &["a.dsk", "-m", "48"], &["a.dsk", "--no-fastload"]] {
        folder.headless(arguments, "wait-for-end; expect 42").quiet();
    }
    folder
        .headless(&["a.dsk", "--no-auto-load"], "wait 10s; expect Loader; press enter; wait-for 42")
        .quiet();
    assert!(folder.run(&["list", "a.dsk"]).quiet().contains("10 PRINT 6*7"));
    let info = folder.run(&["info", "a.dsk"]).quiet();
    assert!(info.contains("40 cylinders and 1 side") && info.contains("DISK"), "{info}");
}

#[test]
fn plus_3_basic_saves_renames_copies_lists_and_formats() {
    let folder = Folder::new();
    let steps = "disk blank; type 10 PRINT \"mine\"; type SAVE \"one\" LINE 10; type MOVE \"one\" TO \"two\"; \
                 type COPY \"two\" TO \"three.bas\"; type ERASE \"two\"; type CAT; wait-for K free; text; save a.dsk; \
                 type FORMAT \"a:\"; wait-for other key continue; wait 10; press y; wait-for 0 OK; type CAT; wait-for No files";
    let screen = folder.headless(&["-m", "plus3"], steps).quiet();
    assert!(
        screen.contains("THREE   .BAS") && screen.contains("172K free") && !screen.contains("TWO"),
        "{screen}"
    );
    // It has no file called DISK, so its one program is loaded by name.
    folder.headless(&["a.dsk"], "wait-for mine").quiet();
}

#[test]
fn a_listing_with_disk_commands_gets_a_plus_3_and_a_disk() {
    let folder = Folder::with("a.bas", "10 SAVE \"x\" CODE 0,9: CAT \"x\" EXP: PRINT \"done\"");
    folder.headless(&["a.bas", "--run"], "wait-for 0 OK; expect done; expect 172K free").quiet();
    assert!(folder.headless(&["a.bas", "-m", "128"], "").message(2).contains("-m plus3"));
}

#[test]
fn a_rewind_undoes_a_write_and_a_side_keeps_its_writes_while_it_is_out() {
    let folder = with_disk("10 PRINT 1", "a.dsk");
    folder.put("b.bas", "10 PRINT 2");
    folder.run(&["convert", "b.bas", "b.dsk"]).quiet();
    let image = folder.get("a.dsk");
    let steps = "wait-for-end; type SAVE \"kept\"; wait 10s; open b.dsk; open a.dsk; save flipped.dsk; rewind 11s; save undone.dsk";
    folder.headless(&["a.dsk"], steps).quiet();
    assert!(folder.run(&["info", "flipped.dsk"]).quiet().contains("KEPT"));
    assert!(folder.get("undone.dsk") == image && folder.get("a.dsk") == image);
    assert!(!folder.path("data").exists());
}

#[test]
fn a_snapshot_or_a_recording_of_a_load_comes_to_the_same_end() {
    let text: String = (1..200).map(|line| format!("{line} REM {}\n", "x".repeat(60))).collect();
    let folder = with_disk(&format!("{text}900 PRINT \"end\": PAUSE 0"), "a.dsk");
    for frames in [90, 131, 172, 213] {
        let steps = format!(
            "record a.rzx; wait {frames}; save mid.szx; wait 500; expect end; regs; record stop"
        );
        let expected = folder.headless(&["a.dsk"], &steps).quiet();
        assert_eq!(folder.headless(&["mid.szx"], "wait 500; regs").quiet(), expected);
        folder.headless(&["a.rzx"], "wait-for-end; expect end").quiet();
    }
}

#[test]
fn a_tape_still_loads_and_saves_on_each_of_the_later_machines() {
    for machine in ["plus2a", "plus3", "pentagon"] {
        for option in ["--transcript", "--no-traps"] {
            let steps = "type RUN 30; wait-for Score: 0; wait 1s; press space 1; wait 8s; expect Score: 3; press caps+space 1; wait-for BREAK";
            spectris(&["tetris.tap", "-m", machine, option], steps);
        }
        let steps = "type 10 PRINT 6*7; type SAVE \"t:\"; type SAVE \"p\"; wait-for any key; press space; type NEW; \
                     type LOAD \"t:\": LOAD \"p\"; type RUN; wait 1s";
        let steps = if machine == "pentagon" {
            &steps.replace("type SAVE \"t:\"; ", "").replace("LOAD \"t:\": ", "")
        } else {
            steps
        };
        assert_eq!(rows(&spectris(&["-m", machine, "--transcript"], steps)), ["42"], "{machine}");
    }
}

#[test]
fn the_debugger_follows_plus_3_basic_and_names_its_pages() {
    let folder = Folder::with("a.bas", "10 GO SUB 30\n20 STOP\n30 LET a=5: RETURN");
    let steps = "break line 30:2; type RUN; continue; vars; gosubs; where; back 100; delete; break error; continue";
    let outcome = folder.headless(&["a.bas", "-m", "plus3"], steps);
    let all = outcome.stdout + &outcome.stderr;
    assert!(
        ["a=5", "10:1", "ROM 1, banks 5 2 0", "9 STOP"]
            .iter()
            .all(|part| all.replace(" = ", "=").contains(part)),
        "{all}"
    );
}

#[test]
fn the_beta_reads_and_writes_each_kind_of_image_with_its_rom_from_any_of_three_places() {
    let steps = "wait 1s; peek 0x9000 2; peek 0x9100 2; save out.trd";
    for (name, rom) in
        [("a.trd", "TR-DOS_503.ROM"), ("a.scl", "data/spectris/trdos.rom"), ("a.fdi", "mine")]
    {
        let folder = with_disk("10 PRINT 1", name);
        let message = folder.headless(&[name], steps).message(2);
        assert!(
            message.contains(name)
                && message.contains("trdos.rom")
                && message.replace('\\', "/").contains("data/spectris"),
            "{message}"
        );
        std::fs::create_dir_all(folder.path("data/spectris")).unwrap();
        folder.put(rom, driver_rom());
        let arguments = if rom == "mine" { &[name, "--rom-beta128", rom][..] } else { &[name] };
        assert_eq!(folder.headless(arguments, steps).quiet(), "1 10\n0 0\n");
        assert!(folder.run(&["list", "out.trd"]).quiet().contains("266 PRINT 1"));
    }
}

#[test]
fn a_snapshot_inside_tr_dos_resumes_its_command_and_needs_the_rom() {
    let folder = with_disk("10 PRINT 1", "a.trd");
    folder.put("trdos.rom", driver_rom());
    let end = "wait 50; regs; peek 0x9000; peek 0x9100 2";
    let expected = folder.headless(&["a.trd"], &format!("wait 5; save mid.szx; {end}")).quiet();
    assert_eq!(folder.headless(&["mid.szx"], end).quiet(), expected);
    std::fs::remove_file(folder.path("trdos.rom")).unwrap();
    assert!(folder.headless(&["mid.szx"], end).message(2).contains("TR-DOS"));
}

#[test]
fn a_plus_3_copies_between_its_two_drives_and_a_snapshot_has_both() {
    let folder = with_disk("10 PRINT 1", "a.dsk");
    folder.put("b.bas", "10 PRINT 2");
    folder.run(&["convert", "b.bas", "b.dsk"]).quiet();
    let image = folder.get("b.dsk");
    let steps = "wait-for-end; type COPY \"a:disk\" TO \"b:copy\"; wait-for 0 OK; wait 5s; save a.szx; \
                 rewind 30s; save-disk-b before.dsk";
    folder.headless(&["a.dsk", "--disk-b", "b.dsk"], &format!("wait 30s; {steps}")).quiet();
    let steps = "type CAT \"b:\"; wait-for K free; expect COPY; type LOAD \"b:copy\"; save-disk-b after.dsk; save first.dsk";
    folder.headless(&["a.szx"], steps).quiet();
    let has_copy = |name| folder.run(&["info", name]).quiet().contains("COPY");
    assert_eq!(["before.dsk", "after.dsk", "first.dsk"].map(has_copy), [false, true, false]);
    assert!(folder.get("b.dsk") == image);
}

#[test]
fn the_second_drive_chooses_the_machine_and_refuses_what_cannot_go_in_it() {
    let folder = with_disk("10 PRINT 1", "a.dsk");
    folder.headless(&["--disk-b", "a.dsk"], "expect Drives A:, B: and M:").quiet();
    folder.headless(&["-m", "plus3"], "expect Drives A: and M:").quiet();
    let refusal = |arguments: &[&str]| folder.headless(arguments, "").message(2);
    assert!(refusal(&["a.dsk", "--disk-b", "a.dsk"]).contains("in drive A"));
    assert!(refusal(&["--disk-b", "a.bas"]).contains("not a disk"));
    assert!(refusal(&["--disk-b", "a.dsk", "-m", "48"]).contains("a.dsk"));
}

#[test]
fn a_disk_that_is_put_in_drive_b_later_is_used_at_once() {
    let steps = "disk blank; type 1 REM; disk-b blank; type SAVE \"b:late\"; wait-for 0 OK; wait 1s; save-disk-b b.dsk; save a.dsk";
    let folder = Folder::new();
    let outcome = folder.headless(&["-m", "plus3"], steps);
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    let has_file = |name| folder.run(&["info", name]).quiet().contains("LATE");
    assert_eq!(["a.dsk", "b.dsk"].map(has_file), [false, true]);
}

#[test]
fn the_beta_works_the_drive_that_is_selected() {
    let folder = with_disk("10 PRINT 1", "a.trd");
    folder.put("b.bas", "20 PRINT 2");
    folder.run(&["convert", "b.bas", "b.trd"]).quiet();
    let mut rom = driver_rom();
    // The low two bits of the byte for the system port are the drive's number.
    rom[5] |= 1;
    folder.put("trdos.rom", rom);
    let steps = "wait 1s; peek 0x9000 2; peek 0x9100 2; save first.trd; save-disk-b second.trd";
    assert_eq!(folder.headless(&["a.trd", "--disk-b", "b.trd"], steps).quiet(), "1 20\n0 0\n");
    assert!(folder.run(&["list", "second.trd"]).quiet().contains("276 PRINT 2"));
    assert!(folder.get("first.trd") == folder.get("a.trd"));
}

#[test]
#[ignore = "needs libdsk-utils and cpmtools; see docs/testing.md"]
fn libdsk_and_cpmtools_read_our_disks_and_we_read_theirs() {
    let folder = with_disk("10 PRINT 6*7", "a.dsk");
    folder
        .headless(
            &["a.dsk"],
            "wait-for-end; type SAVE \"rom.bin\" CODE 0,20000; wait-for 0 OK; save b.dsk",
        )
        .quiet();
    assert_eq!(rows(&tool(&folder, "cpmls -f pcw -T edsk b.dsk")), ["0:", "disk", "rom.bin"]);
    tool(&folder, "fsck.cpm -f pcw -T edsk -n b.dsk");
    tool(&folder, "cpmcp -f pcw -T edsk b.dsk 0:disk disk");
    tool(&folder, "dsktrans -itype edsk -otype dsk b.dsk standard.dsk");
    assert!(folder.run(&["info", "standard.dsk"]).quiet().contains("20000 bytes  Code at 0"));
    tool(&folder, "dskform -type edsk -format pcw180 theirs.dsk");
    tool(&folder, "cpmcp -f pcw -T edsk theirs.dsk disk 0:DISK");
    for name in ["standard.dsk", "theirs.dsk"] {
        folder.headless(&[name], "wait-for 42").quiet();
    }
}

#[test]
#[ignore = "needs fuse-emulator-utils; see docs/testing.md"]
fn fuses_utilities_agree_on_scl_and_pass_on_the_later_machines_snapshots() {
    let folder = with_disk("10 PRINT 6*7", "a.scl");
    tool(&folder, "scl2trd a.scl theirs.trd");
    folder.run(&["convert", "a.scl", "ours.trd"]).quiet();
    let (ours, theirs) = (folder.get("ours.trd"), folder.get("theirs.trd"));
    // Only the disk's title may differ.
    assert!(ours[..0x8E8] == theirs[..0x8E8] && ours[0x1000..] == theirs[0x1000..]);
    for machine in ["plus2a", "plus3", "pentagon"] {
        folder
            .headless(&["-m", machine], "type 10 PRINT 6*7; wait 1s; save a.szx; save a.z80")
            .quiet();
        for (from, to) in [("a.szx", "b.z80"), ("a.z80", "b.szx"), ("a.szx", "c.szx")] {
            tool(&folder, &format!("snapconv {from} {to}"));
            let outcome = folder.headless(&[to], "type RUN; wait-for 42");
            assert_eq!(outcome.status, Some(0), "{machine}, {to}: {}", outcome.stderr);
        }
    }
}
