//! The steps that test a program, and those that read the screen for them.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::step::Aspect;
use super::waiting::StepFailed;
use crate::debug::Expression;
use crate::firmware::screen_text;
use crate::formats::{Media, png};
use crate::hardware::machine::{COLUMNS, Picture, ROWS, SCREEN, attribute_address, bitmap_address};
use crate::session::Session;
use crate::store::files::{self, Files};
use crate::text::diagnostics::InFile;

/// The most groups of differing cells that a failed `expect-screen` lists. A group is a run of
/// adjacent cells in one row.
const MAX_RUNS: usize = 12;

pub fn assert(condition: &Expression, session: &Session) -> Result<()> {
    let scope = session.debugger().scope_for_tests(session.emulator().machine());
    if !scope.holds(condition) {
        bail!(StepFailed::new(with_values("that is false", condition, session), session));
    }
    Ok(())
}

/// Appends the values that a condition depends on to a message about the condition.
pub fn with_values(words: &str, condition: &Expression, session: &Session) -> String {
    match session.debugger().scope_for_tests(session.emulator().machine()).explanation(condition) {
        values if values.is_empty() => words.to_owned(),
        values => format!("{words}: {values}"),
    }
}

/// The screen as 24 lines of text, showing each cell's character, ink or paper as `aspect` says. A
/// colour is a hex digit, in which BRIGHT adds 8.
pub fn cells(aspect: Aspect, session: &Session) -> String {
    let memory = session.emulator().machine().memory();
    if aspect == Aspect::Graphics {
        return screen_text::rows_with_graphics(memory)
            .iter()
            .flat_map(|row| [row.trim_end(), "\n"])
            .collect();
    }
    let digit = |row, column| {
        let colours = screen_text::colours(memory, row, column);
        let colour = if aspect == Aspect::Ink { colours.ink } else { colours.paper };
        format!("{:X}", colour + 8 * u8::from(colours.is_bright))
    };
    (0..ROWS)
        .map(|row| String::from_iter((0..COLUMNS).map(|column| digit(row, column))) + "\n")
        .collect()
}

pub fn expect_screen(files: Files, path: &Path, session: &mut Session) -> Result<()> {
    let bytes = files.read(path)?;
    let (cells, is_border_different) = if png::is_png(&bytes) {
        compare_pixels(&bytes, &session.next_picture()).with_context(|| InFile::new(path))?
    } else {
        (compare_memory(files, path, session)?, false)
    };
    let mut differences = Vec::new();
    for run in cells.chunk_by(|one, next| (one.0, one.1 + 1) == *next) {
        let (row, first) = run[0];
        let (_, last) = run[run.len() - 1];
        let columns = if first == last {
            format!("column {first}")
        } else {
            format!("columns {first}-{last}")
        };
        differences.push(format!("row {row} {columns}"));
    }
    if differences.len() > MAX_RUNS {
        differences.splice(MAX_RUNS.., [format!("others, {} cells in all", cells.len())]);
    }
    differences.extend(is_border_different.then(|| "the border".to_owned()));
    if !differences.is_empty() {
        bail!(StepFailed::new(
            format!("the screen differs at {}", differences.join("; ")),
            session
        ));
    }
    Ok(())
}

/// The row and the column of each screen cell in which `differs(pixel_line, column)` is true for
/// any of its eight pixel lines.
fn differing(differs: impl Fn(usize, usize) -> bool) -> Vec<(usize, usize)> {
    let cells = (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (row, column)));
    cells
        .filter(|&(row, column)| (8 * row..8 * row + 8).any(|line| differs(line, column)))
        .collect()
}

fn compare_memory(files: Files, path: &Path, session: &mut Session) -> Result<Vec<(usize, usize)>> {
    let Media::Screen(wanted) = files::read_media(files, path, session.reports())?.media else {
        return Err(InFile::new(path).says("this is neither an SCR screen nor a PNG"));
    };
    let memory = session.emulator().machine().memory();
    let differs =
        |at: u16| memory.screen_from(at)[0] != wanted.bytes()[usize::from(at - SCREEN.start)];
    Ok(differing(|line, column| {
        differs(bitmap_address(line, column)) || differs(attribute_address(line, column))
    }))
}

/// Compares the picture with a PNG. Returns the row and column of each cell that differs, and
/// whether the border differs. That flag is false if the PNG has no border.
fn compare_pixels(file: &[u8], picture: &Picture) -> Result<(Vec<(usize, usize)>, bool)> {
    let [columns, lines] = Picture::PAPER;
    let (size, wanted) = png::read(file, Picture::WIDTH * Picture::HEIGHT)?;
    let has_border = size == (Picture::WIDTH, Picture::HEIGHT);
    ensure!(
        has_border || size == (columns.len(), lines.len()),
        "the PNG must be 320x240, as `save` writes, or 256x192"
    );
    let shown: Vec<_> = (0..Picture::HEIGHT).map(|y| picture.line(y)).collect();
    let (left, top) = if has_border { (0, 0) } else { (columns.start, lines.start) };
    let differs = |x: usize, y: usize| shown[y][x] != wanted[(y - top) * size.0 + x - left];
    let cells = differing(|line, column| {
        (0..8).any(|x| differs(columns.start + 8 * column + x, lines.start + line))
    });
    let mut border = (0..Picture::HEIGHT).flat_map(|y| (0..Picture::WIDTH).map(move |x| (x, y)));
    let is_different = has_border
        && border.any(|(x, y)| !(columns.contains(&x) && lines.contains(&y)) && differs(x, y));
    Ok((cells, is_different))
}
