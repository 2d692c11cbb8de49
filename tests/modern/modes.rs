//! The countdown, the starting level, the sprint and the tables of results.

use crate::game::Action::*;
use crate::game::{Game, TETRIS, arrange};

#[test]
fn a_countdown_shows_the_keys_and_no_tap_in_it_reaches_the_first_piece() {
    let mut game = Game::at_title("48");
    game.choose("2");
    ["Left Q Left Y", "Drop 2 Drop 7", "Hold C+F Hold M+K"]
        .into_iter()
        .for_each(|row| game.expect(row));
    game.tap_keys("c+f+k+7");
    let mut colours = Vec::new();
    for _ in 0..3 {
        assert!(!game.is_falling(0));
        colours.extend(game.well(1)[16].into_iter().find(|&square| square != '.'));
        game.frames(40);
    }
    // Red, yellow and green, by the pieces that have those colours.
    assert_eq!(colours, ['Z', 'O', 'S']);
    assert!(game.is_falling(0) && game.is_falling(1) && !game.screen().contains("Left"));
    assert_eq!([game.get(0, "HELD"), game.get(1, "TURN"), game.score(1) as i32], [0; 3]);
}

#[test]
fn the_starting_level_sets_the_speed_and_the_points_and_ten_rows_make_the_next() {
    let mut game = Game::at_title("48");
    game.choose("down down down down left");
    game.expect("Level 15");
    game.choose("right l l l l fire");
    game.expect("Level 6");
    game.start(1);
    let frames = (1..999).find(|_| (game.frames(1), game.get(0, "BOX_Y") <= 11).1).unwrap();
    let seconds_a_row = (0.8 - 0.007 * 5.0_f64).powi(5);
    assert!((f64::from(frames) / 500.8 / seconds_a_row - 1.0).abs() < 0.1, "{frames}");
    for (level, score) in [(6, 6 * 800), (6, 6 * 2050), (7, 6 * 3350)] {
        arrange(&mut game, 0, 'I', 1, TETRIS);
        game.tap(0, Hard);
        game.settle();
        assert_eq!((game.get(0, "LEVEL"), game.score(0)), (level, score));
    }
}

/// Plays a sprint from its first piece, with a wait of so many frames and a pause. Returns the time
/// that the emulator's count of frames gives.
fn sprint(game: &mut Game, wait: usize) -> String {
    let start = game.value("frame") - 1;
    for _ in 0..wait / 500 {
        game.set(0, "BOX_Y", &[22]);
        let end = game.value("frame") + 500;
        game.run_until(&format!("frame == {end}"));
    }
    let before_pause = game.value("frame");
    game.choose("enter");
    game.frames(50);
    game.choose("enter");
    let mut frames = before_pause - start - game.value("frame - 1");
    for rows in (4..=40).step_by(4) {
        assert!(game.settle() && game.get(0, "LEVEL") == 1);
        arrange(game, 0, 'I', 1, TETRIS);
        frames += if rows == 40 { game.value("frame + 1") } else { 0 };
        game.tap(0, Hard);
        game.expect(&format!("{rows}/40"));
    }
    game.run_until("dpeek scene == lingering and dpeek display == draw_changes");
    game.expect("FINISHED!");
    game.await_menu();
    format!("{}:{:02}.{:02}", frames / 3000, frames / 50 % 60, frames % 50 * 2)
}

#[test]
fn a_sprint_is_forty_rows_at_level_1_and_the_least_time_is_the_best() {
    let mut game = Game::at_title("48");
    game.choose("l l");
    game.start_by("4");
    let slow = sprint(&mut game, 3000);
    game.choose("s l o enter");
    game.start_by("a");
    game.expect(&slow);
    let quick = sprint(&mut game, 0);
    game.choose("q enter");
    assert!(slow.starts_with("1:0") && quick.starts_with("0:0"));
    game.expect(&format!("1 QLO {quick}"));
    game.expect(&format!("2 SLO {slow}"));

    // One that is not finished has no time.
    game.start_by("a");
    game.top_out();
    game.choose("0 b");
    game.expect("3 ... easy");
}

#[test]
fn the_five_best_scores_are_kept_in_order_with_their_initials() {
    let mut game = Game::at_title("48");
    game.start(1);
    for (thousands, initials) in [
        (0x30, Some("a n n")),
        (0x10, Some("b x caps+0 o b")),
        (0x50, Some("up fire down fire down down")),
        (0x30, Some("d space 2")),
        (0x20, Some("e v e")),
        (0x10, None),
        (0x40, Some("f right left a y")),
    ] {
        game.set(0, "SCORE", &[0, 0, thousands, 0]);
        game.top_out();
        assert_eq!(game.screen().contains("initials"), initials.is_some());
        initials.into_iter().for_each(|keys| game.choose(&format!("{keys} enter")));
        game.start_by("enter");
    }
    game.choose("enter 0 b");
    let expected = ["1 CNZ 5000", "2 FAY 4000", "3 ANN 3000", "4 D 2 3000", "5 EVE 2000"];
    assert_eq!(game.phrases()[2..7], expected.map(|row| format!("{row} 0 1")));
}

#[test]
fn a_joystick_alone_can_start_sign_and_leave_a_game() {
    let mut game = Game::at_title("48");
    game.start_by("fire");
    game.choose("fire");
    game.top_out();
    game.choose("up fire fire fire");
    game.expect("1 BAA");
    game.choose("down fire");
    game.expect("ONE PLAYER");
}

#[test]
fn a_game_can_be_started_again_from_its_pause_and_its_score_still_counts() {
    let mut game = Game::at_title("48");
    game.start_by("4");
    game.choose("space enter a");
    game.expect("0:00.00");
    assert_eq!(game.field(0).height(), 0);

    game.choose("enter 0");
    game.start(1);
    game.set(0, "SCORE", &[0, 0, 0x12, 0x34]);
    game.choose("enter a");
    assert_eq!(game.score(0), 0);
    game.choose("enter 0 b");
    game.expect("1 AAA 1234");
}
