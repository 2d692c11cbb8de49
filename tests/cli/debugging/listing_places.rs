//! Each place in a BASIC program is also given as a line of its listing.

use crate::support::{Folder, rows};

/// It has no line numbers, and its first lines could be taken for an assembler's symbols.
const LISTING: &str = "LET x=0\nGO SUB @count\n# a comment\nREAD v\n@count:\nLET x=x+1\nRETURN\n";

#[test]
fn a_listing_and_its_tape_give_the_same_places() {
    let folder = Folder::with("a.bas", LISTING);
    folder.run(&["convert", "a.bas", "a.tap"]).quiet();
    let steps = "break line @count; profile start; type RUN; continue; backtrace; list @count; \
        assert @count == 16; profile lines";
    for arguments in [&["a.bas"][..], &["a.tap", "--labels", "a.bas"]] {
        let outcome = folder.headless(arguments, steps);
        let printed = rows(&outcome.stdout);
        assert_eq!(printed[..2], ["16:1  LET x=x+1  (a.bas:6)", "12:1  GO SUB 16  (a.bas:2)"]);
        assert!(printed.contains(&">   16 LET x=x+1  (a.bas:6)"), "{printed:?}");
        assert!(
            printed.iter().any(|row| row.starts_with("10 ") && row.ends_with("LET x=0  (a.bas:1)"))
        );
        let outcome =
            folder.headless(&[arguments, &["--fail-on-error"]].concat(), "type RUN; wait 1s");
        assert!(
            outcome.stderr.contains("E Out of DATA, 14:1  READ v  (a.bas:4)"),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
fn another_program_does_not_get_the_listings_places() {
    let folder = Folder::with("a.bas", LISTING);
    assert!(
        !folder.headless(&["a.bas"], "reset; open tetris.tap; list 10").quiet().contains("a.bas")
    );
}

#[test]
fn a_profile_shows_its_top_rows_and_adds_up_the_rest() {
    let folder = Folder::with("a.bas", "BEEP 0,0\n".repeat(30));
    let table = |words| {
        folder.headless(&["a.bas"], &format!("profile start; type RUN; wait 5s; {words}")).quiet()
    };
    let counts =
        ["profile", "profile lines 3", "profile all"].map(|words| table(words).lines().count());
    // There is a heading and a total. The time at the prompt is a row too.
    assert_eq!(counts, [23, 6, 33]);
    assert!(table("profile").contains("(11 more)"));
}
