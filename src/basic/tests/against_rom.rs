use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::basic::stored::numbered;
use crate::emulator::{Command, Emulator};
use crate::firmware::sysvars::{self, E_LINE, K_CUR, STKBOT, STKEND, WORKSP};
use crate::hardware::machine::{Model, RomId};
use crate::testing::{Spectrum, seeded};

thread_local!(static BOOTED: Spectrum = Spectrum::new());
thread_local!(static CHECKING_128: Emulator = about_to_check(Model::SPECTRUM_128K, LINE_SCAN_128));
thread_local!(static CHECKING_PLUS_3: Emulator = about_to_check(Model::PLUS_3, LINE_SCAN_PLUS_3));

/// Where the 128K's first ROM starts to check a line that its editor has tokenised.
const LINE_SCAN_128: (RomId, u16) = (RomId::Editor128, 0x17AF);
const LINE_SCAN_PLUS_3: (RomId, u16) = (RomId::Plus3Syntax, 0x0FBF);

/// Gives values to the long names, as any program that used them would.
const NAMES: &str = "\n9 LET total=0: LET a2=0: LET i=0: LET n=0: LET x=0";

/// Puts line 1 into the ROM's buffer, with these codes after its number.
fn fill_buffer(emulator: &mut Emulator, codes: &[u8]) {
    let start = emulator.machine().memory().word(E_LINE);
    let cursor = start + 1 + codes.len() as u16;
    emulator.apply(Command::Poke { address: start, bytes: [b"1", codes, b"\r\x80"].concat() });
    for (address, value) in
        [(K_CUR, cursor), (WORKSP, cursor + 2), (STKBOT, cursor + 2), (STKEND, cursor + 2)]
    {
        emulator.apply(Command::Poke { address, bytes: value.to_le_bytes().into() });
    }
}

/// What the editor stores when these codes are in its buffer and ENTER is pressed.
fn entered(codes: &[u8]) -> Option<Vec<u8>> {
    let mut spectrum = BOOTED.with(Spectrum::fork);
    fill_buffer(spectrum.emulator_mut(), codes);
    spectrum.emulator_mut().apply(Command::EnterLine(Vec::new()));
    spectrum.run("wait 2");
    while !spectrum.emulator().wants_line() {
        spectrum.run("wait 1");
    }
    stored_in(spectrum.emulator())
}

/// The 128K's editor keeps text, and tokenises it only when ENTER is pressed. To give the ROM
/// codes of our own, we stop it just after that.
fn about_to_check(model: Model, (rom, line_scan): (RomId, u16)) -> Emulator {
    let mut spectrum = Spectrum::new();
    spectrum.emulator_mut().apply(Command::ResetFor(model));
    spectrum.run("type CLS; wait 50");
    let mut emulator = spectrum.emulator().fork();
    emulator.apply(Command::EnterLine(b"1 CLS".to_vec()));
    while (emulator.machine().memory().rom_at(0), emulator.machine().cpu.pc())
        != (Some(rom), line_scan)
    {
        assert!(emulator.machine().frame() < 1000, "the line was never checked");
        emulator.run_until(emulator.machine().clock() + 1);
    }
    emulator
}

/// What the 128K's ROM stores for these codes.
fn entered_128(codes: &[u8]) -> Option<Vec<u8>> {
    checked(CHECKING_128.with(Emulator::fork), codes)
}

fn entered_plus_3(codes: &[u8]) -> Option<Vec<u8>> {
    checked(CHECKING_PLUS_3.with(Emulator::fork), codes)
}

fn checked(mut emulator: Emulator, codes: &[u8]) -> Option<Vec<u8>> {
    fill_buffer(&mut emulator, codes);
    emulator.run_frame();
    while !emulator.wants_line() {
        emulator.run_frame();
    }
    stored_in(&emulator)
}

fn stored_in(emulator: &Emulator) -> Option<Vec<u8>> {
    let lines = sysvars::program(emulator.machine().memory());
    (!lines.is_empty()).then(|| lines[4..lines.len() - 1].to_vec())
}

