//! Programs that come as the Spectrum stores them, and not as text.

use super::*;

/// `10 PRINT "hi"`, and then `a`, which is 7.
const LINES: &[u8] = b"\x00\x0A\x06\x00\xF5\"hi\"\x0D";
const VARIABLES: &[u8] = b"a\0\0\x07\0\0";

fn program_in(name: &str, bytes: &[u8]) -> (Vec<u8>, Vec<u8>) {
    match open(name, bytes).unwrap().value.media {
        Media::Program(program) => (program.lines, program.variables),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_program_opens_bare_or_from_a_disk_under_any_name() {
    for name in ["a.bas", "a.tap", "a"] {
        assert_eq!(program_in(name, &from_disk(0, LINES)), (LINES.into(), vec![]));
        for variables in [&[][..], VARIABLES] {
            for padding in [&[][..], &[0x80], &[0; 90], &[0xE5; 90], &[0x1A; 90]] {
                let file = [LINES, variables, padding].concat();
                assert_eq!(program_in(name, &file), (LINES.into(), variables.into()));
                assert_eq!(warnings(name, &file), "");
            }
        }
    }
}

#[test]
fn a_cut_line_or_a_later_machines_statement_is_warned_of() {
    assert!(warnings("a.bas", &[LINES, &LINES[..7]].concat()).contains("the last 7 bytes"));
    // NextBASIC's ENDPROC.
    let next = [LINES, b"\x00\x14\x02\x00\x92\x0D"].concat();
    assert!(
        warnings("a.bas", &from_disk(0, &next)).starts_with("line 20 has a statement of another")
    );
}
