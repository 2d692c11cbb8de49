//! ULAplus, the mouse, TurboSound, cartridges and AY music.

use crate::support::{Folder, png_pixels, rows};

/// Turns the palette on, with the papers of the first group in an orange that no ULA has.
const ORANGE: &str = "type OUT 48955,64: OUT 65339,1: FOR i=8 TO 15: OUT 48955,i: OUT 65339,BIN 10011100: NEXT i; wait 1s";
const ORANGE_PIXEL: [u8; 3] = [0xFF, 0x92, 0];

/// One track of two seconds, which sets the AY's first channel to a period of 252: 440 Hz.
fn music() -> Vec<u8> {
    let set = |[register, value]: [u8; 2]| {
        [0x01, 0xFD, 0xFF, 0x3E, register, 0xED, 0x79, 0x06, 0xBF, 0x3E, value, 0xED, 0x79]
    };
    let code = [[[0, 252], [7, 0x3E], [8, 15]].map(set).as_flattened(), &[0xC9]].concat();
    let header = [0, 0, 0, 40, 0, 43, 0, 0, 0, 2, 0, 38, 0, 2];
    let track = [0, 1, 2, 3, 0, 100, 0, 0, 0, 0, 0, 4, 0, 8, 0xF0, 0, 0, 0, 0, 0];
    let blocks = [0x80, 0, 0, code.len() as u8, 0, 20, 0, 0];
    [&b"ZXAYEMUL\0\x03"[..], &header, &track, &blocks, b"A. Co\0Concert A\0", &code].concat()
}

fn samples(wav: &[u8]) -> Vec<f32> {
    hound::WavReader::new(wav)
        .unwrap()
        .into_samples::<i16>()
        .map(|it| f32::from(it.unwrap()) / 32768.0)
        .collect()
}

fn waves(samples: &[f32]) -> usize {
    crate::support::rising_edges(samples).len()
}

#[test]
fn a_palette_reaches_every_kind_of_picture_and_a_snapshot() {
    let folder = Folder::new();
    let steps = format!("{ORANGE}; save a.png; save a.scr; save a.szx; record a.gif; wait 2");
    folder.headless(&["--ulaplus"], &steps).quiet();
    assert_eq!(folder.get("a.scr").len(), 6976);
    folder.headless(&["a.szx"], "save b.png").quiet();
    folder.headless(&["a.scr"], "save c.png").quiet();
    folder.run(&["convert", "a.scr", "d.png"]).quiet();
    for name in ["a.png", "b.png", "c.png", "d.png"] {
        assert_eq!(png_pixels(&folder.get(name))[320 * 100 + 100], ORANGE_PIXEL, "{name}");
    }
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let gif = folder.get("a.gif");
    assert_eq!(
        options.read_info(&gif[..]).unwrap().read_next_frame().unwrap().unwrap().buffer[..3],
        ORANGE_PIXEL
    );
    assert!(folder.run(&["convert", "a.szx", "a.z80"]).message(0).contains("ULAplus"));
}

#[test]
fn what_a_program_asks_for_is_plugged_in_unless_the_machine_is_named() {
    let (folder, steps) = (Folder::new(), format!("{ORANGE}; save a.png"));
    assert!(folder.headless(&[], &steps).message(0).contains("plugged in ULAplus"));
    assert_eq!(png_pixels(&folder.get("a.png"))[0], ORANGE_PIXEL);
    folder.headless(&["-m", "48"], &steps).quiet();
    assert_eq!(png_pixels(&folder.get("a.png"))[0], [0xD7; 3]);
}

#[test]
fn a_script_works_the_mouse_and_a_snapshot_keeps_it() {
    let folder = Folder::new();
    folder.headless(&["--kempston-mouse"], "mouse 7 -9; hold mouse-left; save a.szx").quiet();
    let printed = folder
        .headless(&["a.szx", "--transcript"], "type PRINT IN 64479'IN 65503'IN 64223")
        .quiet();
    assert_eq!(rows(&printed), ["7", "9", "253"]);
    assert!(folder.headless(&[], "mouse 1 1").message(2).contains("--kempston-mouse"));
}

#[test]
fn the_second_chip_is_heard_and_a_snapshot_keeps_it() {
    let folder = Folder::new();
    let tone = "type OUT 65533,254: OUT 65533,0: OUT 49149,252: OUT 65533,7: OUT 49149,62: OUT 65533,8: OUT 49149,15: OUT 65533,255: PAUSE 0";
    folder.headless(&["--usr0", "--turbosound"], &format!("{tone}; wait 1s; save a.szx")).quiet();
    folder.headless(&["a.szx"], "record a.wav; wait 1s").quiet();
    assert!(waves(&samples(&folder.get("a.wav"))).abs_diff(440) < 5);
}

#[test]
fn a_cartridge_runs_stays_in_through_a_reset_and_is_kept_by_a_snapshot() {
    // LD HL,0x8000; INC (HL); JR to itself
    let mut cartridge = vec![0x21, 0x00, 0x80, 0x34, 0x18, 0xFE];
    cartridge.resize(16_384, 0);
    let folder = Folder::with("game.rom", cartridge);
    assert_eq!(
        folder.headless(&["game.rom"], "wait 1; reset; wait 1; peek 0x8000; save a.szx").quiet(),
        "2\n"
    );
    assert_eq!(folder.headless(&["a.szx"], "peek 0").quiet(), "33\n");
    assert_eq!(folder.headless(&["game.rom"], "open tetris.tap; peek 0").stdout, "33\n");
}

#[test]
fn music_shows_its_titles_and_becomes_a_wav_of_its_own_length() {
    let folder = Folder::with("a.ay", music());
    assert_eq!(
        rows(&folder.headless(&["a.ay"], "track 1; wait-for-end; text").quiet()),
        [" Concert A", " A. Co", " Track 1 of 1"]
    );
    assert!(folder.run(&["info", "a.ay"]).quiet().contains("0:02  Concert A"));
    folder.run(&["convert", "a.ay", "a.wav"]).quiet();
    let samples = samples(&folder.get("a.wav"));
    assert!(
        samples.len().abs_diff(96_000) < 1000 && waves(&samples[24_000..72_000]).abs_diff(440) < 3
    );
    assert!(
        folder
            .run(&["convert", "a.ay", "b.wav", "--track", "2"])
            .message(2)
            .contains("last track is number 1")
    );
}
