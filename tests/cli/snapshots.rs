use std::path::Path;

use crate::support::{Folder, spectris};

/// A version 1 snapshot, not compressed, of a machine that is about to run `code` at 0x8000.
fn snapshot(code: &[u8], modes: u8) -> Vec<u8> {
    let mut file = vec![0; 30 + 0xC000];
    file[..10].copy_from_slice(&[0x12, 0x34, 0, 0, 0, 0, 0x00, 0x80, 0x00, 0x90]);
    (file[27], file[29]) = (1, modes);
    file[30 + 0x4000..][..code.len()].copy_from_slice(code);
    file
}

#[test]
fn a_snapshot_opens_under_any_name_and_the_script_starts_at_its_first_instruction() {
    for name in ["a.z80", "A.Z80", "a.tap", "a"] {
        let registers = Folder::with(name, snapshot(&[], 1)).headless(&[name], "regs").quiet();
        assert!(registers.starts_with("PC=8000 SP=9000 AF=1234 "), "{registers}");
    }
}

#[test]
fn each_frame_waited_for_has_its_interrupt() {
    // LD IY,23610; EI; JR to itself
    let folder = Folder::with("a.z80", snapshot(&[0xFD, 0x21, 0x3A, 0x5C, 0xFB, 0x18, 0xFE], 1));
    assert_eq!(
        folder.headless(&["a.z80"], "wait 10; peek 23672; wait 10; peek 23672").quiet(),
        "10\n20\n"
    );
}

#[test]
fn a_snapshot_can_ask_for_an_issue_2_until_the_next_reset() {
    // DI; LD A,8; OUT (254),A; IN A,(254); LD (40000),A; HALT
    let folder =
        Folder::with("a.z80", snapshot(&[243, 62, 8, 211, 254, 219, 254, 50, 64, 156, 118], 5));
    let steps = "wait 1; peek 40000; reset; type OUT 254,15: POKE 40000,IN 254; peek 40000";
    assert_eq!(folder.headless(&["a.z80"], steps).quiet(), "255\n191\n");
}

#[test]
fn a_cut_snapshot_gets_one_line() {
    let folder = Folder::with("a.z80", &snapshot(&[], 1)[..20_000]);
    assert_eq!(
        folder.headless(&["a.z80"], "").message(2),
        "spectris: a.z80: the snapshot is cut short\n"
    );
}

#[test]
#[ignore = "needs the reference snapshot; see docs/testing.md"]
fn the_reference_snapshot_reaches_the_seed_and_frames_of_other_emulators() {
    let folder = std::env::var("SPECTRIS_LISTINGS").expect("SPECTRIS_LISTINGS must name a folder");
    let file = std::path::absolute(Path::new(&folder).join("tetris-run.z80")).unwrap();
    // SEED is 12243 and FRAMES is 30039.
    assert_eq!(
        spectris(&[file.to_str().unwrap()], "wait 30000; peek 23670 5"),
        "211 47 87 117 0\n"
    );
}
