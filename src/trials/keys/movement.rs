//! Judges from the picture whether two inputs move the player in opposite ways.
//!
//! Both inputs change the cells where the player stood, and each changes cells on its own side of
//! that place. So the bounds of the one's changes lie further left, or further up, than the other's,
//! at both ends. That holds whether the player is drawn in ink or is a hole in a pattern, and whether
//! or not it turns round first. If the scenery scrolls instead, it goes the opposite way to the player.

use super::cells::{Axis, Bounds, CellSet};
use super::survey::Response;

/// The score for movement that is clearly seen both ways.
pub const CLEAR: i32 = 10;
/// The score for movement both ways that also goes some way along the other axis.
pub const FAIRLY_CLEAR: i32 = 7;
/// The fewest pixels that count as movement.
const LEAST_MOVE: i32 = 2;
/// The most cells that a player and its path can cover. A larger change is of the whole scene.
const LARGEST_PATH: usize = 130;
/// The most separate changes of one input that are compared. The largest are taken.
const MOST_CLUSTERS: usize = 6;

/// One group of neighbouring cells that an input changed.
#[derive(Clone, Copy)]
pub struct Trace {
    pub cells: CellSet,
    pub bounds: Bounds,
    /// Those of the cells that were still changed when the input was released, or at the end.
    lasting: CellSet,
}

impl Trace {
    /// Whether most of the change was still there when the input was released, or at the end.
    pub fn lasts(&self) -> bool {
        2 * self.lasting.len() > self.cells.len()
    }
}

pub fn traces(response: &Response) -> Vec<Trace> {
    let mut clusters = response.cells.clusters();
    clusters.retain(|cells| cells.len() <= LARGEST_PATH);
    clusters.sort_by_key(|cells| std::cmp::Reverse(cells.len()));
    let trace = |cells: CellSet| {
        let lasting =
            cells & (response.effect.changed_at_end | response.effect.changed_when_released);
        Some(Trace { cells, bounds: response.effect.bounds_in(cells)?, lasting })
    };
    clusters.into_iter().take(MOST_CLUSTERS).filter_map(trace).collect()
}

/// What the picture says about a pair of inputs.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    /// Up to `CLEAR` if the first input moves the player left or up and the second the opposite way,
    /// and down to `-CLEAR` if the reverse.
    pub score: i32,
    /// The traces that the two inputs left, if the player is a sprite.
    pub traces: Option<[Trace; 2]>,
}

pub fn of_pair(axis: Axis, pair: [(&Response, &[Trace]); 2]) -> Evidence {
    let [(first, first_traces), (second, second_traces)] = pair;
    let mut best = Evidence::default();
    for one in first_traces {
        for other in second_traces.iter().filter(|other| other.cells.overlaps(one.cells.grown())) {
            let score = of_traces(axis, one, other);
            if best.traces.is_none() || score.abs() > best.score.abs() {
                best = Evidence { score, traces: Some([*one, *other]) };
            }
        }
    }
    match [first, second].map(|response| scrolled(axis, response)) {
        [0, 0] => best,
        // One input may move the sprite back across the screen, while the other scrolls.
        [first, second] => Evidence { score: (first - second) * CLEAR / 2, ..best },
    }
}

/// 1 if the scenery went right or down, -1 if it went left or up, and otherwise 0.
pub fn scrolled(axis: Axis, response: &Response) -> i32 {
    let (right, down) = response.effect.scroll;
    let (along, across) = if axis == Axis::Horizontal { (right, down) } else { (down, right) };
    if along.abs() >= across.abs() { along.signum() } else { 0 }
}

fn of_traces(axis: Axis, one: &Trace, other: &Trace) -> i32 {
    let offsets =
        |axis| [0, 1].map(|end| other.bounds.along(axis)[end] - one.bounds.along(axis)[end]);
    let [near, far] = offsets(axis);
    let sign = (near + far).signum();
    let along = (near + far).abs();
    let across: i32 = offsets(axis.other()).iter().map(|offset| offset.abs()).sum();
    let is_two_sided = (sign * near).min(sign * far) >= LEAST_MOVE;
    // A missile also leaves a trace, but the player is still where it was.
    let both_have_moved = !one.lasting.is_empty() && one.lasting.grown().overlaps(other.lasting);
    let score = match is_two_sided {
        _ if along < 2 * LEAST_MOVE || across > 2 * along => 0,
        true if across > along => 4,
        true if 2 * across > along => FAIRLY_CLEAR,
        true => CLEAR,
        false if across > along => 0,
        false => 4,
    };
    sign * if both_have_moved { score } else { score * 6 / 10 }
}
