//! Judges from the picture which way an input moves the player.
//!
//! Two opposite inputs both change the cells where the player stood, and each changes cells on its own
//! side of that place. So the bounds of the one's changes lie further left, or further up, than the
//! other's, at both ends. The centre of an input's changes also drifts away from where they began. Both
//! hold whether the player is drawn in ink or is a hole in a pattern, and whether or not it turns round
//! first. If the scenery scrolls instead, it goes the opposite way to the player.

use super::cells::{Axis, Bounds, CellSet};
use super::response::Response;

/// The fewest pixels between two bounds that count as movement.
const LEAST_MOVE: i32 = 2;
/// The most cells that a player and its path can cover. A larger change is of the whole scene.
const LARGEST_PATH: usize = 130;
/// The most cells of a path that is surely a sprite's. A larger one may be the view from a cockpit.
const LARGEST_SPRITE_PATH: usize = 60;
/// The most separate changes of one input that are compared. The largest are taken.
const MOST_CLUSTERS: usize = 6;

/// One group of neighbouring cells that an input changed.
#[derive(Clone, Copy)]
pub struct Trace {
    pub cells: CellSet,
    pub bounds: Bounds,
    /// Those of the cells that were still changed when the input was released, or at the end.
    lasting: CellSet,
    /// How far right and down the centre of the change got from where it began, in pixels.
    drift: [f32; 2],
}

impl Trace {
    /// Whether most of the change was still there when the input was released, or at the end.
    pub fn lasts(&self) -> bool {
        2 * self.lasting.len() > self.cells.len()
    }

    /// 1 if a sprite went right or down, -1 if it went left or up, and 0 if it went along the other axis
    /// or nowhere.
    pub fn heading(&self, axis: Axis) -> f32 {
        let along = self.drift[axis as usize];
        let across = self.drift[axis.other() as usize];
        let is_clear = along.abs() >= across.abs().max(1.0);
        if is_clear && self.cells.len() <= LARGEST_SPRITE_PATH { along.signum() } else { 0.0 }
    }
}

pub fn traces(response: &Response) -> Vec<Trace> {
    let effect = &response.effect;
    let mut clusters = response.cells.clusters();
    clusters.retain(|cells| cells.len() <= LARGEST_PATH);
    clusters.sort_by_key(|cells| std::cmp::Reverse(cells.len()));
    let trace = |cells: CellSet| {
        Some(Trace {
            cells,
            bounds: effect.bounds_in(cells)?,
            lasting: cells & (effect.changed_at_end | effect.changed_when_released),
            drift: farthest_drift(effect.centres_in(cells)),
        })
    };
    clusters.into_iter().take(MOST_CLUSTERS).filter_map(trace).collect()
}

/// The way from the first of some points to the one that is farthest from it. A jump ends where it began.
fn farthest_drift(mut points: impl Iterator<Item = [f32; 2]>) -> [f32; 2] {
    let [first_x, first_y] = points.next().unwrap_or_default();
    let length = |[x, y]: &[f32; 2]| x.abs() + y.abs();
    let drifts = points.map(|[x, y]| [x - first_x, y - first_y]);
    drifts.max_by(|one, other| length(one).total_cmp(&length(other))).unwrap_or_default()
}

/// A trace of each of two inputs, which start from one place.
#[derive(Clone, Copy)]
pub struct Paths {
    pub traces: [Trace; 2],
    /// Up to 1 if the first clearly lies left of the second or above it, and down to -1 if the reverse.
    pub separation: f32,
}

impl Paths {
    /// Of the traces of two inputs that meet, the two that lie most clearly apart along `axis`.
    pub fn along(axis: Axis, [first, second]: [&[Trace]; 2]) -> Option<Self> {
        let mut best: Option<Self> = None;
        for one in first {
            for other in second.iter().filter(|other| other.cells.overlaps(one.cells.grown())) {
                let separation = separation(axis, one, other);
                if best.is_none_or(|best| separation.abs() > best.separation.abs()) {
                    best = Some(Self { traces: [*one, *other], separation });
                }
            }
        }
        best
    }

    /// The cells in and round the place where the two meet, which is where the player stands.
    pub fn player(&self) -> CellSet {
        let [first, second] = self.traces.map(|trace| trace.cells);
        (first.grown() & second | first & second.grown()).grown()
    }

    /// Whether `trace` goes clearly further up (`end` 0) or down (`end` 1) than these two do.
    pub fn is_outreached_by(&self, trace: &Trace, end: usize) -> bool {
        let reach = |trace: &Trace| if end == 0 { -trace.bounds.y[0] } else { trace.bounds.y[1] };
        self.traces.iter().all(|own| reach(trace) - reach(own) >= 2 * LEAST_MOVE)
    }
}

/// 1 if the scenery went right or down, -1 if it went left or up, and otherwise 0.
pub fn scrolled(axis: Axis, response: &Response) -> f32 {
    let (right, down) = response.effect.scroll;
    let (along, across) = if axis == Axis::Horizontal { (right, down) } else { (down, right) };
    if along.abs() >= across.abs() { along.signum() as f32 } else { 0.0 }
}

fn separation(axis: Axis, one: &Trace, other: &Trace) -> f32 {
    let offsets =
        |axis| [0, 1].map(|end| other.bounds.along(axis)[end] - one.bounds.along(axis)[end]);
    let [near, far] = offsets(axis);
    let sign = (near + far).signum();
    let along = (near + far).abs();
    let across: i32 = offsets(axis.other()).iter().map(|offset| offset.abs()).sum();
    let is_two_sided = (sign * near).min(sign * far) >= LEAST_MOVE;
    // A missile also leaves a trace, but the player is still where it was.
    let both_have_moved = !one.lasting.is_empty() && one.lasting.grown().overlaps(other.lasting);
    let clearness = match is_two_sided {
        _ if along < 2 * LEAST_MOVE || across > 2 * along => 0.0,
        true if across > along => 0.4,
        true if 2 * across > along => 0.7,
        true => 1.0,
        false if across > along => 0.0,
        false => 0.4,
    };
    sign as f32 * if both_have_moved { clearness } else { 0.6 * clearness }
}
