//! Looks at a machine, and says when it should stop. Nothing here changes one.

mod debugger;
mod disassembler;
mod expression;
mod goal;
mod labels;
mod observer;
mod points;
mod profile;
mod register;
mod scope;
mod stopwatch;
#[cfg(test)]
mod tests;
pub mod view;

pub use debugger::{Debugger, Stop};
pub use expression::Expression;
pub use goal::Goal;
pub use labels::Labels;
pub use observer::{Move, Observer, Pace};
pub use points::{Hit, Place, Point, Points};
pub use profile::{Grouping, Profile};
pub use register::Register;
pub use scope::{MEMORY_SIZE, Scope, ensure_in_memory};
pub use stopwatch::Stopwatch;

/// "; did you mean ...?", if one of `known` is close to `word`.
pub fn suggestion<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    const LONGEST: usize = 80;
    let word = Some(word.to_lowercase()).filter(|word| word.len() <= LONGEST)?;
    let distance = |name: &str| match name.to_lowercase() {
        name if word.len() > 2 && name.starts_with(&word) => 1,
        name => strsim::osa_distance(&word, &name),
    };
    let (distance, name) = known.map(|name| (distance(name), name)).min_by_key(|pair| pair.0)?;
    (distance <= word.len().div_ceil(3).min(3)).then(|| format!("; did you mean `{name}`?"))
}
