//! Timed changes of level and the AY sound chip, turned into band-limited samples.

mod ay;
mod generators;
mod kernel;
mod mixer;
mod synth;
#[cfg(test)]
mod tests;

pub use ay::{Ay, Counter, Envelope};
pub use mixer::{Mixer, Stereo};

pub type Chip = Ay; // ALIAS: Chip -> Ay
pub type ChipWrite = AyWrite; // ALIAS: ChipWrite -> AyWrite

/// A sudden change in the level of the sound. Steps from several sources simply add up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// T-states from the start of the frame.
    pub time: u32,
    /// In units of full scale.
    pub height: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AyWrite {
    pub time: u32,
    pub register: u8,
    pub value: u8,
}

/// All that a frame has for the ear.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sound {
    /// In T-states.
    pub length: u32,
    /// The beeper and the tape.
    pub steps: Vec<Step>,
    /// As the frame began.
    pub chip: Option<Ay>,
    pub chip_writes: Vec<AyWrite>,
}
