//! Fuse's utilities and SkoolKit read what we write, and we read what they write.

use crate::support::{Folder, TETRIS, tool};

#[test]
#[ignore = "needs fuse-emulator-utils and SkoolKit; see docs/testing.md"]
fn they_load_our_tapes() {
    let folder = Folder::with("a.tap", TETRIS);
    for extension in ["tzx", "pzx", "csw", "wav"] {
        folder.run(&["convert", "a.tap", &format!("a.{extension}")]).quiet();
    }
    folder.run(&["convert", "a.wav", "sampled.tzx"]).quiet();
    assert!(tool(&folder, "tzxlist a.tzx").contains("Program: \"tetris    \""));
    assert!(tool(&folder, "tzxlist sampled.tzx").contains("Raw Data"));
    assert!(tool(&folder, "tapinfo.py a.pzx").contains("tetris"));
    tool(&folder, "tapeconv a.tzx back.tap");
    assert!(folder.get("back.tap") == TETRIS);

    tool(&folder, "tapeconv a.csw csw.tzx");
    tool(&folder, "tapeconv a.wav wav.tzx");
    for name in ["a.tzx", "a.pzx", "sampled.tzx", "csw.tzx", "wav.tzx"] {
        tool(&folder, &format!("tap2sna.py --start 0x1303 {name} loaded.z80"));
        folder.headless(&["loaded.z80"], "type RUN 30; wait-for Score: 17").quiet();
    }
}

#[test]
#[ignore = "needs fuse-emulator-utils and SkoolKit; see docs/testing.md"]
fn we_load_their_tapes() {
    let folder = Folder::with("a.tap", TETRIS);
    for line in ["tapeconv a.tap a.tzx", "tapeconv a.tap a.csw", "tape2wav a.tap a.wav"] {
        tool(&folder, line);
        let name = line.rsplit(' ').next().unwrap();
        folder
            .headless(&[name], "wait-for-end; expect 0 OK; type RUN 30; wait-for Score: 17")
            .quiet();
    }
    // LD BC,12345; CALL STACK-BC; CALL PRINT-FP, by way of the screen's stream; JR to itself
    folder.put(
        "a.bin",
        [
            0x3E, 2, 0xCD, 0x01, 0x16, 0x01, 0x39, 0x30, 0xCD, 0x2B, 0x2D, 0xCD, 0xE3, 0x2D, 0x18,
            0xFE,
        ],
    );
    for name in ["b.tap", "b.pzx"] {
        tool(&folder, &format!("bin2tap.py --org 40000 a.bin {name}"));
        folder.headless(&[name, "-m", "48"], "wait-for 12345").quiet();
    }
    // Its loader is a turbo one of its own, which writes to the paging port on any machine.
    folder.headless(&["tetris.tap"], "type RUN 30; save a.z80").quiet();
    tool(&folder, "snap2tzx -o turbo.tzx a.z80");
    assert!(
        folder.headless(&["turbo.tzx"], "wait-for Score: 17").message(0).contains("chose a 48K")
    );
}

#[test]
#[ignore = "needs fuse-emulator-utils and SkoolKit; see docs/testing.md"]
fn snapshots_pass_both_ways_with_every_register_and_byte() {
    let folder = Folder::new();
    let saves = "save a.szx; save a.z80; save a.sna";
    let state = "regs; peek 16384 48000";
    let original = folder
        .headless(&["tetris.tap"], &format!("type RUN 30; wait 321; {saves}; {state}"))
        .quiet();
    let pc = u16::from_str_radix(&original[3..7], 16).unwrap();
    for ours in ["a.szx", "a.z80", "a.sna"] {
        let report = tool(&folder, &format!("snapinfo.py {ours}"));
        assert!(report.contains(&format!("PC  {pc:5} {pc:04X}")), "{report}");
        for theirs in ["b.szx", "b.z80", "b.sna"] {
            tool(&folder, &format!("snapconv {ours} {theirs}"));
            assert!(folder.headless(&[theirs], state).quiet() == original, "{ours} to {theirs}");
        }
    }
    for (ours, theirs) in [("a.szx", "c.szx"), ("a.z80", "c.z80")] {
        tool(&folder, &format!("snapmod.py --poke 65000,0 {ours} {theirs}"));
        assert!(folder.headless(&[theirs], state).quiet() == original, "{theirs}");
    }

    // Three seconds on, by SkoolKit's count and by ours.
    tool(&folder, "trace.py --cmio --max-tstates 10483200 a.szx later.szx");
    let frames_and_seed = "peek 23670 5";
    assert_eq!(
        folder.headless(&["later.szx"], frames_and_seed).quiet(),
        folder.headless(&["a.szx"], &format!("wait 150; {frames_and_seed}")).quiet()
    );
}

