//! The ZX Printer, and the paper that 128 BASIC and +3 BASIC print on.

use crate::support::{Folder, ROM, rows};

/// Where the ROM keeps the shape of a space, which the other characters follow.
const FONT: usize = 0x3D00;

/// The printout in a PNG, as rows of 32 bytes.
fn dots(png: &[u8], height: usize) -> Vec<u8> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(png));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut pixels).unwrap();
    assert_eq!((info.width, info.height as usize), (256, height));
    let byte = |eight: &[u8]| eight.iter().fold(0, |byte, &it| byte << 1 | u8::from(it < 128));
    pixels.chunks(8).map(byte).collect()
}

/// One line of text in the ROM's font, as rows of 32 bytes.
fn in_the_roms_font(text: &str) -> Vec<u8> {
    let row = |line: usize| {
        Vec::from_iter(
            format!("{text:32}").bytes().map(|code| ROM[FONT + 8 * usize::from(code - 32) + line]),
        )
    };
    (0..8).flat_map(row).collect()
}

#[test]
fn lprint_puts_the_roms_font_on_the_paper_of_every_machine() {
    let steps = "type LPRINT \"Hello, 1982\": PRINT \"done\"; wait-for 0 OK; save-printout a.png; save-printout a.txt";
    let machines = [
        &[][..],
        &["--no-traps"],
        &["-m", "48", "--zxprinter"],
        &["-m", "2048", "--zxprinter"],
        &["-m", "48", "--transcript"],
        &["-m", "128"],
        &["-m", "plus3"],
    ];
    for machine in machines {
        let folder = Folder::new();
        let outcome = folder.headless(machine, steps);
        assert_eq!(outcome.status, Some(0), "{machine:?}: {outcome:?}");
        assert_eq!(dots(&folder.get("a.png"), 8), in_the_roms_font("Hello, 1982"), "{machine:?}");
        assert_eq!(folder.get("a.txt"), b"Hello, 1982\n", "{machine:?}");
    }
}

#[test]
fn copy_prints_the_top_22_rows_of_the_screen_dot_for_dot() {
    let steps = "type CIRCLE 128,88,80: PRINT \"round\": COPY; wait-for 0 OK; save a.scr; save-printout a.png";
    for machine in [&["-m", "48", "--zxprinter"][..], &["-m", "128"], &["-m", "plus3"]] {
        let folder = Folder::new();
        let outcome = folder.headless(machine, steps);
        assert_eq!(outcome.status, Some(0), "{machine:?}: {outcome:?}");
        let screen = folder.get("a.scr");
        let line =
            |y: usize| screen[(y & 0xC0) << 5 | (y & 7) << 8 | (y & 0x38) << 2..][..32].to_vec();
        assert!(
            dots(&folder.get("a.png"), 176) == Vec::from_iter((0..176).flat_map(line)),
            "{machine:?}"
        );
    }
}

#[test]
fn a_program_with_its_own_routine_prints_too() {
    #[rustfmt::skip]
    let stripes = [
        0xF3, 0xAF, 0xD3, 0xFB,             // DI; start the motor
        0xDB, 0xFB, 0x87, 0x30, 0xFB,       // wait for the start of a row
        0x06, 0x00,                         // 256 dots
        0xDB, 0xFB, 0x1F, 0x30, 0xFB,       // wait for the encoder
        0x78, 0x0F, 0xE6, 0x80, 0xD3, 0xFB, // the stylus is on while B is odd
        0x10, 0xF3,
        0x3E, 0x04, 0xD3, 0xFB, 0xFB, 0xC9, // stop the motor; EI; RET
    ];
    let folder = Folder::with("code", stripes);
    let outcome = folder.headless(&[], "load-bytes 40000 code; call 40000; save-printout a.png");
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    assert_eq!(dots(&folder.get("a.png"), 1), [0x55; 32]);
}

#[test]
fn a_printer_that_came_on_demand_changes_no_port_that_is_read_later() {
    // Bit 6 is clear if there is a printer. After a PAUSE the beam is above the paper, so nothing floats.
    let probe = "type PAUSE 1: PRINT \"got \";IN 251>=192; wait-for got";
    let folder = Folder::new();
    let steps = format!("type LPRINT 1; wait-for 0 OK; {probe}; expect got 1; save-printout a.txt");
    assert_eq!(folder.headless(&["--no-traps"], &steps).status, Some(0));
    assert_eq!(folder.get("a.txt"), b"1\n");
    folder.headless(&["--zxprinter"], &format!("{probe}; expect got 0")).quiet();
}

#[test]
fn a_named_48k_has_no_printer_and_so_nothing_to_save() {
    let folder = Folder::new();
    let outcome =
        folder.headless(&["-m", "48"], "type LPRINT 1; wait-for 0 OK; save-printout a.png");
    assert!(outcome.message(2).contains("printed"));
    assert!(!folder.path("a.png").exists());
}

#[test]
fn a_transcript_has_the_text_and_takes_no_longer_than_with_no_printer() {
    let folder = Folder::with("a.bas", "10 FOR i=1 TO 50: LPRINT i: NEXT i");
    let steps = "type RUN; wait-for 0 OK; print frame";
    // The same goes for a printer that was not asked for, so that a script's waits are still long enough.
    let on_demand = folder.headless(&["a.bas"], steps).quiet();
    let without = folder.headless(&["a.bas", "-m", "48"], steps).quiet();
    let with = folder.headless(&["a.bas", "--transcript"], steps).quiet();
    assert_eq!((rows(&with).len(), rows(&with)[49], rows(&with)[50]), (51, "50", without.trim()));
    assert_eq!(on_demand, without);
}

#[test]
fn a_snapshot_in_the_middle_of_a_row_and_a_rewind_both_keep_the_paper_exact() {
    let folder = Folder::with("a.bas", "10 FOR i=1 TO 5: LPRINT \"line \";i: NEXT i");
    let end = "wait-for 0 OK; save-printout";
    let steps =
        format!("type RUN; wait 13; save mid.szx; {end} whole.txt; rewind 20; {end} again.txt");
    folder.headless(&["a.bas", "--zxprinter"], &steps).quiet();
    folder.headless(&["mid.szx"], &format!("{end} resumed.txt")).quiet();
    for name in ["whole.txt", "again.txt", "resumed.txt"] {
        assert_eq!(folder.get(name), b"line 1\nline 2\nline 3\nline 4\nline 5\n", "{name}");
    }
    assert!(folder.run(&["convert", "mid.szx", "a.z80"]).stderr.contains("rint"));
}
