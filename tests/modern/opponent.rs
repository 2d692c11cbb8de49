//! The computer as a player.

use crate::game::Action::*;
use crate::game::{FRAME, Game};
use crate::support::depth;

const IS_OVER: &str = "[player_1+HAS_LOST] or [player_2+HAS_LOST]";

/// Starts the demonstration afresh, with the pieces that a seed gives.
fn seed_demonstration(game: &mut Game, seed: u16) {
    game.choose("b");
    game.poke("luck", &seed.to_le_bytes());
    game.choose("0");
}

/// The level rises as in any game, so the last sixty rows are at top speed. It takes a
/// depth of 5 to play ten games, and with fewer none may be lost.
#[test]
fn at_its_best_it_clears_200_rows_alone_in_nine_games_of_ten() {
    let mut game = Game::at_title("48");
    let (mut rows, mut worst) = (Vec::new(), 0);
    let games = 2 * depth();
    for seed in (1..).take(games) {
        seed_demonstration(&mut game, 1000_u16.wrapping_mul(seed));
        assert_eq!((game.lines(0), game.get(0, "LEVEL")), (0, 1));
        game.send("stopwatch each_frame frame_done");
        // The demonstration starts again in the frame in which it is lost.
        game.run_until("[player_1+LINES] == 2 or dpeek display == draw_one_row");
        rows.push(game.lines(0));
        worst = worst.max(game.worst_frame());
    }
    println!("rows: {rows:?}; worst frame: {worst} T-states");
    let successes = rows.iter().filter(|&&rows| rows >= 200).count();
    assert!(10 * successes >= 9 * games && worst < FRAME);
}

#[test]
fn a_person_who_presses_the_same_keys_gets_the_same_game() {
    let mut games = [Game::at_title("48"), Game::at_title("48")];
    for game in &mut games {
        game.poke("luck", &[1, 2]);
        game.choose("1");
    }
    let [computer, person] = &mut games;
    computer.hand_over(0, "HARD");
    let mut used = 0;
    for _ in 0..1000 {
        computer.frames(1);
        let down = computer.get(0, "KEYS");
        let actions = [Right, Left, Soft, TurnRight, Hard, TurnLeft, Hold].into_iter().enumerate();
        for (_, action) in actions.filter(|(bit, _)| down & 1 << bit != 0) {
            let key = person.key(0, action);
            person.send(&format!("hold {key}; release {key}"));
        }
        person.frames(1);
        used |= down;
    }
    assert_eq!((person.field(0), person.score(0)), (computer.field(0), computer.score(0)));
    // It has used every action but the soft drop.
    assert!(person.lines(0) >= 8 && used == 0b111_1011, "{used:b}");
}

#[test]
fn each_strength_beats_the_one_below_and_two_think_within_a_frame() {
    let (mut game, mut worst) = (Game::at_title("128"), 0);
    for (strengths, level) in
        [(["EASY", "MEDIUM"], 1), (["MEDIUM", "HARD"], 1), (["EASY", "HARD"], 15)]
    {
        game.poke("first_level", &[level]);
        for seed in (1..=3).take(depth()) {
            game.poke("luck", &[seed, 7]);
            game.choose("2");
            (0..2).for_each(|player| game.hand_over(player, strengths[player]));
            game.send("stopwatch each_frame frame_done");
            game.run_until(IS_OVER);
            let losses = [0, 1].map(|player| game.get(player, "HAS_LOST"));
            assert_eq!(losses, [1, 0], "{strengths:?} {seed}");
            worst = worst.max(game.worst_frame());
            game.await_menu();
            game.choose("0");
        }
    }
    println!("two computers on a 128K, worst frame: {worst} T-states");
    assert!(worst < FRAME);
}

#[test]
fn it_thinks_within_a_frame_while_a_person_does_all_that_they_can() {
    for machine in ["48", "128"] {
        let (mut game, mut worst) = (Game::at_title(machine), 0);
        for _each_strength in 0..3 {
            game.choose("c");
            game.start_by("3");
            // Each frame has a turn and a move, and so a new shadow. At first that is a whole well
            // below the piece. Later the piece comes down to the stack, where turns need twists.
            for (frame, keys) in (0..1500).zip(["o+q+l", "p+s"].into_iter().cycle()) {
                if frame < 400 {
                    game.set(0, "BOX_Y", &[22]);
                }
                game.send(&format!("hold {keys}; release {keys}"));
                game.frames(1);
                if game.value(IS_OVER) == 1 {
                    break;
                }
            }
            worst = worst.max(game.worst_frame());
            assert!(game.score(1) > 0);
            if game.value(IS_OVER) == 0 {
                game.tap_keys("enter");
            }
            game.await_menu();
            game.choose("0");
        }
        println!("against a person on a {machine}K, worst frame: {worst} T-states");
        assert!(worst < FRAME);
    }
}

#[test]
fn it_beats_a_person_who_does_nothing_and_that_is_counted() {
    let mut game = Game::at_title("48");
    game.choose("c c");
    game.expect("Computer easy");
    game.choose("3");
    game.expect("easy");
    for wins in 1..=2 {
        game.await_menu();
        game.expect("GAME OVER WINNER!");
        game.expect(&format!("Wins 0 Wins {wins}"));
        assert!(game.score(1) > 0);
        game.choose(["enter", "0"][wins - 1]);
    }
    // A game that is given up counts for nobody.
    game.choose("3 enter 0 b");
    ["easy 0 2", "medium 0 0", "hard 0 0"].into_iter().for_each(|row| game.expect(row));
}
