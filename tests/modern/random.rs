//! Seeded random play, with the game and the model compared after every move.

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::game::Action::{self, *};
use crate::game::{DRAWN_ROWS, FRAME, Game};
use crate::model::{Field, HEIGHT, Piece, WIDTH};
use crate::support::depth;

/// Taps before a piece is lowered to the stack, and after.
const HIGH_TAPS: usize = 8;
const LOW_TAPS: usize = 3;

type Plan = [Option<Action>; HIGH_TAPS + LOW_TAPS];

#[derive(Clone)]
struct Player {
    field: Field,
    piece: Piece,
    next: char,
    held: Option<char>,
    has_held: bool,
    has_turned: bool,
    is_on_streak: bool,
    combo: u32,
    lines: usize,
    score: u32,
    garbage: usize,
}

impl Player {
    fn new() -> Self {
        #[rustfmt::skip]
        return Self {
            field: Field::of(""), piece: Piece::new('I'), next: 'I', held: None, has_held: false,
            has_turned: false, is_on_streak: false, combo: 0, lines: 0, score: 0, garbage: 0,
        };
    }

    fn act(&mut self, action: Action) {
        let tries = match action {
            Left | Right => vec![self.piece.moved((if action == Left { -1 } else { 1 }, 0))],
            Soft => vec![self.piece.moved((0, -1))],
            TurnLeft | TurnRight => self.piece.tries(if action == TurnLeft { -1 } else { 1 }),
            Hold if !std::mem::replace(&mut self.has_held, true) => {
                vec![Piece::new(self.held.replace(self.piece.kind).unwrap_or(self.next))]
            }
            Hold | Hard => Vec::new(),
        };
        if let Some(piece) = tries.into_iter().find(|&piece| self.field.fits(piece)) {
            (self.piece, self.has_turned) = (piece, matches!(action, TurnLeft | TurnRight));
            self.score += u32::from(action == Soft);
        }
    }

    /// Returns the rows that it clears, and those that it sends.
    fn land(&mut self) -> (usize, usize) {
        let piece = self.field.dropped(self.piece);
        let corners =
            [(0, 0), (2, 0), (0, 2), (2, 2)].map(|(x, y)| (piece.left + x, piece.top - y));
        let taken = corners.into_iter().filter(|&corner| !self.field.is_free(corner)).count();
        let is_spin = piece.kind == 'T' && piece == self.piece && self.has_turned && taken >= 3;
        let rows = self.field.fix(piece);
        let (mut points, mut sent) = match is_spin {
            true => (400 * (rows as u32 + 1), 2 * rows),
            false => ([0, 100, 300, 500, 800][rows], [0, 0, 1, 2, 4][rows]),
        };
        if rows > 0 {
            let is_feat = is_spin || rows == 4;
            if std::mem::replace(&mut self.is_on_streak, is_feat) && is_feat {
                (points, sent) = (points * 3 / 2, sent + usize::from(rows == 4));
            }
            points += 50 * self.combo;
        }
        self.combo = if rows > 0 { self.combo + 1 } else { 0 };
        self.score +=
            2 * (self.piece.top - piece.top) as u32 + points * (1 + self.lines as u32 / 10).min(15);
        (self.lines, self.has_held, self.has_turned) = (self.lines + rows, false, false);
        let cancelled = sent.min(self.garbage);
        self.garbage -= cancelled;
        (rows, sent - cancelled)
    }

    /// Random taps seldom clear a row, so it takes the tidiest of many plans.
    fn plan(&self, random: &mut TestRng) -> Plan {
        let choices =
            [Left, Right, TurnLeft, TurnRight, Left, Right, TurnLeft, TurnRight, Soft, Hold];
        let mut any = || -> Plan {
            let drift = [Left, Right][random.random_range(..2usize)];
            let drifts = random.random_range(..6usize);
            std::array::from_fn(|place| match place {
                _ if (HIGH_TAPS - drifts..HIGH_TAPS).contains(&place) => Some(drift),
                _ => choices.get(random.random_range(..14usize)).copied(),
            })
        };
        let mess = |plan: &Plan| {
            let mut trial = self.clone();
            plan[..HIGH_TAPS].iter().flatten().for_each(|&action| trial.act(action));
            trial.piece = trial.field.dropped(trial.piece);
            plan[HIGH_TAPS..].iter().flatten().for_each(|&action| trial.act(action));
            let top = trial.field.dropped(trial.piece).squares().iter().map(|it| it.1).sum::<i32>();
            trial.land();
            let covered = |rows: &[[char; WIDTH]]| {
                (0..WIDTH).filter(|&x| rows[0][x] == '.' && rows[1][x] != '.').count()
            };
            16 * trial.field.0.windows(2).map(covered).sum::<usize>() + top as usize
        };
        (0..40).map(|_| any()).min_by_key(mess).unwrap()
    }