fn codes(words: &[String]) -> Vec<u8> {
    let mut codes = Vec::new();
    for (place, word) in words.iter().enumerate() {
        let is_apart = place > 0
            && !words[place - 1..=place].iter().any(|word| word == "PLAY" || word == "SPECTRUM")
            && grammar::crunched(&words[place - 1..=place]).len()
                > words[place - 1].len() + word.len();
        codes.extend(is_apart.then_some(b' '));
        let of_128 = keywords::STATEMENTS_128.into_iter().find(|(_, name)| name == word);
        let token = keywords::token(word).or(of_128.map(|(token, _)| token));
        codes.extend(token.map_or(word.clone().into_bytes(), |token| vec![token]));
    }
    codes
}

#[test]
fn numbers_have_the_bytes_that_the_rom_is_known_to_give_them() {
    for (text, hidden) in [
        ("0.1", [0x7D, 0x4C, 0xCC, 0xCC, 0xCC]),
        (".5", [0x7F, 0x7F, 0xFF, 0xFF, 0xFF]),
        ("25e3", [0, 0, 0xA8, 0x61, 0]),
        ("65536", [0x91, 0, 0, 0, 0]),
        ("BIN 1001", [0, 0, 9, 0, 0]),
        ("BIN", [0; 5]),
        ("CODE a$-32", [0, 0, 32, 0, 0]),
        ("e+1", [0, 0, 1, 0, 0]),
    ] {
        assert!(
            stored(&format!("PRINT {text}")).ends_with(&[&[0x0E], &hidden[..]].concat()),
            "{text}"
        );
    }
}

#[test]
fn odd_lines_get_the_roms_verdict_and_bytes() {
    let (most, too_many) = (format!("CLS{}", ":".repeat(126)), format!("CLS{}", ":".repeat(127)));
    for line in [
        "PRINT 1.7e38",
        "PRINT 1.8e38",
        "PRINT 3e-39",
        "PRINT 2e-39",
        "PRINT 1e-39",
        "PRINT 0e63",
        "PRINT 0e64",
        "PRINT 1e-64",
        "PRINT 0.000000000000000000000000000000000000000001",
        "PRINT BIN 1111111111111111",
        "PRINT BIN 11111111111111111",
        "PRINT 1e",
        "PRINT .",
        "PRINT 1.e1",
        "PRINT 1.2.3",
        "PRINT \"a",
        "PRINT \"a\"\"",
        "PRINT a$(1,)",
        "PRINT a()",
        "PRINT ab(1)",
        "PRINT ab$",
        "LET high score=high score+1",
        "DIM ab(1)",
        "DIM a$(1 TO 2)",
        "NEXT a$",
        "IF 1 THEN",
        "INPUT ;",
        "INPUT ()",
        "PRINT 1)",
        "PRINT - \"a\"",
        "PRINT + \"a\"",
        "PRINT \"a\" AND 1=2",
        "PRINT \"a\"=\"b\"=1",
        "PRINT NOT \"a\"=\"b\"",
        "PRINT LEN a$+b$",
        "PRINT \"a\"+\"b\"*2",
        "MERGE \"\" CODE",
        "LOAD \"\" LINE 1",
        "SAVE \"a\" CODE 1",
        "LOAD \"\" DATA a$",
        "DEF FN a(x)=\"x\"",
        "DEF FN a(x,)=1",
        "CAT 1",
        "PRINT CHR$ 65(1)",
        "PLOT INK 1",
        "LIST #3 1",
        &most,
        &too_many,
    ] {
        let words: Vec<String> = line
            .replace("DEF FN", "DEF_FN")
            .split(' ')
            .map(|word| word.replace('_', " "))
            .collect();
        let typed = codes(
            &words
                .iter()
                .flat_map(|word| match word.strip_prefix("CLS") {
                    Some(rest) => vec!["CLS".to_owned(), rest.to_owned()],
                    None => vec![word.clone()],
                })
                .collect::<Vec<_>>(),
        );
        let ours = listing::read(&format!("1 {line}")).ok().map(|_| stored(line));
        assert_eq!(ours, entered(&typed), "{line}");
    }
}

