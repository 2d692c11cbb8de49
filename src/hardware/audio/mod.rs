//! Turns the sound of an emulated frame into samples.
//!
//! Every Spectrum has a beeper: a speaker that a program switches on and off through one bit of a
//! port. The 128K models add the AY sound chip. Both make square waves, so their output is fully
//! described by the times at which its level changes.
//!
//! The machine lists those changes, and the writes to the AY, in a [`Sound`] for each frame. It
//! does no more, so sound costs little when nobody listens. A [`Mixer`] plays the writes through
//! the AY's `generators`, and `synth` turns all the changes into samples at any rate.

mod ay;
mod generators;
mod kernel;
mod mixer;
mod regulator;
mod synth;
#[cfg(test)]
mod tests;

pub use ay::{Ay, Counter, Envelope};
pub use mixer::{Mixer, Stereo};
pub use regulator::Regulator;

/// A sudden change in the level of the sound. Steps from several sources simply add up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// T-states from the start of the frame.
    pub time: u32,
    /// The size of the change, where 1 is full scale.
    pub height: f32,
}

/// A write to one of the AY's registers, `time` T-states after the start of the frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AyWrite {
    pub time: u32,
    pub register: u8,
    pub value: u8,
}

/// Everything needed to make the sound of one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sound {
    /// The length of the frame, in T-states.
    pub length: u32,
    /// The changes of level made by the beeper and the tape.
    pub steps: Vec<Step>,
    /// The machine's own AY, and TurboSound's second one.
    pub chips: [AyFrame; 2],
}

/// What one AY does in a frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AyFrame {
    /// The chip's state at the start of the frame, if the machine has this chip.
    pub start: Option<Ay>,
    pub writes: Vec<AyWrite>,
}
