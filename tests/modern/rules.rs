//! Each rule by itself.

use crate::game::Action::*;
use crate::game::{FRAME, Game, TETRIS, arrange};
use crate::model::{Field, Piece, STARTS, WIDTH, squares};

#[test]
fn both_players_get_the_same_bags_of_seven_and_each_piece_starts_in_its_place() {
    let mut game = Game::weightless(2);
    let mut order = String::new();
    for _ in 0..35 {
        let (kind, next) = (game.kind(0, "PIECE"), game.queue(0));
        let start = squares(STARTS.iter().find(|start| start.0 == kind).unwrap().1);
        assert_eq!(
            (game.squares(0), game.squares(1), game.queue(1)),
            (start.clone(), start, next.clone())
        );
        (0..2).for_each(|player| game.arrange(player, &Field::of(""), Piece::new(kind)));
        game.tap_keys("2+7");
        assert!(next.starts_with(game.kind(0, "PIECE")));
        order.push(kind);
    }
    let mut bags: Vec<&[u8]> = order.as_bytes().chunks(7).collect();
    assert!(bags.iter().all(|bag| b"IOTSZJL".iter().all(|kind| bag.contains(kind))), "{order}");
    bags.dedup();
    assert_eq!(bags.len(), 5);
}

#[test]
fn every_twist_offset_is_tried_in_its_order() {
    let (mut game, mut reached) = (Game::weightless(1), std::collections::HashSet::new());
    for (kind, turn, way) in
        "ITSZJL".chars().flat_map(|kind| (0..8).map(move |it| (kind, it / 2, it % 2 * 2 - 1)))
    {
        let piece = Piece { kind, turn, left: 3, top: 10 };
        let tries = piece.tries(way);
        for (number, &wanted) in tries.iter().chain([&piece]).enumerate() {
            // There is room for this try and the later ones, but for one square of each earlier one.
            let mut field = Field::of("");
            let needed = [piece.squares(), wanted.squares()].concat();
            for earlier in tries.iter().take(number) {
                field.put(
                    &Vec::from_iter(earlier.squares().into_iter().find(|it| !needed.contains(it))),
                    'x',
                );
            }
            let expected = tries.iter().copied().find(|&it| field.fits(it)).unwrap_or(piece);
            game.arrange(0, &field, piece);
            game.tap(0, if way == 1 { TurnRight } else { TurnLeft });
            assert_eq!(game.squares(0), expected.squares(), "{kind} {turn} {way} {number}");
            reached.extend((expected == wanted).then_some((kind == 'I', turn, way, number)));
        }
    }
    // Two tables of eight turns, each with five tries and a refusal.
    assert_eq!(reached.len(), 2 * 8 * 6);
}

#[test]
fn the_six_worked_twists_end_where_they_should() {
    let mut game = Game::weightless(1);
    for (kind, turn, key, picture, end) in [
        ('I', 3, TurnRight, "....o..... ...xox.... xxxxoxxxxx xxxxo...xx", "e1 f1 g1 h1"),
        ('T', 3, TurnRight, ".....oxxxx xxxxooxxxx xxx..oxxxx", "d1 e1 f1 e2"),
        ('T', 0, TurnLeft, "....oxx... ...ooox... xxxxx.xxxx xxxx..xxxx xxxxx.xxxx", "f1 f2 f3 e2"),
        ('S', 1, TurnRight, "...o.xxxxx xxxoo.xxxx xxx.oxxxxx", "d1 e1 e2 f2"),
        (
            'S',
            0,
            TurnRight,
            "..xxoo.... ..xoo..... xxx.xxxxxx xxx..xxxxx xxxx.xxxxx",
            "e1 e2 d2 d3",
        ),
        ('J', 0, TurnLeft, "...o.xx... ...ooox... xxxxx.xxxx xxxxx.xxxx xxxx..xxxx", "e1 f1 f2 f3"),
    ] {
        arrange(&mut game, 0, kind, turn, picture);
        game.tap(0, key);
        assert_eq!(game.squares(0), squares(end), "{picture}");
    }
}

#[test]
fn hold_swaps_once_for_each_piece_and_starts_it_afresh() {
    let mut game = Game::weightless(1);
    let (first, queue) = (game.kind(0, "PIECE"), Vec::from_iter(game.queue(0).chars()));
    let mut after = |actions: &[_]| {
        actions.iter().for_each(|&action| game.tap(0, action));
        (game.kind(0, "HELD"), game.kind(0, "PIECE"), game.squares(0))
    };
    let fresh = |held, kind| (held, kind, Piece::new(kind).squares());
    assert_eq!(after(&[Left, TurnLeft, Soft, Hold]), fresh(first, queue[0]));
    assert_eq!(after(&[Hold]), fresh(first, queue[0]));
    assert_eq!(after(&[Hard, Hold]), fresh(queue[1], first));
}

