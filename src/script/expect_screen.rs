//! Compares the screen with a file, for the step `expect-screen`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::waiting::StepFailed;
use crate::formats::{Media, Screen, png};
use crate::hardware::machine::{COLUMNS, Picture, ROWS, SCREEN, attribute_address, bitmap_address};
use crate::session::Session;
use crate::store::files::{self, Files};
use crate::text::diagnostics::InFile;

/// The most groups of differing cells that a failed `expect-screen` lists. A group is a run of
/// adjacent cells in one row.
const MAX_RUNS: usize = 12;

pub fn expect_screen(files: Files, path: &Path, session: &mut Session) -> Result<()> {
    let bytes = files.read(path)?;
    let comparison = if png::is_png(&bytes) {
        compare_pixels(&bytes, &session.next_picture()).with_context(|| InFile::new(path))?
    } else {
        compare_memory(files, path, session)?
    };
    let Comparison { cells, is_border_different, .. } = &comparison;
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
        let mut reason = format!("the screen differs at {}", differences.join("; "));
        let picture = path.with_extension("diff.png");
        match comparison.as_png().and_then(|file| files.write(&picture, &file)) {
            Ok(()) => reason += &format!("; see {}", picture.display()),
            Err(error) => session.reports().warn(error),
        }
        bail!(StepFailed::new(reason, session));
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

/// How the screen differs from the one that was expected.
struct Comparison {
    /// The row and the column of each cell that differs.
    cells: Vec<(usize, usize)>,
    is_border_different: bool,
    /// The pixels that were expected and those that were found, each as a whole picture with its border.
    pictures: [Vec<u32>; 2],
}

impl Comparison {
    /// Three pictures side by side: what was expected, what was found, and the difference. In that, the
    /// pixels that differ are red, their cells are yellow, and the rest is faint.
    fn as_png(&self) -> Result<Vec<u8>> {
        let [wanted, shown] = &self.pictures;
        let mut marked =
            Vec::from_iter(shown.iter().map(|colour| 0xC0C0C0 + (colour >> 2 & 0x3F3F3F)));
        let [columns, lines] = Picture::PAPER;
        for (line, column) in
            self.cells.iter().flat_map(|&(row, it)| (0..8).map(move |y| (8 * row + y, it)))
        {
            marked[(lines.start + line) * Picture::WIDTH + columns.start + 8 * column..][..8]
                .fill(0xFFFF00);
        }
        for at in (0..marked.len()).filter(|&at| wanted[at] != shown[at]) {
            marked[at] = 0xFF0000;
        }
        let row = |y: usize| {
            [wanted, shown, &marked].map(|it| &it[y * Picture::WIDTH..][..Picture::WIDTH]).concat()
        };
        png::write_pixels(3 * Picture::WIDTH, &Vec::from_iter((0..Picture::HEIGHT).flat_map(row)))
    }
}

fn compare_memory(files: Files, path: &Path, session: &mut Session) -> Result<Comparison> {
    let Media::Screen(wanted) = files::read_media(files, path, session.reports())?.media else {
        return Err(InFile::new(path).says("this is neither an SCR screen nor a PNG"));
    };
    let shown =
        Screen::at_start_of(session.emulator().machine().memory().screen_from(SCREEN.start));
    let differs = |address: u16| {
        let at = usize::from(address - SCREEN.start);
        shown.bytes()[at] != wanted.bytes()[at]
    };
    let cells = differing(|line, column| {
        differs(bitmap_address(line, column)) || differs(attribute_address(line, column))
    });
    let pictures = [&wanted, &shown].map(|it| png::pixels_of(&Picture::still(it.bytes(), 0, None)));
    Ok(Comparison { cells, is_border_different: false, pictures })
}

/// Compares the picture with a PNG. If the PNG has no border, the picture's is taken to be right.
fn compare_pixels(file: &[u8], picture: &Picture) -> Result<Comparison> {
    let [columns, lines] = Picture::PAPER;
    let (size, mut wanted) = png::read(file, Picture::WIDTH * Picture::HEIGHT)?;
    let shown = png::pixels_of(picture);
    if size == (columns.len(), lines.len()) {
        let paper = std::mem::replace(&mut wanted, shown.clone());
        for (y, row) in lines.clone().zip(paper.chunks(columns.len())) {
            wanted[y * Picture::WIDTH..][columns.clone()].copy_from_slice(row);
        }
    } else {
        let is_whole = size == (Picture::WIDTH, Picture::HEIGHT);
        ensure!(is_whole, "the PNG must be 320x240, as `save` writes, or 256x192");
    }
    let differs =
        |x: usize, y: usize| shown[y * Picture::WIDTH + x] != wanted[y * Picture::WIDTH + x];
    let cells = differing(|line, column| {
        (0..8).any(|x| differs(columns.start + 8 * column + x, lines.start + line))
    });
    let mut all = (0..Picture::HEIGHT).flat_map(|y| (0..Picture::WIDTH).map(move |x| (x, y)));
    let is_border_different =
        all.any(|(x, y)| !(columns.contains(&x) && lines.contains(&y)) && differs(x, y));
    Ok(Comparison { cells, is_border_different, pictures: [wanted, shown] })
}