#[test]
#[ignore = "needs fuse-emulator-utils and SkoolKit; see docs/testing.md"]
fn a_128k_snapshot_passes_both_ways() {
    let folder = Folder::with(
        "a.bin",
        (0..8 * 0x4000u32).map(|place| (place / 0x4000 + place % 3) as u8).collect::<Vec<u8>>(),
    );
    tool(&folder, "bin2sna.py --page 3 --start 32768 --state ay[7]=56 a.bin a.z80");
    let report = |name: &str| tool(&folder, &format!("snapdump {name}"));
    let kept = |report: String| -> Vec<String> {
        let wanted = |line: &&str| {
            ["ram_page", "128 mem", "AY reg", "PC", "machine"]
                .iter()
                .any(|start| line.starts_with(start))
        };
        report.lines().filter(wanted).map(str::to_owned).collect()
    };
    let original = kept(report("a.z80"));
    assert_eq!(original.len(), 12, "{original:?}");
    tool(&folder, "snapconv a.z80 theirs.szx");
    folder.run(&["convert", "a.z80", "b.szx"]).quiet();
    assert!(folder.run(&["convert", "theirs.szx", "b.z80"]).message(0).contains("joysticks"));
    for to in ["b.szx", "b.z80"] {
        assert_eq!(kept(report(to)), original, "{to}");
    }
}

#[test]
#[ignore = "needs zmakebas and fuse-emulator-utils; see docs/testing.md"]
fn listings_pass_to_and_from_zmakebas_and_listbasic() {
    let labelled = "@top:\nprint \"\\a\\U\\*\\\\`\\@\\{42}\\ .\\':\\::\";bin 101\ngosub @end: goto @top\n@end: return\n";
    let tetris = include_str!("../../../tapes/tetris.bas");
    for (listing, options) in [(labelled, "-l "), (tetris, "")] {
        let folder = Folder::with("a.bas", listing);
        tool(&folder, &format!("zmakebas {options}-n a -o theirs.tap a.bas"));
        folder.run(&["convert", "a.bas", "ours.tap"]).quiet();
        assert!(folder.get("ours.tap") == folder.get("theirs.tap"));

        folder.put("listed.bas", folder.run(&["list", "ours.tap"]).quiet());
        tool(&folder, "zmakebas -n a -o again.tap listed.bas");
        folder.put("a.bas", tool(&folder, "listbasic ours.tap"));
        folder.run(&["convert", "a.bas", "back.tap"]).quiet();
        assert!(
            folder.get("again.tap") == folder.get("ours.tap")
                && folder.get("back.tap") == folder.get("ours.tap")
        );
    }
}

#[test]
#[ignore = "needs GLib's gio, shared-mime-info and desktop-file-utils"]
fn after_install_desktop_a_double_click_opens_games_but_not_assembly_sources() {
    let folder = Folder::new();
    folder.run(&["install-desktop"]).quiet();
    folder.headless(&["tetris.tap"], "save game.z80").quiet();
    folder.put("GAME.TAP", TETRIS);
    folder.put("source.z80", "        org 32768\nstart:  ld a,2\n        ret\n");
    let gio = |arguments: &[&str]| {
        let mut gio = std::process::Command::new("/usr/bin/gio");
        gio.args(arguments).current_dir(folder.path("")).env_clear().env("PATH", "/usr/bin");
        gio.env("XDG_DATA_HOME", folder.path("data")).env("HOME", folder.path(""));
        String::from_utf8(gio.output().unwrap().stdout).unwrap()
    };
    for (file, is_ours) in [("GAME.TAP", true), ("game.z80", true), ("source.z80", false)] {
        let info = gio(&["info", "--attributes=standard::content-type", file]);
        let applications = gio(&["mime", info.split_whitespace().last().unwrap()]);
        assert_eq!(applications.contains("spectris.desktop"), is_ours, "{info}{applications}");
    }
}
