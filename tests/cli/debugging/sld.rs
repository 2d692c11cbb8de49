//! Structures, local labels, overlays and DeZog's comments, from one of sjasmplus's source maps.

use crate::support::{Folder, Outcome};

fn run(steps: &str) -> Outcome {
    let folder = Folder::with("game.asm", include_str!("overlaid/game.asm"));
    folder.put("game.sld", include_str!("overlaid/game.sld"));
    folder.put("game.bin", include_bytes!("overlaid/game.bin"));
    folder.headless(
        &["--labels", "game.sld", "--timeout", "2"],
        &format!("load-bytes start game.bin; {steps}"),
    )
}

#[track_caller]
fn passed(steps: &str) -> String {
    let outcome = run(steps);
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    outcome.stdout + &outcome.stderr
}

#[test]
fn structures_have_their_labels_and_a_local_label_is_that_of_its_routine() {
    passed("assert [hero.y] == 7 and Ent.y == 1 and Ent == 2 and (SPEED) == 40000");
    passed("break other.loop if pc == .loop and b == 1; call other; assert pc == .loop and b == 1");
    passed("break start.loop; call start; assert .loop == start.loop");
    assert!(run("break .loop").message(2).contains("`.loop`"));
}

#[test]
fn a_profile_by_lines_has_the_lines_of_assembly() {
    let table = passed("profile start; call other; profile lines");
    let row = table.lines().find(|row| row.starts_with("game.asm:14")).unwrap();
    // DJNZ takes 13 T-states to jump and 8 not to.
    let fields = Vec::from_iter(row.split_whitespace());
    assert_eq!([fields[1], fields[4]], ["21", "2"], "{table}");
}

#[test]
fn a_break_in_an_overlay_fires_only_while_that_overlay_is_there() {
    for (place, test, line) in [
        ("red", "[pc+1] == 2", 32),
        ("green", "[pc+1] == 4", 37),
        ("game.asm:38", "a == 4", 38),
        ("count", "[pc] == 0x23", 42),
    ] {
        let printed = passed(&format!("break {place}; call both; assert {test}"));
        assert!(printed.contains(&format!("\ngame.asm:{line} ")), "{printed}");
    }
    passed("break 49152; call both; assert [pc+1] == 2; continue; assert [pc+1] == 4");
}

#[test]
fn comments_log_watch_and_assert() {
    let logged = passed("call start");
    assert!(logged.starts_with("[hero] b=3 y=07 0701\n[hero] b=2"), "{logged}");
    assert!(passed("set a 4; call check").contains("wrote 4 over 0"));
    let message = run("set a 5; call check").message(1);
    assert!(
        message.contains("ASSERTION a < 5 && b@(hero) == 1 at game.asm:16 is false: a = 5"),
        "{message}"
    );
}
