//! Measures the effect of holding one key, against a run in which no key is held.
//!
//! A key that is down changes a program's timing even if it means nothing, so a sprite may be drawn
//! a frame sooner or later. A cell therefore counts as changed only if it shows something that the
//! run with no key did not show there at any nearby time.

use super::branches::{Branches, Taking};
use super::cells::{Bounds, CellSet, Position, Shot, centre_of};
use super::experiment::{Moment, SHOTS_AFTER, SHOTS_HELD, Timing};
use super::scroll;
use crate::emulator::Input;
use crate::formats::digest;
use crate::hardware::machine::{RAM_START, SCREEN};
use crate::trials::task::pause;

const SHOTS: usize = SHOTS_HELD + SHOTS_AFTER;
/// The pictures at which memory and the CPU are compared while the key is held. They are early, so
/// that little has happened yet but the reading of the key.
const EARLY_SHOTS: [usize; 2] = [1, 3];
/// The pictures at which the changes in the program's variables are measured.
const SHIFT_SHOTS: [usize; 3] = [2, 4, SHOTS_HELD];
/// The picture from which the last part of a run is counted.
const LATE_SHOT: usize = SHOTS_HELD + 1;
/// The pictures up to which branches are recorded. Later ones would mostly differ by chance.
const TRACED_SHOTS: usize = 3;
/// Memory is compared in chunks of this many bytes. A chunk with more than a few differences is
/// taken for a buffer of graphics, and is left out.
const CHUNK: usize = 128;
const MOST_VARIABLES_IN_A_CHUNK: usize = 20;
/// The fewest bytes that a busy program changes in the last part of a run.
const LEAST_BUSY: usize = 12;
/// The most pictures of one run that are searched for scrolling.
const SCROLL_SEARCHES: usize = 3;

/// What the program does when no key is held.
pub struct Baseline {
    /// The screen at the start, and after each frame.
    shots: Vec<Shot>,
    /// RAM at the start, and at the time of each picture that is taken with a key held.
    rams: Vec<Vec<u8>>,
    /// The cells that change by themselves.
    pub animated: CellSet,
    /// The number of bytes of RAM that changed in the last part of the run.
    pub late_activity: usize,
    /// Whether the program had left the game a little before the end of a run, and a little after.
    has_left_game: [bool; 2],
    /// Whether the program came to its end.
    pub ends: bool,
    branches: Branches,
}

impl Baseline {
    pub async fn measure(moment: &Moment) -> Self {
        let mut experiment = moment.start();
        let length = SHOTS * moment.interval;
        let mut baseline = Self {
            shots: vec![experiment.shot()],
            rams: vec![experiment.ram().to_vec()],
            animated: CellSet::default(),
            late_activity: 0,
            has_left_game: [false; 2],
            ends: false,
            branches: Branches::default(),
        };
        for frame in 1..=length + tolerance(length) {
            experiment.trace(1, &mut baseline.branches).await;
            let shot = experiment.shot();
            baseline.animated = baseline.animated | shot.cells_unlike(&baseline.shots[frame - 1]);
            baseline.shots.push(shot);
            if frame.is_multiple_of(moment.interval) {
                baseline.rams.push(experiment.ram().to_vec());
            }
            if frame == length - tolerance(length) {
                baseline.has_left_game[0] = experiment.has_left_game();
            }
        }
        baseline.ends = experiment.has_ended() && !moment.start().has_ended();
        baseline.has_left_game[1] = experiment.has_left_game();
        baseline.late_activity = bytes_unlike(&baseline.rams[LATE_SHOT], &baseline.rams[SHOTS]);
        baseline
    }

    /// Of the cells in which `shot` is `unlike` the baseline at `frame`, those that are also unlike it
    /// at every nearby frame.
    fn novel_cells(&self, shot: &Shot, frame: usize, unlike: CellSet) -> CellSet {
        let nearby = &self.shots[frame.saturating_sub(tolerance(frame))..=frame + tolerance(frame)];
        let is_novel = |&cell: &Position| {
            !self.animated.contains(cell) || nearby.iter().all(|it| it.difference(shot, cell) != 0)
        };
        unlike.iter().filter(is_novel).collect()
    }
}

