//! `info` and `convert`.

use crate::support::{Folder, TETRIS, block, saved};

#[test]
fn info_lists_the_blocks_in_the_roms_own_words() {
    let tape =
        [TETRIS, &saved(3, [16384, 0], &[0; 6912]), &saved(2, [0xC200, 0], &[1]), &[3, 0, 9, 9, 9]]
            .concat();
    let expected = "\
a.tap: a TAP tape of 7 blocks, which plays for 1:09
  1   0:00  Program: \"tetris\", 1710 bytes
  2   0:06  Data: 1710 bytes, flag 255
  3   0:18  Bytes: \"test\" SCREEN$, 6912 bytes
  4   0:24  Data: 6912 bytes, flag 255
  5   0:54  Character array: \"test\" DATA b$(), 1 byte
  6   1:00  Data: 1 byte, flag 255
  7   1:03  Data: 1 byte, flag 9, bad parity
";
    assert_eq!(Folder::with("a.tap", tape).run(&["info", "a.tap"]).quiet(), expected);
}

#[test]
fn info_hears_the_files_in_a_recording() {
    let folder = Folder::new();
    folder.run(&["convert", "tetris.tap", "a.wav"]).quiet();
    assert!(folder.run(&["info", "a.wav"]).quiet().contains("Program: \"tetris\""));
}

#[test]
fn text_in_a_tape_cannot_steer_the_terminal() {
    let header = block(0, b"\x03\x1B[2J\x07\xF5\x60\x9B  \x01\0\0\x80\0\x80");
    let tape = [b"ZXTape!\x1A\x01\x14\x30\x06\x1B[2J\x9D\n\x10\0\0", &header[..]].concat();
    let text = Folder::with("a.tzx", tape).run(&["info", "a.tzx"]).quiet();
    assert!(text.contains("\\{27}[2J\\{7}PRINT £"), "{text}");
    assert!(text.lines().count() == 3 && !text.lines().any(|line| line.contains(char::is_control)));
}

#[test]
fn a_conversion_that_cannot_be_made_says_why_and_writes_nothing() {
    let folder = Folder::with("a.tap", TETRIS);
    folder.put("old.z80", "kept");
    for (output, cause) in [
        ("old.z80", "a tape can become"),
        ("a.mp3", "the extension of a format"),
        ("./a.tap", "the file to be converted"),
        ("gone/a.tzx", "no such file"),
    ] {
        let message = folder.run(&["convert", "a.tap", output]).message(2);
        assert!(message.contains(output) && message.contains(cause), "{message}");
    }
    assert!(
        folder
            .run(&["convert", "old.z80", "a.szx"])
            .message(2)
            .contains("old.z80: the snapshot is cut short")
    );
    assert_eq!(
        (folder.names(), folder.get("old.z80")),
        (vec!["a.tap".into(), "old.z80".into()], b"kept".into())
    );
}

#[test]
fn completions_and_the_manual_page_know_the_options() {
    for kind in ["bash", "zsh", "fish", "man"] {
        let text = Folder::new().run(&["generate", kind]).quiet().replace("\\-", "-");
        assert!(text.contains("no-key-assist") && text.contains("convert"), "{kind}");
    }
    let [entry, types] =
        ["desktop", "mime"].map(|kind| Folder::new().run(&["generate", kind]).quiet());
    assert!(entry.contains("application/x-spectrum-tzx;") && types.contains("\"*.tzx\""));
}
