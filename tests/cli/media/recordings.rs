//! RZX recordings.

use std::process::Command;

use crate::support::{Folder, Outcome, rows};

const LOOK: &str = "regs; peek 16384 49152";

/// The ways of making a recording that port reads alone cannot explain.
const SESSIONS: [(&[&str], &str); 6] = [
    (
        &["tetris.tap"],
        "record a.rzx; type RUN 30; wait-for Score; press o; press q; press space; wait 9s",
    ),
    (&["tetris.tap", "--no-auto-load"], "record a.rzx; type LOAD \"\"; type RUN 30; wait 4s"),
    (
        &["tetris.tap", "--no-auto-load", "--no-traps"],
        "record a.rzx; type LOAD \"\"; type RUN 30; wait 4s",
    ),
    (
        &["tetris.tap", "--run=30"],
        "record a.rzx; wait 5s; press p; wait 2s; rewind 3s; press o; poke 30000 1; wait 3s",
    ),
    (
        &["tetris.tap", "-m", "128"],
        "record a.rzx; type PLAY \"1cd\"; type RUN 30; wait 5s; press o; reset; wait 1s",
    ),
    // A short handler that is entered twice a frame, and a loop with EI, LD A,I, LD R,A and IN in it.
    (
        &[],
        "poke 0x80FF 1 129 251 201; \
         poke 32768 62 128 237 71 237 94 251 251 237 87 245 225 25 235 237 79 219 254 221 0 24 240; \
         type PRINT USR 32768; record a.rzx; press a; wait 5s",
    ),
];

/// An RZX of an SNA, with every byte at 0x8000 on as given, and frames of fetches and port reads.
fn recording(code: &[u8], frames: &[(u16, Option<&[u8]>)]) -> Vec<u8> {
    let mut sna = vec![0; 27 + 0xC000];
    // Interrupts on in mode 1, and SP=0x7FFE, where PC is.
    (sna[19], sna[23], sna[24], sna[25], sna[27 + 0x3FFF]) = (4, 0xFE, 0x7F, 1, 0x80);
    sna[27 + 0x4000..][..code.len()].copy_from_slice(code);
    let long = |number: usize| (number as u32).to_le_bytes();
    let block = |kind: u8, body: Vec<u8>| [&[kind][..], &long(5 + body.len()), &body].concat();
    let frame = |&(fetches, reads): &(u16, Option<&[u8]>)| {
        let count = reads.map_or(0xFFFF, |reads| reads.len() as u16);
        [&fetches.to_le_bytes(), &count.to_le_bytes(), reads.unwrap_or_default()].concat()
    };
    let input = [long(frames.len()).to_vec(), vec![0; 9], frames.iter().flat_map(frame).collect()];
    let snapshot = [&long(0)[..], b"SNA\0", &long(sna.len()), &sna].concat();
    [b"RZX!\0\x0D\0\0\0\0".to_vec(), block(0x30, snapshot), block(0x80, input.concat())].concat()
}

/// DI; LD HL,0x9000; then IN A,(254); LD (HL),A; INC HL; JR back: four fetches to a read.
const READER: &[u8] = &[0xF3, 0x21, 0x00, 0x90, 0xDB, 0xFE, 0x77, 0x23, 0x18, 0xFA];

#[test]
fn frames_end_on_their_count_of_fetches_and_may_repeat_their_reads() {
    let file =
        recording(READER, &[(10, Some(&[1, 2])), (8, None), (0, Some(&[])), (4, Some(&[9]))]);
    let folder = Folder::with("no-extension", file);
    assert_eq!(
        folder.headless(&["no-extension"], "wait-for-end; peek 0x9000 6").quiet(),
        "1 2 1 2 9 0\n"
    );
    assert!(
        folder
            .run(&["info", "no-extension"])
            .quiet()
            .contains("4 frames (0:00) and 1 snapshot\n  Of a 48K")
    );
}

#[test]
fn an_ei_puts_the_interrupt_off_only_if_a_short_frame_follows() {
    for (fetches, pc) in [(1, "PC=8015"), (3, "PC=003D")] {
        let file = recording(
            &[[0; 19].as_slice(), &[0xFB]].concat(),
            &[(20, Some(&[])), (fetches, Some(&[]))],
        );
        let registers =
            Folder::with("a.rzx", file).headless(&["a.rzx"], "wait-for-end; regs").quiet();
        assert!(registers.starts_with(pc), "{registers}");
    }
}

#[test]
fn the_last_frames_interrupt_is_taken_however_the_frame_ends() {
    // NOPs that stop short of the ULA's pulse, that run past it, and that end with an EI.
    for (code, fetches) in [(&[][..], 100), (&[], 17_483), (&[0, 0xFB], 2)] {
        let folder = Folder::with("a.rzx", recording(code, &[(fetches, Some(&[]))]));
        let steps = "wait-for-end; break 0x38; continue; peek 0x7FFE 2";
        let [low, high] = (0x8000 + fetches).to_le_bytes();
        let outcome = folder.headless(&["a.rzx"], steps);
        assert_eq!(outcome.stdout, format!("{low} {high}\n"), "{outcome:?}");
    }
}

