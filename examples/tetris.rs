//! A bot that plays the original Tetris. It tries each move on a clone, and keeps the one that
//! leaves the pile lowest. Run it with `cargo run --release --example tetris`.

use spectris::{Model, Spectrum};

/// Adds up how far each solid cell, which the game prints as an L, is from the floor.
fn height(game: &Spectrum) -> usize {
    let screen = game.text();
    screen.lines().rev().enumerate().map(|(row, cells)| row * cells.matches('L').count()).sum()
}

/// Presses the keys, at the game's pace of one a second, and runs until the score changes.
fn play(mut game: Spectrum, keys: &str) -> anyhow::Result<Spectrum> {
    let score =
        |game: &Spectrum| game.text().lines().find(|it| it.contains("Score")).map(String::from);
    let before = score(&game);
    for key in keys.split_whitespace().chain(["space"]) {
        game.run_steps([&format!("press {key}"), "wait 40"])?;
    }
    while score(&game) == before {
        game.run_frames(25);
    }
    game.run_frames(50);
    Ok(game)
}

fn main() -> anyhow::Result<()> {
    let mut game = Spectrum::new(Model::Spectrum48K);
    game.open("tetris.tap", include_bytes!("../tapes/tetris.tap"))?;
    game.run_steps(["type RUN 30", "wait-for Score", "wait 50"])?;
    for _piece in 0..8 {
        let shifts = (0..5).flat_map(|cells| ["o ".repeat(cells), "p ".repeat(cells + 1)]);
        let moves = shifts.flat_map(|shift| [format!("q {shift}"), shift]);
        let tries: Result<Vec<_>, _> = moves.map(|keys| play(game.clone(), &keys)).collect();
        game = tries?.into_iter().min_by_key(height).unwrap_or(game);
    }
    print!("{}", game.text());
    Ok(())
}