#[test]
fn each_clear_scores_and_sends_what_the_table_says() {
    let mut game = Game::weightless(2);
    let spin = Some(TurnLeft);
    for (kind, turn, key, picture, points, sent, news) in [
        ('I', 1, None, "o......... o......... o......... oxxxxxxxxx", 100, 0, ""),
        ('I', 1, None, "o......... o......... oxxxxxxxxx oxxxxxxxxx", 300, 1, "DOUBLE"),
        ('I', 1, None, TETRIS, 800, 4, "TETRIS"),
        ('I', 1, None, TETRIS, 1200, 5, "TETRIS"),
        ('I', 1, None, "o......... oxxxxxxxxx oxxxxxxxxx oxxxxxxxxx", 500, 2, "TRIPLE"),
        ('T', 3, spin, "xxxxo..... .xxoo.xxxx .xxxoxxxxx", 400, 0, "T-SPIN"),
        ('T', 3, spin, "xxxxo..... .xxoo.xxxx xxxxoxxxxx", 800, 2, "T-SPIN SINGLE"),
        ('T', 3, spin, "xxxxo..... xxxoo.xxxx xxxxoxxxxx", 1800, 4, "T-SPIN DOUBLE"),
        (
            'T',
            0,
            spin,
            "....oxx... ...ooox... xxxxx.xxxx xxxx..xxxx xxxxx.xxxx",
            2400,
            6,
            "T-SPIN TRIPLE",
        ),
    ] {
        game.set(0, "SCORE", &[0; 4]);
        game.set(0, "COMBO_POINTS", &[0; 2]);
        game.set(0, "LINES_TO_LEVEL", &[10]);
        arrange(&mut game, 0, kind, turn, picture);
        key.into_iter().chain([Hard]).for_each(|action| game.tap(0, action));
        assert!(game.settle() && game.screen().contains(news), "{news}");
        assert_eq!(game.score(0), points, "{picture}");

        arrange(&mut game, 1, 'O', 0, "oo........ oo........");
        game.tap(1, Hard);
        game.settle();
        let rows = game.field(1).0;
        let count =
            |row: &[char; WIDTH], name| row.iter().filter(|&&square| square == name).count();
        assert!(
            rows[..sent].iter().all(|row| count(row, 'x') == 9 && *row == rows[0]),
            "{picture}"
        );
        assert_eq!((count(&rows[sent], 'O'), count(&rows[sent], 'x')), (2, 0), "{picture}");
    }
    game.frames(60);
    assert!(game.screen().contains("BACK-TO-BACK"));
}

#[test]
fn a_player_tops_out_by_a_blocked_start_a_hidden_landing_or_garbage() {
    let tower = |top: &str, rows| format!("{top} {}", "xxxxxx.... ".repeat(rows));
    for (picture, garbage, loses) in [
        (tower("....oo.... ....oo....", 18), 0, false),
        (tower("....oo.... ....oo....", 19), 0, true),
        (tower("oo........ oo........", 19), 0, false),
        (tower("oo........ oo........", 20), 0, true),
        (tower("oo........ oo........", 17), 3, false),
        (tower("oo........ oo........", 18), 2, false),
        (tower("oo........ oo........", 19), 2, true),
    ] {
        let mut game = Game::weightless(2);
        // With garbage under it, only the left edge is tall.
        let picture = if garbage > 0 { picture.replace("xxxxxx", "xx....") } else { picture };
        arrange(&mut game, 1, 'O', 0, &picture);
        game.set(1, "GARBAGE", &[garbage]);
        game.tap(1, Hard);
        game.frames(36);
        let screen = game.screen();
        let verdict = screen.lines().find(|row| row.contains("GAME OVER"));
        assert_eq!(verdict.is_some(), loses, "{picture}");
        assert!(
            verdict.is_none_or(
                |row| row.find("WINNER") < row.find("GAME OVER") && row.contains("WINNER")
            )
        );
    }
}

#[test]
fn a_held_direction_repeats_and_is_ready_for_the_piece_after_a_clear() {
    let mut game = Game::weightless(1);
    arrange(&mut game, 0, 'O', 0, "oo........ oo........ .......... ..........");
    game.send("hold p");
    let columns = Vec::from_iter((0..12).map(|_| (game.frames(1), game.squares(0)[0].0).1));
    assert_eq!(columns, [1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 3]);
    // The newer direction wins, and a turn goes with it.
    game.send("hold o+s");
    game.frames(1);
    assert_eq!((game.squares(0)[0].0, game.get(0, "TURN")), (2, 1));

    game.send("release o+p+s");
    arrange(&mut game, 0, 'I', 1, TETRIS);
    game.tap(0, Hard);
    game.send("hold o");
    game.settle();
    game.frames(2);
    assert_eq!(game.get(0, "BOX_X"), 6 - 2);
}

