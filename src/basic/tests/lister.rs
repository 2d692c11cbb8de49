use proptest::prelude::*;

use super::*;
use crate::basic::lister::list;
use crate::basic::stored::numbered;
use crate::testing::seeded;

fn listed(lines: &[u8]) -> String {
    let original = Program { lines: lines.to_vec(), ..Program::default() };
    let text = list(&original);
    assert_eq!(program(&text), original, "{text}");
    text
}

#[test]
fn a_plain_program_is_listed_as_it_was_written() {
    for text in [
        include_str!("../../../tapes/tetris.bas"),
        "0 DEF FN a(x,y$)=SIN (x+.5): REM t\n13 PRINT 13;\"\\{194} 8\\a\\.:\\{16}\\{2}`\\*\\\\\": CLS: OPEN #4,\"p\"\n",
        "1 LET DIM=BIN 101: IF DIM<>PI THEN GO TO DIM\n2 REM  two\\{32}\n3 PRINT\\{32}1\\{17}\\{6}+2\n".replace("PRINT", "PRINT ").as_str(),
    ] {
        assert_eq!(listed(&program(text).lines), text);
    }
}

#[test]
fn an_odd_program_is_listed_readably_and_exactly() {
    let usr = b"\xF9\xC00\x0E\0\0\xD0\x5C\0\r";
    let cases: [(Vec<u8>, &str); 6] = [
        (numbered(1, usr), "1 RANDOMIZE USR 0\\{=23760}\n"),
        (numbered(1, b"\xF5.5\x0E\x80\0\0\0\0\r"), "1 PRINT .5\\{=0x8000000000}\n"),
        (numbered(1, b"\xEF*\"m\";1\x0E\0\0\x01\0\0\r"), "1 \\{raw} LOAD *\"m\";1\n"),
        (numbered(1, b"\xEA\xF3\r\x0E\xC9\r"), "1 REM \\{243}\\{13}\\{14}\\{201}\n"),
        (
            [numbered(10_000, b"\xFB\r"), numbered(0, b"\xE2\r"), vec![0x80]].concat(),
            "#verbatim\n10000 CLS\n0 STOP\n#bytes 80\n",
        ),
        (b"\0\x0A\xFF\0\xFB\r".to_vec(), "#verbatim\n# 10 CLS\n#bytes 00 0A FF 00 FB 0D\n"),
    ];
    for (lines, expected) in cases {
        assert_eq!(listed(&lines), expected);
    }
}

#[test]
fn what_a_run_leaves_in_def_fn_is_not_listed() {
    let mut ran = program("1 DEF FN a(x)=x");
    ran.lines[9..14].copy_from_slice(b"\r\"\x0E\xEA\0");
    assert_eq!(list(&ran), "1 DEF FN a(x)=x\n");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn good_lines_come_back_with_no_escapes(lines in prop::collection::vec(grammar::line(), 1..4)) {
        let text: String = (1..).zip(lines).map(|(number, words)| format!("{number} {}\n", words.join(" "))).collect();
        prop_assert!(!listed(&program(&text).lines).contains('\\'));
    }

    #[test]
    fn any_bytes_come_back(
        lines in prop::collection::vec((0u16..12_000, prop::collection::vec(prop_oneof![any::<u8>(), 0x20u8..0x7F, Just(0xEA)], 0..12)), 1..5),
        rest: Vec<u8>,
        name in prop::collection::vec(any::<u8>(), 0..10),
        (variables, autostart) in (any::<Vec<u8>>(), prop::option::of(0u16..0x4000)),
    ) {
        let lines = lines.iter().flat_map(|(number, body)| numbered(*number, &[body, &b"\r"[..]].concat()));
        let original = Program { name: Some(name), lines: lines.chain(rest).collect(), variables, autostart, parts: Vec::new() };
        prop_assert_eq!(program(&list(&original)), original);
    }

    #[test]
    fn a_damaged_program_comes_back(words in grammar::line(), place: prop::sample::Index, byte: u8) {
        let words: Vec<String> = words.into_iter().take_while(|word| word != "DEF FN").collect();
        prop_assume!(listing::read(&format!("1 {}", words.join(" "))).is_ok_and(|(program, _)| program.size() > 0));
        let mut lines = program(&format!("1 {}", words.join(" "))).lines;
        *place.get_mut(&mut lines) = byte;
        listed(&lines);
    }
}
