//! Other computers' files, made to their own specifications.

use std::io::Write;

use super::*;

fn padded(start: &[u8], length: usize) -> Vec<u8> {
    [start, &vec![0; length - start.len()]].concat()
}

fn tap(blocks: &[&[u8]]) -> Vec<u8> {
    blocks.iter().flat_map(|block| [&(block.len() as u16).to_le_bytes(), *block].concat()).collect()
}

fn in_tzx(blocks: &[&[u8]]) -> Vec<u8> {
    tzx(&[&blocks
        .iter()
        .flat_map(|block| [&[0x10, 0, 1][..], &tap(&[block])].concat())
        .collect::<Vec<u8>>()])
}

/// A ZX81 file with no program, and a display of one newline.
fn zx81_program() -> Vec<u8> {
    let mut file = padded(b"\0\0\0\x7D\x40\x7E\x40\x7E\x40\0\0\x7F\x40", 116);
    file.extend([0x76, 0x80]);
    file
}

#[test]
fn another_computers_file_is_named_whatever_it_is_called() {
    let ace_header = padded(b"\0game      \x02\x00", 26);
    let cases = [
        // Within a few zeros of the length of a 128K's SNA.
        (padded(b"MV - SNA", 131_328), "Amstrad CPC"),
        (tap(&[&padded(b"\x2CGAME", 29), b"\x16data"]), "Amstrad CPC tape"),
        (tap(&[&ace_header, &[1, 2, 3]]), "Jupiter Ace tape"),
        (zx81_program(), "ZX81"),
        (padded(&zx81_program(), 6912), "ZX81"),
        ([&padded(b"\xFF\x88\xFE\xFF\0\0\0\0\x28\x40\x29\x40", 40)[..], &[0x80]].concat(), "ZX80"),
        (padded(b"C64-TAPE-RAW", 49_179), "Commodore 64"),
        (padded(b"\x01\x08\x0B\x08\x0A\0\x9E2061", 900), "Commodore program"),
        (padded(b"\x1F\xA6\xDE\xBA\xCC\x13\x7D\x74", 500), "MSX"),
        (padded(b"\0\x01\xFF\x01\0\x01authorC\xD3\xD3\xD3", 60_000), "Z1013"),
        ([&padded(b"GAME", 20)[..], &[2, 0, 1, 2]].concat(), "Acorn Atom"),
        (padded(b"UDI!", 9000), "UDI disk image"),
        (padded(b"TD\0\x01\x15\0\x02\0\0\x02", 49_179), "TD0"),
        (padded(b"td\0\x01\x15\0\x02\0\0\x01", 9000), "TD0"),
        (padded(b"ProTracker 3.5 compilation of ", 6912), "PT3"),
        (padded(b"Vortex Tracker II 1.0 module: ", 3000), "PT3"),
        (padded(b"\x01game", 819_200), "disk image of a +D"),
        (padded(b"\x01\xFE", 137_923), "Microdrive"),
        (padded(b"\x0C\0\0\0\x30\0\0\0\xFF\xFF\xFF\xFF", 90), "Warajevo"),
        (b"; a greeting\n org 32768\n ret\n".to_vec(), "plain text"),
        (b" ld a,1\n".repeat(864), "plain text"),
        (b"\xFF\xFEh\0i\0\n\0".to_vec(), "plain text"),
    ];
    for (file, kind) in cases {
        for name in ["a", "a.tap", "a.z80", "a.sna", "a.scr"] {
            let message = refusal(name, &file);
            assert!(message.contains(kind), "{name}, {kind}: {message}");
        }
    }
}

#[test]
fn an_extension_names_a_file_only_if_its_content_does_not() {
    assert!(refusal("a.p", &padded(b"\x01", 6912)).contains("ZX81"));
    assert!(refusal("a.opd", &[7; 5000]).contains("Opus Discovery disk image"));
    assert!(refusal("a.pt3", &[7; 5000]).contains("PT3"));
    assert_eq!(open("a.p", TETRIS).unwrap().value.format, Format::Tap);
    assert!(refusal("a.bas", b"10 REMark boot\n20 MODE 4\n").contains("Sinclair QL"));
    assert_eq!(open("a.bas", b"10 REMark boot\n").unwrap().value.format, Format::Bas);
}

#[test]
fn another_computers_tape_in_a_tzx_opens_with_a_warning() {
    let ace_header = padded(b"\0\0game      \x02\x00", 27);
    let cases = [
        (in_tzx(&[&padded(b"\x2CGAME", 263), b"\x16data"]), "Amstrad CPC"),
        (in_tzx(&[&ace_header, &[0xFF, 1, 2, 3]]), "Jupiter Ace"),
        (tzx(&[&[0x33, 1, 0, 0x0D, 0], &[0x12, 100, 0, 2, 0]]), "ZX81"),
    ];
    for (file, kind) in cases {
        assert!(warnings("a.tzx", &file).contains(kind), "{kind}");
        // Some tapes have a Spectrum's version as well.
        let both = [file, tape_as(&crate::testing::tetris_tape(), Format::Tzx)].concat();
        assert_eq!(warnings("a.tzx", &both), "");
    }
    assert!(refusal("a.tsx", &tzx(&[&[0x4B, 1, 0, 0, 0, 9]])).contains("MSX"));
}

#[test]
fn a_zip_is_refused_for_its_disk_image_and_not_for_its_notes() {
    let mut writer = ::zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [
        ("a.txt", b"Load it.".to_vec()),
        ("b.png", b"\x89PNG\0".into()),
        ("c.mgt", padded(b"\x01game", 819_200)),
    ] {
        writer.start_file(name, ::zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(&bytes).unwrap();
    }
    let message = refusal("a.zip", &writer.finish().unwrap().into_inner());
    assert!(message.starts_with("c.mgt: this is a disk image of a +D"), "{message}");
}