#[test]
fn a_piece_rests_for_half_a_second_and_fifteen_moves_put_that_off() {
    let mut game = Game::weightless(1);
    let mut frames_to_land = |moves: usize| {
        arrange(&mut game, 0, 'O', 0, "....oo.... ....oo....");
        let landed = (1..400).find(|frame| {
            if frame % 10 == 0 && frame / 10 <= moves {
                game.send(["hold o; release o", "hold p; release p"][frame / 10 % 2]);
            }
            game.frames(1);
            !game.is_falling(0)
        });
        game.settle();
        landed.unwrap()
    };
    assert_eq!([0, 3, 30].map(&mut frames_to_land), [25, 29 + 25, 149 + 25]);
}

#[test]
fn ten_rows_make_a_level_and_pieces_fall_at_its_speed() {
    let mut game = Game::at_title("48");
    game.start(1);
    for level in 1..=9 {
        let seconds_a_row = (0.8 - 0.007 * f64::from(level - 1)).powi(level - 1);
        game.arrange(0, &Field::of(""), Piece::new('T'));
        game.set(0, "FALLEN", &[0]);
        let frames = (1..999).find(|_| (game.frames(1), game.get(0, "BOX_Y") <= 12).1).unwrap();
        assert!((f64::from(frames) / 500.8 / seconds_a_row - 1.0).abs() < 0.1, "{level}: {frames}");
        for picture in [TETRIS, TETRIS, "o......... o......... oxxxxxxxxx oxxxxxxxxx"] {
            assert_eq!(game.get(0, "LEVEL"), level);
            arrange(&mut game, 0, 'I', 1, picture);
            game.tap(0, Hard);
            game.settle();
        }
    }
    assert!(game.screen().lines().nth(19).unwrap().starts_with("      90"));
}

#[test]
fn the_joystick_plays_enter_pauses_and_the_best_score_is_kept() {
    for machine in ["48", "128"] {
        let mut game = Game::at_title(machine);
        game.start(1);
        game.arrange(0, &Field::of(""), Piece { top: 12, ..Piece::new('T') });
        game.set(0, "FALLEN", &[0]);
        ["left", "up", "down", "right", "right", "enter"]
            .into_iter()
            .for_each(|keys| game.tap_keys(keys));
        game.frames(200);
        assert!(game.screen().contains("PAUSED"));
        assert_eq!(game.squares(0), squares("f9 f10 f11 g10"));
        game.choose("enter fire");
        assert_eq!(game.score(0), 1 + 2 * 8);
        game.choose("enter 0");
        game.expect("BEST 17 ");
    }
}

#[test]
fn two_players_keys_make_no_ring_in_the_matrix_and_so_no_ghost() {
    let mut game = Game::at_title("48");
    // Each half-row and column starts in a group of its own, and a key joins two.
    let mut groups: Vec<u32> = (0..8 + 5).collect();
    let keys = [game.peek("left_keys", 6), game.peek("right_keys", 6)].concat();
    for key in keys {
        let (row, column) =
            (groups[usize::from(key >> 5)], groups[8 + key.trailing_zeros() as usize]);
        assert_ne!(row, column);
        groups.iter_mut().filter(|group| **group == row).for_each(|group| *group = column);
    }
}

#[test]
fn the_busiest_frames_that_we_can_arrange_are_on_time() {
    // The music takes time too.
    let mut game = Game::at_title("128");
    game.poke("speeds", &[0; 30]);
    game.start(2);
    // Orange needs a pattern of its own. When these rows drop, every square changes colour.
    let stack = ".LJLJLJ.SZ .Z.LTLS.OL .LSZLT.ISZ .JLO.LTSLT "
        .repeat(4)
        .split(' ')
        .take(15)
        .collect::<Vec<_>>()
        .join(" ");
    for clear in [
        TETRIS,
        "oxxxxxxxxx oxxxxxxxxx oxxxxxxxxx oxxxxxxxx.",
        "ox.xxxxxxx oxxx.xxxxx oxxxxx.xxx oxxxxxxxx.",
    ] {
        for delay in 0..20 {
            for player in 0..2 {
                game.set(player, "LEVEL", &[15]);
                game.set(player, "GARBAGE", &[1]);
                arrange(&mut game, player, 'I', 1, &format!("{stack} {clear}"));
            }
            // One well moves while the other player lands, holds, or turns with no room.
            game.send("hold 2; release 2");
            game.frames(delay);
            game.tap_keys("7");
            game.tap_keys("c+f+m+k");
            game.tap_keys("c+e+m+i");
            assert!(game.settle());
        }
    }
    let worst = game.worst_frame();
    println!("arranged on a 128K, worst frame: {worst} T-states");
    assert!(worst < FRAME, "{worst}");
}
