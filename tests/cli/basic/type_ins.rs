//! The slips of someone who types a listing in from a magazine.

use crate::support::Folder;

fn checked(text: &str) -> String {
    let outcome = Folder::with("a.bas", text).run(&["check", "a.bas"]);
    outcome.stdout + &outcome.stderr
}

#[test]
fn a_letter_for_a_digit_and_a_wrapped_line_get_their_fixes() {
    for (text, advice) in [
        ("10 PAUSE 1OO", "perhaps write 100 for 1OO"),
        ("10 CLS\n2O PRINT 1", "perhaps write 20 for 2O"),
        ("5 CLS\nl0 PRINT 1", "perhaps write 10 for l0"),
        ("10 FOR l=1 TO 2O: PRINT l: NEXT l", "perhaps write 20 for 2O\n"),
        ("10 PRINT AT O,5;1", "perhaps it is the number 0"),
        ("10 GO TO lO", "perhaps it is the number 10"),
        ("10 PRINT \"a long\nline\"\n20 CLS", "perhaps join the wrapped rows 1 to 2"),
        ("10 DATA 1,2,\n3,4,\n5,6\n20 CLS", "perhaps join the wrapped rows 1 to 3"),
        ("10 IF 1 THEN GO TO\n100\n100 CLS", "perhaps join the wrapped rows 1 to 2"),
        ("200 PRINT \"a\nb\": GO SUB 93\n90: CLS\n210 CLS", "perhaps join the wrapped rows 1 to 3"),
        ("10 CLS :\nPRINT 1\n20 CLS", "perhaps join the wrapped rows 1 to 2"),
    ] {
        assert!(checked(text).contains(advice), "{text}\n{}", checked(text));
    }
}

#[test]
fn other_mistakes_and_real_variables_get_none() {
    for text in
        ["10 IF 1 GO TO 10\n20 CLS", "10 LET o=1: LET l=o: PRINT l", "10 PRINT \"1O\" +\n20 CLS"]
    {
        assert!(!checked(text).contains("perhaps"), "{}", checked(text));
    }
}