/// By how many frames a key may have shifted the program's timing, after this many frames.
fn tolerance(frame: usize) -> usize {
    2 + frame / 10
}

/// A variable at one moment of a run: the number of the picture, and the variable's address.
pub type Sample = (usize, u16);

/// What holding an input, and then releasing it, did.
#[derive(Clone, Default)]
pub struct Effect {
    /// A digest of all the pictures. Inputs that mean the same have the same digest.
    pub pictures: u64,
    /// The cells that showed something new at any time, and those that still did at the end.
    pub changed: CellSet,
    pub changed_at_end: CellSet,
    /// The cells that showed something new at the moment when the input was released.
    pub changed_when_released: CellSet,
    /// A fingerprint of the path that the CPU had taken, at each of the `EARLY_SHOTS`.
    pub timing: [Timing; EARLY_SHOTS.len()],
    /// The branches that the program took soon after the press, and never took with no key held.
    pub branches: Vec<Taking>,
    /// The most cells that showed something new at one time.
    pub most_changed: usize,
    /// For each picture, the cells that showed something new, and the pixels that differed in them.
    pixels: Vec<Vec<(Position, u64)>>,
    /// The way that the scenery scrolled, as a sum of votes for right and for down.
    pub scroll: (i32, i32),
    /// The bytes outside the screen that differed soon after the press, and at the end. Each is an
    /// address, with the bits that differed.
    pub early_bytes: Vec<(u16, u8)>,
    pub final_bytes: Vec<(u16, u8)>,
    /// How far each variable was from its value with no key held, at each of the `SHIFT_SHOTS`.
    pub shifts: Vec<(Sample, i8)>,
    /// The number of bytes of RAM that changed in the last part of the run.
    pub late_activity: usize,
    /// Whether the input made the program go to the tape or the disk, or end.
    pub leaves_game: bool,
    /// Whether most of what the screen would have shown was gone at the end.
    pub replaces_picture: bool,
}

impl Effect {
    pub async fn measure(inputs: &[Input], moment: &Moment, baseline: &Baseline) -> Self {
        let mut effect = Self::default();
        let mut experiment = moment.start();
        let mut late_ram = Vec::new();
        let mut scroll_searches = 0;
        let mut branches = Branches::default();
        experiment.set(inputs, true);
        for number in 1..=SHOTS {
            if number <= TRACED_SHOTS {
                experiment.trace(moment.interval, &mut branches).await;
            } else {
                experiment.wait(moment.interval).await;
            }
            let frame = number * moment.interval;
            let shot = experiment.shot();
            let usual = &baseline.shots[frame];
            let novel = baseline.novel_cells(&shot, frame, shot.cells_unlike(usual));
            effect.add_picture(&shot, usual, novel);
            if number <= SHOTS_HELD
                && scroll_searches < SCROLL_SEARCHES
                && scroll::is_possible(novel)
            {
                scroll_searches += 1;
                let (right, down) = scroll::between(usual, &shot, novel).unwrap_or_default();
                effect.scroll = (effect.scroll.0 + right.signum(), effect.scroll.1 + down.signum());
                pause().await;
            }
            if SHIFT_SHOTS.contains(&number) {
                effect.add_shifts(number, experiment.ram(), &baseline.rams[number]);
            }
            if let Some(index) = EARLY_SHOTS.iter().position(|&early| early == number) {
                effect
                    .early_bytes
                    .extend(variables_unlike(experiment.ram(), &baseline.rams[number]));
                effect.early_bytes.sort_by_key(|(address, _)| *address);
                effect.early_bytes.dedup_by_key(|(address, _)| *address);
                effect.timing[index] = experiment.timing();
            } else if number == SHOTS_HELD {
                effect.changed_when_released = novel;
                experiment.set(inputs, false);
            } else if number == LATE_SHOT {
                late_ram = experiment.ram().to_vec();
            }
        }
        let usual = &baseline.shots[SHOTS * moment.interval];
        effect.replaces_picture = usual.is_mostly_replaced_by(&experiment.shot());
        effect.branches = branches.without(&baseline.branches);
        effect.final_bytes = variables_unlike(experiment.ram(), &baseline.rams[SHOTS]);
        effect.late_activity = bytes_unlike(&late_ram, experiment.ram());
        effect.leaves_game = !baseline.has_left_game.contains(&experiment.has_left_game());
        effect
    }

