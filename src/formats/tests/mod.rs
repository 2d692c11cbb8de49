//! Files made to each format's specification, round trips, and damage.

mod conformance;
mod damage;
mod disks;
mod foreign;
mod recordings;
mod snapshots;
mod stored_basic;
mod tapes;

use std::fs::File;
use std::io::Cursor;

use anyhow::Result;

pub use disks::music;

use super::*;
use crate::basic::Program;
use crate::hardware::machine::Snapshot;
use crate::hardware::tape::Tape;

const TETRIS: &[u8] = include_bytes!("../../../tapes/tetris.tap");

fn open(name: &str, bytes: &[u8]) -> Result<Parsed<Opened>> {
    read(name, Cursor::new(bytes), None)
}

fn refusal(name: &str, bytes: &[u8]) -> String {
    format!("{:#}", open(name, bytes).unwrap_err())
}

fn warnings(name: &str, bytes: &[u8]) -> String {
    texts(&open(name, bytes).unwrap().warnings).join("\n")
}

pub(super) fn texts(warnings: &[crate::basic::Warning]) -> Vec<String> {
    warnings.iter().map(ToString::to_string).collect()
}

/// A file from a +3's disk: a header for `data` of this kind, and padding to a whole sector.
fn from_disk(kind: u8, data: &[u8]) -> Vec<u8> {
    let length = (data.len() as u16).to_le_bytes();
    let whole = (128 + data.len() as u32).to_le_bytes();
    let mut file =
        [b"PLUS3DOS\x1A\x01\0", &whole[..], &[kind], &length, &[0, 0x80], &length].concat();
    file.resize(128, 0);
    file.extend(data);
    file.resize(file.len().next_multiple_of(512), 0xE5);
    file
}

fn tape_in(bytes: &[u8]) -> Parsed<Tape> {
    open("", bytes).unwrap().map(|opened| match opened.media {
        Media::Tape(tape) => tape,
        other => panic!("{other:?}"),
    })
}

fn snapshot_in(bytes: &[u8]) -> Snapshot {
    match open("", bytes).unwrap().value.media {
        Media::Snapshot(snapshot) => *snapshot,
        other => panic!("{other:?}"),
    }
}

fn written(media: &Media, format: Format) -> Result<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    write(media, format, &mut file)?;
    Ok(file.into_inner())
}

fn tape_as(tape: &Tape, format: Format) -> Vec<u8> {
    written(&Media::Tape(tape.clone()), format).unwrap()
}

fn snapshot_as(snapshot: &Snapshot, format: Format) -> Vec<u8> {
    written(&Media::Snapshot(snapshot.clone().into()), format).unwrap()
}

fn tzx(blocks: &[&[u8]]) -> Vec<u8> {
    [b"ZXTape!\x1A\x01\x14", &blocks.concat()[..]].concat()
}

#[test]
fn each_format_is_in_its_place_in_the_table() {
    assert!(format::FORMATS.iter().enumerate().all(|(place, row)| row.0 as usize == place));
}

#[test]
fn a_pok_file_is_read_however_it_was_saved() {
    let clean =
        "NInfinite lives\nM  8 35899   0  53\nZ  8 35900 201   0\nNLives £\nZ 0 49152 256 3\nY\n";
    let utf_16: Vec<u8> =
        format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let poke = |bank, address, value, original| Poke { bank, address, value, original };
    let expected = Media::Cheats(vec![
        Cheat {
            name: "Infinite lives".into(),
            pokes: vec![poke(None, 35899, Some(0), Some(53)), poke(None, 35900, Some(201), None)],
        },
        Cheat { name: "Lives £".into(), pokes: vec![poke(Some(0), 49152, None, Some(3))] },
    ]);
    for bytes in [
        clean.as_bytes(),
        &utf_16,
        clean.replace('\n', "\r\n").as_bytes(),
        format!("\u{FEFF}\n\n{}\x1A", clean.replace('\n', " \n\n").replace("Y", "")).as_bytes(),
        clean.replace('\n', "\r").replace("\rM", "\rm").replace("\rZ", "\rz").as_bytes(),
    ] {
        assert_eq!(open("cheats.txt", bytes).unwrap().value.media, expected);
    }
    assert_eq!(
        refusal("a.pok", b"Nx\n\nZ 8 70000 0 0\n"),
        "line 3: 70000 is not an address, so \"x\" is left out"
    );
    assert_eq!(refusal("a.pok", b"Nx\nY\n"), "it holds no pokes");
}