#[test]
fn the_largest_program_is_the_largest_that_the_rom_can_run() {
    for (size, runs) in [(program::LARGEST, true), (program::LARGEST + 1, false)] {
        let lines = numbered(1, &[&[keywords::REM][..], &vec![b'x'; size - 6], b"\r"].concat());
        let tape = Program { lines, ..Program::default() }.as_tape();
        let screen = Spectrum::loading(tape, Default::default()).run("type RUN 1; wait 20; text");
        assert_eq!(screen.contains("0 OK, 1:1"), runs);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_line_is_stored_as_when_typed_into_the_editor_however_it_is_spaced(words in grammar::line()) {
        let mut spectrum = BOOTED.with(Spectrum::fork);
        // The editor would keep a space beside a sign, and `type` drops those beside a keyword.
        let is_keyword = |word: &&String| keywords::token(word).is_some();
        let typed: String = words.iter().map(|word| if is_keyword(&word) { format!(" {word} ") } else { word.clone() }).collect();
        spectrum.emulator_mut().apply(Command::EnterLine(format!("1{typed}").into_bytes()));
        spectrum.run("wait 2");
        while !spectrum.emulator().wants_line() {
            spectrum.run("wait 1");
        }
        let expected = stored_in(spectrum.emulator());
        prop_assert!(expected.is_some(), "{typed}");

        let small: Vec<String> = words.iter().map(|word| if is_keyword(&word) { word.to_lowercase() } else { word.clone() }).collect();
        for text in [typed.clone(), words.join(" "), small.join(" "), grammar::crunched(&words)] {
            prop_assert_eq!(Some(stored(&format!("{text}{NAMES}"))), expected.clone(), "{}", text);
        }
    }

    #[test]
    fn any_number_is_rounded_as_the_rom_rounds_it(numbers in prop::collection::vec(grammar::NUMBER, 1..4)) {
        let numbers = numbers.join(",");
        let ours = listing::read(&format!("1 DATA {numbers}")).ok().map(|_| stored(&format!("DATA {numbers}")));
        prop_assert_eq!(ours, entered(&[&[keywords::DATA], numbers.as_bytes()].concat()));
    }

    #[test]
    fn a_line_of_128_basic_is_stored_as_the_128k_stores_it_and_asks_for_one(words in grammar::line_128()) {
        let expected = entered_128(&codes(&words));
        prop_assert!(expected.is_some() && entered(&codes(&words)).is_none(), "{}", words.join(" "));
        for text in [words.join(" "), grammar::crunched(&words)] {
            prop_assert_eq!(Some(stored(&format!("{text}{NAMES}"))), expected.clone(), "{}", text);
            prop_assert!(program(&format!("1 {text}{NAMES}")).uses_128_basic(), "{text}");
        }
    }

    #[test]
    fn a_line_of_48_basic_does_not_ask_for_a_128k(words in grammar::line()) {
        let text = format!("1 {}{NAMES}", words.join(" "));
        prop_assert!(!program(&text).uses_128_basic(), "{text}");
    }

    #[test]
    fn a_damaged_line_gets_the_roms_verdict(words in grammar::line(), other in grammar::line(), changes in changes()) {
        check_damaged(words, other, changes, entered)?;
    }

    #[test]
    fn a_damaged_line_of_128_basic_gets_the_128ks_verdict(words in grammar::line_128(), other in grammar::line_128(), changes in changes()) {
        check_damaged(words, other, changes, entered_128)?;
    }
}

/// A word to change and one of another line; how to change it; and a sign that may replace it.
type Change = ([Index; 2], i32, &'static str);

fn changes() -> impl Strategy<Value = Vec<Change>> {
    let signs = select(vec!["(", ")", ",", ";", "=", "TO", "1", "a$", "x", "#", "'", "!"]);
    prop::collection::vec((any::<[Index; 2]>(), 0..4, signs), 1..3)
}

fn check_damaged(
    mut words: Vec<String>,
    other: Vec<String>,
    changes: Vec<Change>,
    rom: fn(&[u8]) -> Option<Vec<u8>>,
) -> Result<(), TestCaseError> {
    for ([place, source], how, sign) in changes {
        let place = place.index(words.len());
        match how {
            0 if words.len() > 1 => _ = words.remove(place),
            1 => words.insert(place, source.get(&other).clone()),
            2 => words[place] = source.get(&other).clone(),
            _ => words[place] = sign.to_owned(),
        }
    }
    // A digit at the start would join the line's number, and words in a REM are not tokens.
    words.insert(0, ":".to_owned());
    words.truncate(
        words.iter().position(|word| word == "REM").map_or(usize::MAX, |place| place + 1),
    );
    prop_assume!(words.iter().all(|word| word.matches('"').count() % 2 == 0));
    let text = words.join(" ");
    let codes = codes(&words);
    prop_assume!(!codes.windows(2).any(|pair| pair == b"\"\"") || !text.contains("\" \""));
    // Damage can leave a statement that only another ROM takes, such as CAT with no `!`.
    let is_for_the_other_rom = stored::statements(&codes).any(|statement| {
        matches!(
            statement,
            [
                keywords::CAT
                    | keywords::ERASE
                    | keywords::FORMAT
                    | keywords::COPY
                    | keywords::MOVE,
                ..
            ]
        ) && rom(statement).is_none()
            && entered(statement)
                .or_else(|| entered_128(statement))
                .or_else(|| entered_plus_3(statement))
                .is_some()
    });
    match (listing::read(&format!("1 {text}{NAMES}")), rom(&codes)) {
        (Ok(_), Some(_)) | (Err(_), None) => {}
        // By a fault of its own, the ROM may take a bracket after a number for an operator.
        (Err(mistakes), Some(_)) if mistakes.0[0].excerpt[1].starts_with('(') => {}
        (Err(mistakes), Some(_)) => prop_assert!(false, "{text}: {mistakes}"),
        (Ok(_), None) if is_for_the_other_rom => {}
        // Where a name is wanted, the letters of a keyword make one, and the ROM accepts those.
        // PLAY and SPECTRUM are names anywhere but at the start of a statement.
        (Ok(_), None) => {
            let ours = stored(&format!("{text}{NAMES}"));
            let count =
                |bytes: &[u8]| bytes.iter().filter(|&&code| code >= keywords::SPECTRUM).count();
            let mut typed = ours.clone();
            while let Some(marker) = typed.iter().position(|&code| code == 0x0E) {
                typed.drain(marker..marker + 6);
            }
            let wants_name = words
                .iter()
                .any(|word| ["LET", "READ", "INPUT", "PLAY", "SPECTRUM"].contains(&word.as_str()));
            prop_assert!(wants_name && count(&typed) < count(&codes), "{text}");
            prop_assert_eq!(rom(&typed), Some(ours), "{}", text);
        }
    }
    Ok(())
}

#[test]
fn the_format_of_interface_1_does_not_ask_for_a_128k() {
    for line in
        ["1 FORMAT \"t\";9600", "1 \\{raw} FORMAT \"m\";1;\"a\"", "1 FORMAT \"a;b\"+CHR$ 59"]
    {
        assert!(!program(line).uses_128_basic(), "{line}");
    }
}

#[test]
fn the_disk_commands_get_the_plus_3s_verdict_and_ask_for_one() {
    let lines = "CAT \"a\"|CAT a$ EXP|CAT EXP|CAT # 3|CAT # 3 , \"a\" EXP|CAT # 3 EXP|CAT # 3 \"a\"|CAT 1|CAT \"a\" , \"b\"|\
                 COPY \"a\" TO a$ ( 1 TO 2 )|COPY a$ TO SCREEN$|COPY a$ TO LPRINT|COPY a$ TO SPECTRUM FORMAT|\
                 COPY a$ TO SPECTRUM|COPY EXP|COPY EXP INVERSE|COPY a$|COPY a$ TO 1|MOVE \"a\" TO \"+p\"|MOVE a$ TO|\
                 FORMAT LINE 9600|FORMAT LINE|FORMAT LPRINT \"r\"|FORMAT LPRINT \"r\" ; \"e\"|FORMAT LPRINT 1";
    for line in lines.split('|') {
        let words: Vec<String> = line.split(' ').map(str::to_owned).collect();
        let ours = listing::read(&format!("1 {line}")).ok().map(|(program, _)| program);
        assert_eq!(ours.as_ref().map(|_| stored(line)), entered_plus_3(&codes(&words)), "{line}");
        assert!(ours.is_none_or(|program| program.uses_plus_3_basic()), "{line}");
    }
}
