//! The outputs of a running machine, such as its picture and sound. They are not machine state, and
//! have no effect on later emulation.

use super::devices::tape_lead;
use super::requests::Requests;
use super::video::Video;
use super::watch::Access;
use crate::audio::Sound;

#[derive(Default)]
pub struct Outputs {
    pub video: Video,
    pub sound: Sound,
    /// What the program has asked of the hardware during this frame.
    pub requests: Requests,
    /// The total that LD R,A has added to R. Subtracting it from R leaves a count of opcode
    /// fetches.
    pub refresh_skew: u8,
    /// The memory and port accesses that a debugger's `Watch` has caught. The code that reads this
    /// list must also clear it.
    pub accesses: Vec<Access>,
}

impl Outputs {
    /// The times in this frame at which the signal to the speaker and the tape recorder has changed.
    #[inline]
    pub fn speaker_edges(&self) -> impl Iterator<Item = u32> {
        let steps = self.sound.steps.iter();
        steps.filter(|step| step.height.abs() != tape_lead::LOUDNESS).map(|step| step.time)
    }
}
