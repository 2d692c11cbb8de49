//! The game, played by its keys. The expected results were taken from SkoolKit's simulator.

use crate::support::{TETRIS, rows, spectris};

const START: &str = "type RUN 30; wait-for Score: 0";
const FLOOR: &str = "LLLLLLLLLLLLLLLL";
const EMPTY: &str = "L              L";

fn play(steps: &str) -> String {
    spectris(&["tetris.tap"], steps)
}

/// Every score that the game prints, up to the one that `steps` wait for.
fn scores(steps: &str) -> Vec<u32> {
    let transcript = spectris(&["tetris.tap", "--transcript"], &format!("{steps}; wait 10"));
    transcript.lines().filter_map(|line| line.strip_prefix("Score: ")?.parse().ok()).collect()
}

fn waits(scores: &[u32]) -> String {
    scores.iter().map(|score| format!("wait-for Score: {score} ")).collect::<Vec<_>>().join("; ")
}

/// The bottom of the well once the first piece has landed.
fn first_landing(steps: &str) -> Vec<String> {
    let screen = play(&format!("{START}; {steps}; wait-for Score: 1; wait 1s; text"));
    rows(&screen)[1..].iter().filter(|&&row| row != EMPTY).map(|&row| row.to_owned()).collect()
}

#[test]
fn the_tape_holds_the_listing_and_does_not_start_itself() {
    let listing =
        spectris(&["tetris.tap", "--transcript"], "wait-for 0 OK, 0:1; type LLIST; type PAUSE 1");
    let squeezed = |text: &str| text.replace(' ', "");
    assert_eq!(squeezed(&listing), squeezed(include_str!("../../../tapes/tetris.bas")));
    assert!(u16::from_le_bytes([TETRIS[16], TETRIS[17]]) >= 32768);
}

#[test]
fn plain_run_is_not_how_it_starts() {
    play("type RUN; wait-for 2 Variable not found, 10:1");
}

#[test]
fn left_alone_it_scores_in_turn_and_restarts_when_the_well_is_full() {
    let expected = [0, 17, 32, 44, 55, 64, 71, 76, 79, 80, 0, 17, 31, 42];
    assert_eq!(scores(&format!("type RUN 30; {}", waits(&expected))), expected);
}

#[test]
fn with_space_held_every_row_scores_two() {
    let expected = [0, 34, 64, 88, 110, 128, 142, 152, 158, 160, 0];
    assert_eq!(scores(&format!("type RUN 30; hold space; {}", waits(&expected))), expected);
}

#[test]
fn holding_o_or_p_takes_the_piece_to_a_wall() {
    for (keys, expected) in [
        ("wait 0", ["L      L       L", "L     LLL      L", FLOOR]),
        ("hold o", ["L L            L", "LLLL           L", FLOOR]),
        ("hold p", ["L            L L", "L           LLLL", FLOOR]),
    ] {
        let screen = play(&format!("type RUN 30; {keys}; wait-for Score: 17; wait 0.5s; text"));
        assert_eq!(screen.lines().collect::<Vec<_>>()[19..22], expected, "{keys}");
    }
}

#[test]
fn one_tap_moves_or_turns_the_piece_once() {
    assert_eq!(first_landing("press o"), ["L     L        L", "L    LLL       L", FLOOR]);
    assert_eq!(first_landing("press p 1"), ["L       L      L", "L      LLL     L", FLOOR]);
    let points_right = ["L      L       L", "L      LL      L", "L      L       L", FLOOR];
    let points_left = ["L      L       L", "L     LL       L", "L      L       L", FLOOR];
    assert_eq!(first_landing("press s"), points_right);
    assert_eq!(first_landing("press q"), points_left);
    assert_eq!(first_landing("press s; press s; press s"), points_left);
}

#[test]
fn no_tap_is_lost_whenever_it_comes() {
    // The game reads a key every 45 or 46 frames. Six taps at each of 16 spacings meet every
    // part of that cycle, and also pile up.
    for gap in (0..16).map(|step| step * 5) {
        let taps = vec![format!("press p 3; wait {gap}"); 4].join("; ");
        let steps = format!("{taps}; press o 1; wait {gap}; press p 1");
        assert_eq!(first_landing(&steps)[1], "L         LLL  L", "{gap} frames apart");
    }
}

#[test]
fn without_key_assist_a_tap_between_reads_is_lost() {
    let steps = format!("{START}; press o; wait-for Score: 17; wait 1s; expect L     LLL      L");
    spectris(&["tetris.tap", "--no-key-assist"], &steps);
}

#[test]
fn a_spare_space_never_drops_the_next_piece() {
    // The first piece is hard dropped for 34; the second then falls 15 rows by itself.
    for delay in (0..=300).step_by(30) {
        let steps = format!(
            "{START}; press space; wait {delay}; expect Score: 0; press space; {}",
            waits(&[34])
        );
        assert_eq!(scores(&format!("{steps}; wait 25s"))[..3], [0, 34, 49], "after {delay} frames");
    }
}

#[test]
fn a_space_for_each_new_board_drops_each_piece() {
    let steps = [0, 34, 64].map(|score| format!("{}; press space", waits(&[score]))).join("; ");
    assert_eq!(scores(&format!("type RUN 30; {steps}; {}", waits(&[88]))), [0, 34, 64, 88]);
}

/// Stops the game to fill the bottom rows but for the middle column, and hands it an upright bar.
#[test]
fn clearing_rows_scores_100_300_600_and_1000() {
    for (cleared, bonus) in [(1, 100), (2, 300), (3, 600), (4, 1000)] {
        let fill = format!(
            "FOR r={} TO 20: FOR m=2 TO 15: LET t$(r,m)=\"L \"(1+(m=8)): LET u$(r,3*m)=t$(r,m): NEXT m: NEXT r",
            21 - cleared
        );
        let steps = format!(
            "{START}; wait 2s; press caps+space; type {fill}; type CLS: LET t=0: LET y=3: LET s=1: LET i=0: LET j=1: GO TO 50; \
             press space; wait-for Score; wait 2s; text"
        );
        let screen = play(&steps);
        // The bar reaches two cells below its centre, so it drops 15 rows.
        assert_eq!(rows(&screen)[0], format!("Score: {}", bonus + 2 * 15));
        let mut expected = vec![EMPTY; cleared];
        expected.extend(vec!["L      L       L"; 4 - cleared]);
        assert_eq!(rows(&screen)[17..21], expected);
    }
}
