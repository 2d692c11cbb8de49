use super::*;
use crate::testing::Spectrum;

fn warnings(text: &str) -> Vec<String> {
    check(&[listing::read(text).unwrap().0], text)
        .into_iter()
        .map(|(warning, _)| warning.to_string())
        .collect()
}

#[test]
fn each_warning_is_of_something_that_stops_the_rom() {
    for (line, warning, report) in [
        ("LET score=scroe+1", "scroe is never given a value", "Variable not found"),
        ("LET a$(2)=\"x\"", "a$ is never given a value", "Variable not found"),
        ("LET m=1: LET m(1)=2", "no DIM for the array m", "Variable not found"),
        ("INPUT (p);q", "p is never given a value", "Variable not found"),
        ("LET i=1: NEXT i", "NEXT i has no FOR", "NEXT without FOR"),
        ("PRINT FN f(1)", "no DEF FN for f", "FN without DEF"),
        ("DEF FN f(x)=x+y: PRINT FN f(1)", "y is never", "Variable not found"),
        ("BORDER 8", "BORDER takes 0 to 7", "Invalid colour"),
        ("PRINT \"a\";INK 10;1", "INK takes 0 to 9", "Invalid colour"),
        ("BRIGHT 2", "0, 1 or 8", "Invalid colour"),
        ("POKE 40000,256", "not 256", "Integer out of range"),
        ("PLOT INK 2;10,176", "PLOT takes 0 to 175", "Integer out of range"),
        ("PRINT AT 3,32;1", "AT takes 0 to 31", "Integer out of range"),
        ("BEEP 11,0", "BEEP takes 0 to 10.5", "Integer out of range"),
        ("BEEP 1,-61", "not -61", "Integer out of range"),
        ("PRINT CHR$ 256", "CHR$", "Integer out of range"),
        ("DIM a(2,0)", "at least 1", "Subscript wrong"),
    ] {
        let found = warnings(&format!("\n10 {line}"));
        assert!(
            matches!(&found[..], [one] if one.starts_with("2:") && one.contains(warning)),
            "{line}: {found:?}"
        );
        let mut spectrum = Spectrum::new();
        spectrum.run(&format!("type 10 {line}; type RUN; wait-for {report}"));
    }
    assert!(warnings("10 GO SUB 25\n30 RETURN")[0].contains("no line 25, so this goes to line 30"));
}

#[test]
fn correct_programs_get_none() {
    for text in [
        include_str!("../../../tapes/tetris.bas"),
        "10 GO SUB 50: GO TO 100+10*hi score: GO TO 0: GO TO 9999\n50 LET HiScore=1e3+BIN 101: RETURN",
        "10 READ a,b$: INPUT \"x\";c'LINE d$;(a): PRINT a+c;b$(1 TO 2);d$: REM z",
        "10 DEF FN f$(x,y$)=y$(x): DIM e$(2,3): PRINT FN f$(1,e$(1))",
        "10 LOAD \"a\" DATA t(): PRINT t(1): FOR i=1 TO 2: NEXT i",
        "10 LOAD \"\" CODE: RANDOMIZE USR 32768: PRINT USR entry;#4;AT 0,63",
        "10 MERGE \"more\": GO SUB 500: PRINT total",
        "10 POKE 40000,-1: PLOT 255,175: DRAW -255,-175,9: PRINT #1;AT 0,31;INK 9,300;BRIGHT 8: BORDER 8-1",
    ] {
        assert_eq!(warnings(text), [""; 0], "{text}");
    }
}
