//! Where the television's beam is, and a picture of when in a frame the program wrote what.

use std::sync::Arc;

use super::breakpoints::Breakpoints;
use super::labels::Labels;
use super::observer::{Move, Observer, Pace};
use crate::hardware::machine::{
    Access, AccessKind, COLUMNS, Machine, Model, Picture, ROWS, SCREEN, Watch,
};
use crate::hardware::machine::{attribute_address, bitmap_address};

/// The beam crosses this many pixels in a T-state.
const PIXELS_PER_T_STATE: usize = 2;
/// The width of the left border in pixels. A scan line is counted as starting this far left of the
/// paper.
const LEFT_BORDER: usize = 48;
const SCALE: usize = 2;
/// The colour of the blanking periods, in which the beam draws nothing.
const BLANKING: u32 = 0x18181C;

/// The kinds of write that the beam picture marks. `LEGEND` gives each kind its colour.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Written {
    Border,
    AheadOfBeam,
    BehindBeam,
    Watched,
}

const LEGEND: [(Written, &str, u32); 4] = [
    (Written::AheadOfBeam, "green: the screen, ahead of the beam", 0x30FF60),
    (Written::BehindBeam, "red: the screen, behind the beam", 0xFF3030),
    (Written::Border, "yellow: the border's colour", 0xFFE020),
    (Written::Watched, "magenta: a watched place", 0xFF40FF),
];

/// The beam's column and line at a T-state of the frame, in pixels from the paper's top left corner.
pub fn position(time: u32, model: &Model) -> [isize; 2] {
    let margin = (LEFT_BORDER / PIXELS_PER_T_STATE) as isize;
    let length = model.line_length as isize;
    let elapsed = time as isize - model.paper_start as isize + margin;
    [
        PIXELS_PER_T_STATE as isize * (elapsed.rem_euclid(length) - margin),
        elapsed.div_euclid(length),
    ]
}

/// An observer that records one frame's writes to the screen, the border and watched addresses,
/// each with the T-state at which its instruction ended.
pub struct FrameWrites<'a> {
    breakpoints: Breakpoints,
    labels: &'a Labels,
    watch: Arc<Watch>,
    /// For each byte of screen memory, its x and y in pixels from the paper's top left corner. An
    /// attribute byte has the position of its cell's top line.
    positions: Vec<[isize; 2]>,
    border: Option<u8>,
    /// Each write's kind, its T-state in the frame, and its position if it was to the screen.
    writes: Vec<(Written, u32, Option<[isize; 2]>)>,
}

impl<'a> FrameWrites<'a> {
    pub fn new(breakpoints: &Breakpoints, labels: &'a Labels, machine: &Machine) -> Self {
        let screens = SCREEN.flat_map(|value| super::Address::from(value).aliases());
        let screens = screens.map(|value| (AccessKind::Write, value));
        // The ULA answers every even port.
        let ports = (0..=u16::MAX).step_by(2).map(|port| (AccessKind::Out, port));
        let watch =
            Arc::new(Watch::of(screens.chain(ports).chain(breakpoints.watched_accesses(machine))));
        let mut positions = vec![[0; 2]; SCREEN.len()];
        for (line, column) in
            (0..8 * ROWS).rev().flat_map(|line| (0..COLUMNS).map(move |it| (line, it)))
        {
            for address in [bitmap_address(line, column), attribute_address(line, column)] {
                positions[usize::from(address - SCREEN.start)] =
                    [8 * column as isize, line as isize];
            }
        }
        let breakpoints = breakpoints.clone();
        Self { breakpoints, labels, watch, positions, border: None, writes: Vec::new() }
    }

    /// The picture's legend: a line for each colour, with its number of writes.
    pub fn legend(&self) -> String {
        let count = |kind| self.writes.iter().filter(|write| write.0 == kind).count();
        LEGEND.map(|(kind, words, _)| format!("{:5}  {words}\n", count(kind))).concat()
    }

    /// Draws the whole frame, blanking included, and returns its width and its pixels. A dot shows
    /// where the beam was at each write, and a tint shows the part of the screen that was written.
    /// `shown` is the Spectrum's picture, which is dimmed to make the background.
    pub fn picture(&self, shown: &Picture, model: &Model) -> (usize, Vec<u32>) {
        let width = PIXELS_PER_T_STATE * model.line_length as usize;
        let top = position(0, model)[1];
        let mut pixels = vec![BLANKING; width * (model.lines as usize + 1)];
        let mut paint = |[column, line]: [isize; 2], colour: &dyn Fn(u32) -> u32| {
            let at = (line - top) * width as isize + column + LEFT_BORDER as isize;
            if let Some(pixel) = usize::try_from(at).ok().and_then(|at| pixels.get_mut(at)) {
                *pixel = colour(*pixel);
            }
        };
        let quarter = |colour: u32| colour >> 2 & 0x3F3F3F;
        let corner = Picture::PAPER.map(|range| range.start as isize);
        for y in 0..Picture::HEIGHT {
            for (x, colour) in (0..).zip(shown.line(y)) {
                paint([x - corner[0], y as isize - corner[1]], &|_| quarter(colour) + 0x202020);
            }
        }
        for (kind, _, colour) in LEGEND {
            let own = self.writes.iter().filter(|write| write.0 == kind);
            for [column, line] in own.filter_map(|write| write.2) {
                (column..column + 8)
                    .for_each(|x| paint([x, line], &|old| old | quarter(colour) << 1));
            }
        }
        for (kind, _, colour) in LEGEND {
            for &(_, time, _) in self.writes.iter().filter(|write| write.0 == kind) {
                let [column, line] = position(time, model);
                (column..column + 3).for_each(|x| paint([x, line], &|_| colour));
            }
        }
        let enlarged =
            |row: &[u32]| Vec::from_iter(row.iter().flat_map(|&it| [it; SCALE])).repeat(SCALE);
        (SCALE * width, pixels.chunks(width).flat_map(enlarged).collect())
    }
}

impl Observer for FrameWrites<'_> {
    fn pace(&self) -> Pace {
        Pace::EveryStep
    }

    fn watch(&self) -> Option<Arc<Watch>> {
        Some(Arc::clone(&self.watch))
    }

    fn stops_after(&mut self, machine: &Machine, _: Move, _: u64, accesses: &[Access]) -> bool {
        let time = machine.time();
        let screen = machine.memory().paging().screen_bank() as u8;
        for &access in accesses {
            let offset = usize::from(access.address % SCREEN.start);
            let on_screen =
                if access.bank == Some(screen) { self.positions.get(offset) } else { None };
            if let (AccessKind::Write, Some(&[column, line])) = (access.kind, on_screen) {
                let [beam_column, beam_line] = position(time, machine.model());
                let is_ahead = (line, column) > (beam_line, beam_column);
                let kind = if is_ahead { Written::AheadOfBeam } else { Written::BehindBeam };
                self.writes.push((kind, time, Some([column, line])));
            } else if access.kind == AccessKind::Out && access.address.is_multiple_of(2) {
                // The speaker shares the border's port, so record a write only if it changes the
                // colour.
                let colour = access.value % 8;
                if self.border.replace(colour) != Some(colour) {
                    self.writes.push((Written::Border, time, None));
                }
            }
            if self.breakpoints.hit_by_access(access, machine, self.labels).is_some() {
                self.writes.push((Written::Watched, time, None));
            }
        }
        false
    }
}
