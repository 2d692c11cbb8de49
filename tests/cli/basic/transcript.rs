use crate::support::spectris;

fn transcript(steps: &str) -> String {
    spectris(&["--transcript"], &format!("{steps}; wait 1s"))
}

#[test]
fn layout_becomes_spaces_and_new_lines() {
    assert_eq!(
        transcript("type PRINT 1,2'\"a\";TAB 4;\"b\""),
        format!("1{}2\na   b\n", " ".repeat(15))
    );
    assert_eq!(
        transcript("type PRINT AT 9,9;\"a\";AT 13,13;INK 2;\"£▚\";: CLS: PRINT 3;"),
        "a\n£▚\n3\n"
    );
    assert_eq!(transcript("type PRINT 1;CHR$ 245;CHR$ 27;CHR$ 144"), "1 PRINT ▒\n");
}

#[test]
fn lprint_rst_10_and_the_lower_screen_are_copied() {
    assert_eq!(transcript("type PRINT 1;: LPRINT 2: PRINT #0;3"), "1\n2\n3\n");
    // LD A,2; CALL CHAN-OPEN; LD A,"Z"; RST 16; RET
    assert_eq!(
        transcript("poke 32768 62 2 205 1 22 62 90 215 201; type RANDOMIZE USR 32768"),
        "Z\n"
    );
}

#[test]
fn the_roms_own_talk_is_left_out() {
    assert_eq!(transcript("open tetris.tap; type 5 REM; type NEW; type STOP; reset"), "");
    assert_eq!(
        transcript("type INPUT \"Name? \";a$: PRINT \"Hi \";a$; type Jo"),
        "Name? \nHi Jo\n"
    );
}

#[test]
fn scroll_is_answered() {
    let expected: String = (1..=100).map(|number| format!("{number}\n")).collect();
    assert_eq!(transcript("type FOR n=1 TO 100: PRINT n: NEXT n; wait-for 0 OK"), expected);
}

#[test]
fn a_steps_result_starts_on_its_own_line() {
    assert_eq!(transcript("type PRINT 1;: PAUSE 0; peek 0"), "1\n243\n");
}