#[test]
fn a_screen_may_have_a_disk_header_or_no_colours() {
    let screen: Vec<u8> = (0..6912u32).map(|place| (place * 7 % 251) as u8).collect();
    let bytes_of =
        |name, bytes: &[u8]| written(&open(name, bytes).unwrap().value.media, Format::Scr).unwrap();
    assert_eq!(bytes_of("picture", &screen), screen);
    assert_eq!(bytes_of("picture", &[b"PLUS3DOS", &[0; 120][..], &screen].concat()), screen);
    assert_eq!(bytes_of("picture", &from_disk(3, &screen)), screen);
    assert_eq!(bytes_of("a.scr", &screen[..6144]), [&screen[..6144], &[0x38; 768]].concat());
    assert!(refusal("a.scr", &screen[..5000]).contains("6912 bytes, and this has 5000"));
}

#[test]
fn a_zips_files_are_named_in_natural_order() {
    let mut writer = ::zip::ZipWriter::new(Cursor::new(Vec::new()));
    let others = ["notes.txt", "game.z80", "__MACOSX/._Part 1.tap", "more/._Part 1.tap"];
    for name in ["Part 10.tzx", "part 2.TAP", "Part 1.tap"].into_iter().chain(others) {
        writer.start_file(name, ::zip::write::SimpleFileOptions::default()).unwrap();
    }
    let names = members_of_zip(writer.finish().unwrap()).unwrap();
    assert_eq!(names, ["game.z80", "notes.txt", "Part 1.tap", "part 2.TAP", "Part 10.tzx"]);
    assert!(members_of_zip(Cursor::new(TETRIS)).is_err());
}

#[test]
fn a_zip_is_called_damaged_when_it_is_cut_short_and_not_when_it_cannot_be_read() {
    let mut writer = ::zip::ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file("empty.tap", ::zip::write::SimpleFileOptions::default()).unwrap();
    let whole = writer.finish().unwrap().into_inner();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.zip");
    for length in 4..whole.len() {
        std::fs::write(&path, &whole[..length]).unwrap();
        let error = members_of_zip(File::open(&path).unwrap()).unwrap_err();
        assert!(error.to_string().contains("damaged or cut short"), "{length} bytes: {error}");
    }

    std::fs::write(&path, &whole).unwrap();
    let unreadable = File::options().write(true).open(&path).unwrap();
    let error = members_of_zip(unreadable).unwrap_err();
    assert!(error.is::<std::io::Error>(), "{error}");
}

#[test]
fn a_pok_file_keeps_its_good_cheats_whatever_else_it_holds() {
    let file =
        b"; from a magazine\nNGood\nZ 8 40000 1 0\n(try it)\nNBad\nM 8 40001 2 0\nZ 8 x 3 0\nY";
    let Parsed { value, warnings } = open("cheats", file).unwrap();
    let pokes = vec![Poke { bank: None, address: 40000, value: Some(1), original: None }];
    assert_eq!(value.media, Media::Cheats(vec![Cheat { name: "Good".into(), pokes }]));
    assert_eq!(
        warnings.iter().map(|warning| &warning.text[..6]).collect::<Vec<_>>(),
        ["line 1", "line 4", "line 7"]
    );
}

impl crate::basic::Program {
    /// The tape that SAVE would write for this program.
    pub fn as_tape(&self) -> crate::hardware::tape::Tape {
        super::release::tape(std::slice::from_ref(self)).unwrap()
    }
}