    fn add_picture(&mut self, shot: &Shot, usual: &Shot, novel: CellSet) {
        let mut summary = Vec::from(self.pictures.to_le_bytes());
        let differences = Vec::from_iter(novel.iter().map(|it| (it, shot.difference(usual, it))));
        for (cell, pixels) in &differences {
            summary.extend([cell.0 as u8, cell.1 as u8]);
            summary.extend(pixels.to_le_bytes());
        }
        self.pictures = digest(&summary);
        self.pixels.push(differences);
        self.changed = self.changed | novel;
        self.changed_at_end = novel;
        self.most_changed = self.most_changed.max(novel.len());
    }

    fn add_shifts(&mut self, shot: usize, ram: &[u8], usual: &[u8]) {
        for (address, _) in variables_unlike(ram, usual) {
            let offset = usize::from(address - RAM_START);
            let amount = ram[offset].wrapping_sub(usual[offset]).cast_signed();
            self.shifts.push(((shot, address), amount));
        }
    }

    /// The bounds of the pixels that changed in these cells.
    pub fn bounds_in(&self, cells: CellSet) -> Option<Bounds> {
        Bounds::of(self.pixels.iter().flatten().copied().filter(|(cell, _)| cells.contains(*cell)))
    }

    /// The centre of the pixels that differed in these cells, in each picture with the input held.
    pub fn centres_in(&self, cells: CellSet) -> impl Iterator<Item = [f32; 2]> {
        self.pixels[..SHOTS_HELD].iter().filter_map(move |differences| {
            centre_of(differences.iter().copied().filter(|(cell, _)| cells.contains(*cell)))
        })
    }
}

/// The variables in which two copies of RAM differ, each as an address and the bits that differ.
fn variables_unlike(ram: &[u8], other: &[u8]) -> Vec<(u16, u8)> {
    let is_of_variables = |bytes: &Vec<(u16, u8)>| {
        bytes.len() <= MOST_VARIABLES_IN_A_CHUNK && !SCREEN.contains(&bytes[0].0)
    };
    differing_chunks(ram, other).filter(is_of_variables).flatten().collect()
}

/// Whether a program that changes this many bytes of RAM has almost stopped, if it is usually busy.
pub fn is_frozen(activity: usize, usual: usize) -> bool {
    usual >= LEAST_BUSY && 4 * activity < usual
}

/// The number of bytes of RAM that a program changes from a moment on, in the time of `late_activity`.
pub async fn activity(moment: &Moment) -> usize {
    let mut experiment = moment.start();
    let before = experiment.ram().to_vec();
    experiment.wait((SHOTS - LATE_SHOT) * moment.interval).await;
    bytes_unlike(&before, experiment.ram())
}

fn bytes_unlike(ram: &[u8], other: &[u8]) -> usize {
    differing_chunks(ram, other).map(|bytes| bytes.len()).sum()
}

/// The differences in each chunk of RAM that has any, as addresses and the bits that differ.
fn differing_chunks<'a>(
    ram: &'a [u8],
    other: &'a [u8],
) -> impl Iterator<Item = Vec<(u16, u8)>> + 'a {
    let chunks =
        (RAM_START..=u16::MAX).step_by(CHUNK).zip(ram.chunks(CHUNK).zip(other.chunks(CHUNK)));
    chunks.filter(|(_, (one, other))| one != other).map(|(start, (one, other))| {
        let bits = one.iter().zip(other).map(|(one, other)| one ^ other);
        (start..=u16::MAX).zip(bits).filter(|(_, bits)| *bits != 0).collect()
    })
}
