//! Timed changes of level, turned into band-limited samples.

mod kernel;
mod synth;

pub use synth::Synth;

/// A sudden change in the level of the sound. Steps from several sources simply add up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// T-states from the start of the frame.
    pub time: u32,
    /// In units of full scale.
    pub height: f32,
}