    fn picture(&self) -> Vec<[char; WIDTH]> {
        let mut field = self.field.clone();
        field.put(&self.field.dropped(self.piece).squares(), ':');
        field.put(&self.piece.squares(), self.piece.kind);
        field.0[..DRAWN_ROWS].to_vec()
    }
}

#[derive(Debug, Default)]
struct Tally {
    moves: usize,
    cleared: usize,
    raised: usize,
    worst_frame: u32,
}

/// Until a stack is so high that a piece might land by itself. Twins make the same moves at once.
fn play(
    game: &mut Game,
    players: &mut [Player],
    are_twins: bool,
    random: &mut TestRng,
    tally: &mut Tally,
) {
    game.settle();
    for _ in 0..150 {
        for (number, player) in players.iter_mut().enumerate() {
            player.piece = Piece::new(game.kind(number, "PIECE"));
            player.next = game.queue(number).chars().next().unwrap();
        }
        let mut plans: Vec<Plan> = players.iter().map(|player| player.plan(random)).collect();
        if are_twins {
            plans[1] = plans[0];
        }
        for place in 0..=HIGH_TAPS + LOW_TAPS {
            let mut keys = Vec::new();
            for (number, player) in players.iter_mut().enumerate() {
                assert_eq!(game.squares(number), player.piece.squares());
                assert_eq!(game.well(number), player.picture());
                if place == HIGH_TAPS {
                    player.piece = player.field.dropped(player.piece);
                    game.set(number, "BOX_Y", &[player.piece.top as u8]);
                }
                let action = plans[number].get(place).copied().unwrap_or(Some(Hard));
                action.into_iter().for_each(|action| player.act(action));
                keys.extend(action.map(|action| game.key(number, action)));
            }
            tally.moves += keys.len();
            game.tap_keys(&keys.join("+"));
        }
        let mut rises = Vec::new();
        for number in 0..players.len() {
            let (rows, sent) = players[number].land();
            rises.push(rows == 0 && players[number].garbage > 0);
            players.get_mut(1 - number).into_iter().for_each(|other| other.garbage += sent);
            tally.cleared += rows;
        }
        if !game.settle()
            || players.iter().any(|player| player.field.height() + player.garbage > 18)
        {
            return;
        }
        for (number, player) in players.iter_mut().enumerate() {
            let field = game.field(number);
            let rows = if rises[number] { std::mem::take(&mut player.garbage) } else { 0 };
            let mut garbage = ['x'; WIDTH];
            garbage[field.0[0].iter().position(|&square| square == '.').unwrap()] = '.';
            player.field.0.splice(..0, vec![garbage; rows]);
            player.field.0.truncate(HEIGHT);
            assert_eq!((field, game.score(number)), (player.field.clone(), player.score));
            tally.raised += rows;
        }
    }
}

fn play_many(players: usize, are_twins: bool) -> Tally {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[players as u8; 32]);
    let (mut game, mut tally) = (Game::weightless(players), Tally::default());
    while tally.moves < 750 * depth() {
        play(&mut game, &mut vec![Player::new(); players], are_twins, &mut random, &mut tally);
        tally.worst_frame = tally.worst_frame.max(game.worst_frame());
        game.frames(22);
        if game.value("dpeek scene == playing") == 1 {
            game.tap_keys("enter");
        }
        game.await_menu();
        if game.value("dpeek scene == signing") == 1 {
            game.choose("enter");
        }
        game.choose("0");
        game.start(players);
    }
    println!("{tally:?}");
    assert!(tally.cleared > 10 * depth() && tally.worst_frame < FRAME, "{tally:?}");
    tally
}

#[test]
fn one_player_agrees_with_the_model() {
    assert_eq!(play_many(1, false).raised, 0);
}

#[test]
fn so_do_two_who_send_each_other_garbage() {
    assert!(play_many(2, false).raised > depth());
}

#[test]
fn and_two_who_do_everything_in_the_same_frame() {
    assert_eq!(play_many(2, true).raised, 0);
}