#[test]
fn one_that_falls_out_of_step_says_at_which_frame() {
    for (reads, made) in [(&[1][..], "made more"), (&[1, 2, 3], "made 2")] {
        let folder = Folder::with(
            "a.rzx",
            recording(READER, &[(10, Some(&[1, 2])), (8, None), (8, Some(reads))]),
        );
        let outcome = folder.headless(&["a.rzx"], "wait-for-end");
        assert!(
            outcome.status == Some(1)
                && outcome.stderr.contains("at frame 3 of 3")
                && outcome.stderr.contains(made)
        );
        assert!(
            folder.headless(&["a.rzx"], "wait 9").message(0).contains("out of step at frame 3")
        );
    }
}

#[test]
fn a_damaged_one_is_refused() {
    let good = recording(READER, &[(10, Some(&[1, 2]))]);
    let changed = |from_end: usize, byte: u8| {
        let mut file = good.clone();
        file[good.len() - from_end] = byte;
        file
    };
    for (file, cause) in [
        (good[..good.len() - 1].to_vec(), "block 2 of the recording is cut short"),
        (changed(19, 200), "block 2 of the recording is cut short"),
        (changed(16, 200), "exceeds the limit of 4320000 frames"),
        (changed(10, 1), "is encrypted"),
        (changed(10, 2), "is damaged"),
        (good[..10].to_vec(), "has no frames"),
        ([&good[..10], &good[good.len() - 24..]].concat(), "does not hold the snapshot"),
    ] {
        let message = Folder::with("a.rzx", file).headless(&["a.rzx"], "").message(2);
        assert!(message.contains("a.rzx: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn what_is_recorded_plays_back_to_the_same_machine_and_changes_nothing() {
    for (arguments, steps) in SESSIONS {
        let folder = Folder::new();
        let recorded = folder.headless(arguments, &format!("{steps}; {LOOK}")).quiet();
        assert!(
            folder.headless(&["a.rzx"], &format!("wait-for-end; {LOOK}")).quiet() == recorded,
            "{steps}"
        );
        let unrecorded = steps.replace("record a.rzx", "wait 0");
        assert!(
            folder.headless(arguments, &format!("{unrecorded}; {LOOK}")).quiet() == recorded,
            "{steps}"
        );
    }
}

#[test]
fn playing_can_be_rewound_taken_over_and_recorded_again() {
    let folder = Folder::new();
    let end = folder.headless(SESSIONS[0].0, &format!("{}; {LOOK}", SESSIONS[0].1)).quiet();
    assert!(
        folder.headless(&["a.rzx"], &format!("wait 7s; rewind 4s; wait-for-end; {LOOK}")).quiet()
            == end
    );
    let steps =
        "record b.rzx; wait 3s; press caps+space; wait-for BREAK; type CLS: PRINT 6*7; wait 9";
    folder.headless(&["a.rzx"], steps).quiet();
    assert_eq!(rows(&folder.headless(&["b.rzx"], "wait-for-end; text").quiet())[0], "42");
}

#[test]
#[ignore = "needs SkoolKit"]
fn skoolkit_plays_what_is_recorded_and_we_play_what_it_writes() {
    for (arguments, steps) in SESSIONS {
        let folder = Folder::new();
        folder.headless(arguments, steps).quiet();
        let rzxplay = |arguments: &[&str]| {
            let mut command = Command::new("rzxplay.py");
            command.args(["--no-screen", "--quiet"]).args(arguments).current_dir(folder.path(""));
            Outcome::from(command.output().unwrap()).quiet()
        };
        rzxplay(&["a.rzx"]);
        // Only this way does it have MEMPTR, which shows in flags that get pushed.
        rzxplay(&["--cmio", "a.rzx", "theirs.szx"]);
        rzxplay(&["--cmio", "--stop", "60", "a.rzx", "rest.rzx"]);
        // It ends by accepting the last interrupt, which pushes a word.
        let registers = folder.headless(&["theirs.szx"], "regs").quiet();
        let stack = usize::from_str_radix(&registers[11..15], 16).unwrap() - 0x4000;
        let look = |file, steps| {
            let text = folder.headless(&[file], &format!("{steps}; peek 16384 49152")).quiet();
            let mut bytes: Vec<String> = text.split(' ').map(str::to_owned).collect();
            bytes.drain(stack..stack + 2);
            bytes
        };
        let theirs = look("theirs.szx", "wait 0");
        assert!(look("a.rzx", "wait-for-end") == theirs, "{steps}");
        assert!(look("rest.rzx", "wait-for-end") == theirs, "{steps}");
    }
}
