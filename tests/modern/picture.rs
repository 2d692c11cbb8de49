//! What can be seen, judged by the pixels.

use crate::game::{Game, arrange};
use crate::model::{Field, Piece, STARTS, squares};
use crate::support::png_pixels;

/// The brightness of each pixel of the paper, from 0 to 255, by the weights of Rec. 601.
fn brightness(game: &mut Game) -> Vec<Vec<u32>> {
    game.send("save screen.png");
    game.value("0");
    let luma = |&[red, green, blue]: &[u8; 3]| {
        (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)) / 1000
    };
    let pixels = png_pixels(&game.folder.get("screen.png"));
    pixels
        .chunks(320)
        .skip(24)
        .take(192)
        .map(|line| line[32..288].iter().map(luma).collect())
        .collect()
}

#[test]
fn a_piece_is_whole_in_the_first_picture_that_has_it() {
    let mut game = Game::at_title("48");
    game.start(1);
    for _ in 0..7 {
        let kind = game.kind(0, "PIECE");
        game.frames(1);
        let well = game.well(0);
        let places = (0..10).flat_map(|column| (1..=22).map(move |row| (column, row)));
        let shown = places
            .filter(|&(column, row)| row > 18 && well[row as usize - 1][column as usize] == kind);
        let start = STARTS.iter().find(|start| start.0 == kind).unwrap().1;
        assert_eq!(Vec::from_iter(shown), squares(start));
        game.tap_keys("space");
    }
}

#[test]
fn the_blue_piece_is_brighter_than_the_red_one() {
    let mut game = Game::weightless(1);
    let mut mean = |kind| {
        game.arrange(0, &Field::of(""), Piece { top: 10, ..Piece::new(kind) });
        game.frames(2);
        // Every piece has a square in column e of its second row.
        let lines = brightness(&mut game);
        lines[8 * 13..8 * 14].iter().flat_map(|line| &line[8 * 15..8 * 16]).sum::<u32>() / 64
    };
    let [red, blue] = ['Z', 'J'].map(&mut mean);
    assert!(red > 40 && blue > red, "{red} {blue}");
}

#[test]
fn with_two_players_the_panels_stand_clear_of_the_walls_and_each_score_is_by_its_label() {
    let mut game = Game::weightless(2);
    for player in 0..2 {
        game.set(player, "QUEUE", &[10; 5]);
        game.set(player, "GARBAGE", &[20]);
        arrange(&mut game, player, 'I', 0, "oooo...... .......... .......... xxxxxx....");
    }
    game.set(1, "SCORE", &[0x01, 0x23, 0x45, 0x00]);
    game.choose("c+f+m+k w+u");
    game.frames(22);
    game.expect("SCORE 1 SCORE 1234501");
    assert!(game.screen().contains("SCORE 1 ") && game.screen().contains("SCORE 1234501"));
    // An I fills a panel's four columns. Three pixels beyond them are black from top to bottom.
    let lines = brightness(&mut game);
    let is_lit = |x: usize| lines[..8 * 22].iter().any(|line| line[x] > 0);
    assert_eq!(Vec::from_iter((30..36).map(is_lit)), [true, false, false, false, false, true]);
    assert_eq!(Vec::from_iter((219..225).map(is_lit)), [true, false, false, false, false, true]);
}
