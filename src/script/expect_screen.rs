//! Compares the screen with a file, for the step `expect-screen`.

use std::path::{Path, PathBuf};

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
/// The pixels in the PNG of a wide picture.
const MOST_PIXELS: usize = 4 * Picture::WIDTH * Picture::HEIGHT;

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
        match write_difference(files, path, &comparison) {
            Ok(picture) => reason += &format!("; see {}", picture.display()),
            Err(error) => session.reports().warn(error),
        }
        bail!(StepFailed::new(reason, session));
    }
    Ok(())
}

/// Writes the picture of a comparison beside the file at `path`, and returns where. It replaces an
/// earlier picture of a comparison, which is known by its shape, but no other file.
fn write_difference(files: Files, path: &Path, comparison: &Comparison) -> Result<PathBuf> {
    let picture = comparison.as_png()?;
    let usual = path.with_extension("diff.png");
    let is_comparison = |file: Vec<u8>| {
        png::read(&file, 3 * MOST_PIXELS).is_ok_and(|(size, _)| {
            [1, 2].map(|it| (3 * it * Picture::WIDTH, it * Picture::HEIGHT)).contains(&size)
        })
    };
    if files.metadata(&usual).is_none() || files.read(&usual).is_ok_and(is_comparison) {
        files.write(&usual, &picture).map(|()| usual)
    } else {
        files.write_new(&usual.with_file_name(""), &files::stem(&usual), "png", &picture)
    }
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
    /// How many of those pixels there are each way for an ordinary pixel: 2 if either picture is wide.
    scale: usize,
}

impl Comparison {
    /// Three pictures side by side: what was expected, what was found, and the difference. In that, the
    /// pixels that differ are red, their cells are yellow, and the rest is faint.
    fn as_png(&self) -> Result<Vec<u8>> {
        let [wanted, shown] = &self.pictures;
        let mut marked =
            Vec::from_iter(shown.iter().map(|colour| 0xC0C0C0 + (colour >> 2 & 0x3F3F3F)));
        let [columns, lines] = Picture::PAPER;
        let width = self.scale * Picture::WIDTH;
        let cell_size = 8 * self.scale;
        for &(row, column) in &self.cells {
            let left = self.scale * columns.start + cell_size * column;
            let top = self.scale * lines.start + cell_size * row;
            for y in top..top + cell_size {
                marked[y * width + left..][..cell_size].fill(0xFFFF00);
            }
        }
        for at in (0..marked.len()).filter(|&at| wanted[at] != shown[at]) {
            marked[at] = 0xFF0000;
        }
        let row = |y: usize| [wanted, shown, &marked].map(|it| &it[y * width..][..width]).concat();
        png::write_pixels(3 * width, &Vec::from_iter((0..marked.len() / width).flat_map(row)))
    }
}

fn compare_memory(files: Files, path: &Path, session: &mut Session) -> Result<Comparison> {
    let Media::Screen(mut wanted) = files::read_media(files, path, session.reports())?.media else {
        return Err(InFile::new(path).says("this is neither an SCR screen nor a PNG"));
    };
    let mut shown = Screen::of_snapshot(&session.emulator().machine().snapshot());
    wanted.ula_plus = None;
    shown.ula_plus = None;
    let cell_of = |screen: &Screen, line, column| {
        let [bits, attribute] = [bitmap_address(line, column), attribute_address(line, column)]
            .map(|address| usize::from(address - SCREEN.start));
        let timex = screen.timex.as_ref().map(|it| (it.mode, it.second[bits]));
        (screen.bytes()[bits], screen.bytes()[attribute], timex)
    };
    let cells =
        differing(|line, column| cell_of(&shown, line, column) != cell_of(&wanted, line, column));
    let pictures = [wanted.picture(), shown.picture()];
    let is_wide = pictures.iter().any(Picture::is_wide);
    let pictures = pictures.map(|it| png::pixels_of(&it, is_wide));
    Ok(Comparison { cells, is_border_different: false, pictures, scale: 1 + usize::from(is_wide) })
}

/// Compares the picture with a PNG. If the PNG has no border, the picture's is taken to be right.
fn compare_pixels(file: &[u8], picture: &Picture) -> Result<Comparison> {
    let (size, mut wanted) = png::read(file, MOST_PIXELS)?;
    let is_wide = size.0 > Picture::WIDTH;
    let scale = 1 + usize::from(is_wide);
    let [columns, lines] = Picture::PAPER.map(|range| scale * range.start..scale * range.end);
    let width = scale * Picture::WIDTH;
    let height = scale * Picture::HEIGHT;
    let shown = png::pixels_of(picture, is_wide);
    if size == (columns.len(), lines.len()) {
        let paper = std::mem::replace(&mut wanted, shown.clone());
        for (y, row) in lines.clone().zip(paper.chunks(columns.len())) {
            wanted[y * width..][columns.clone()].copy_from_slice(row);
        }
    } else {
        let sizes = "the PNG must be 320x240, as `save` writes, or 256x192, or twice either size";
        ensure!(size == (width, height), sizes);
    }
    let differs = |x: usize, y: usize| shown[y * width + x] != wanted[y * width + x];
    let cells = differing(|line, column| {
        (0..8 * scale)
            .any(|x| differs(columns.start + 8 * scale * column + x, lines.start + scale * line))
    });
    let mut all = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let is_border_different =
        all.any(|(x, y)| !(columns.contains(&x) && lines.contains(&y)) && differs(x, y));
    Ok(Comparison { cells, is_border_different, pictures: [wanted, shown], scale })
}
