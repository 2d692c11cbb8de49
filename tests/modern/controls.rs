//! Pausing, keys that are redefined, and joysticks.

use crate::game::Game;
use crate::model::{Field, Piece, squares};

/// Checks that these keys, with spaces between them, go left, go right, turn right, and drop softly
/// and then hard.
#[track_caller]
fn check_keys(game: &mut Game, player: usize, keys: &str) {
    game.arrange(player, &Field::of(""), Piece { top: 12, ..Piece::new('T') });
    game.set(player, "FALLEN", &[0]);
    game.set(player, "SCORE", &[0; 4]);
    let keys = Vec::from_iter(keys.split(' '));
    let places = ["c11 d11 e11 d12", "d11 e11 f11 e12", "e10 e11 e12 f11", "e9 e10 e11 f10"];
    for (key, place) in keys.iter().zip(places) {
        game.tap_keys(key);
        assert_eq!(game.squares(player), squares(place), "{key}");
    }
    game.tap_keys(keys[4]);
    assert_eq!(game.score(player), 1 + 2 * 8);
}

#[test]
fn break_pauses_and_goes_on_and_drops_nothing() {
    let mut game = Game::weightless(1);

    game.frames(2);
    let screen = game.peek("BITMAP", 6912);
    // As Esc presses it, and as fingers do.
    for presses in [&["caps+space"][..], &["caps", "space"]] {
        for is_paused in [true, false] {
            for keys in presses {
                game.send(&format!("hold {keys}"));
                game.frames(15);
            }
            game.send("release caps");
            game.frames(2);
            game.send("release space");
            game.frames(2);
            assert_eq!(game.screen().contains("PAUSED"), is_paused);
        }
        assert!(game.peek("BITMAP", 6912) == screen);
    }
    game.send("hold o");
    game.frames(2);
    game.choose("caps+space");
    assert!(game.screen().contains("PAUSED") && game.score(0) == 0);
}

#[test]
fn new_keys_replace_the_old_and_one_that_is_taken_is_refused() {
    let mut game = Game::at_title("48");
    game.poke("speeds", &[0; 30]);
    game.choose("k 1 a d a");
    game.expect("taken");
    game.choose("enter z w s space caps");
    ["Turn left Z C M", "Hold CAPS C+F M+K"].into_iter().for_each(|row| game.expect(row));
    game.choose("0");
    game.start(1);
    check_keys(&mut game, 0, "a d w s space");
    game.choose("o o q x");
    assert_eq!(game.squares(0), Piece::new(game.kind(0, "PIECE")).squares());

    // CAPS SHIFT is now hold, so SPACE a moment later is a drop and not BREAK.
    game.send("hold caps");
    game.frames(2);
    game.choose("space");
    game.send("release caps");
    game.frames(1);
    assert!(game.kind(0, "HELD") != '.' && game.score(0) > 17);
    game.choose("caps+space");
    game.expect("PAUSED");
}

#[test]
fn two_players_cannot_share_a_key_and_a_change_can_be_given_up_or_undone() {
    let mut game = Game::at_title("48");
    game.poke("speeds", &[0; 30]);
    game.choose("k 3 o p q");
    game.expect("taken");
    game.choose("caps+space");
    game.expect("Move left O Q Y");
    // So a joystick cannot strand someone who has no keyboard.
    game.choose("fire a fire");
    game.expect("Move left O Q Y");
    game.choose("3 o p n m l space enter 0");
    game.start(2);
    check_keys(&mut game, 1, "o p m l space");
    check_keys(&mut game, 0, "q e f w 2");
    game.choose("n+m");
    assert!(game.kind(0, "HELD") == '.' && game.kind(1, "HELD") != '.');
    game.choose("enter 0 k 7");
    game.expect("Hard drop SPACE 2 7");
}

#[test]
fn each_player_can_have_each_joystick_but_not_the_others() {
    const KEMPSTON: &str = "left right up down fire";
    const SINCLAIR_1: &str = "6 7 9 8 0";
    const SINCLAIR_2: &str = "1 2 4 3 5";
    let mut game = Game::at_title("48");
    game.poke("speeds", &[0; 30]);
    for (choices, names, sticks) in [
        ("5", ["Sinclair 2", "Kempston"], [SINCLAIR_2, KEMPSTON]),
        ("6", ["Sinclair 2", "Sinclair 1"], [SINCLAIR_2, SINCLAIR_1]),
        ("5 5", ["Kempston", "Sinclair 1"], [KEMPSTON, SINCLAIR_1]),
        ("6 6 5", ["Sinclair 1", "Sinclair 2"], [SINCLAIR_1, SINCLAIR_2]),
    ] {
        game.choose(&format!("k {choices}"));
        game.expect(&format!("Joystick left {}", names[0]));
        game.expect(&format!("Joystick right {}", names[1]));
        game.choose("0");
        game.start(2);
        // A Sinclair's right is 2 or 7, which would otherwise be somebody's hard drop.
        for (player, stick) in sticks.into_iter().enumerate() {
            let others = game.score(1 - player);
            check_keys(&mut game, player, stick);
            assert_eq!(game.score(1 - player), others);
        }
        game.choose("enter 0");
    }
    game.choose("k 4 0");
    game.start(1);
    check_keys(&mut game, 0, SINCLAIR_2);
}
