//! What a running machine puts out, and what can be clipped to its bus. None of it is state.

use std::sync::Arc;

use super::video::Video;
use crate::audio::Sound;

#[derive(Default)]
pub struct Outputs {
    pub video: Video,
    pub sound: Sound,
    /// If there is a list, every byte that the CPU reads from a port is added to it.
    pub port_reads: Option<Vec<u8>>,
    /// If there are any, the CPU reads these in place of what the ports have.
    pub answers: Option<Answers>,
    /// How far LD R,A has moved R, which otherwise counts opcode fetches.
    pub refresh_skew: u8,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answers {
    pub bytes: Arc<[u8]>,
    /// It goes on counting when they have run out.
    pub taken: usize,
}

impl Outputs {
    /// Whether each port read has to be seen, so that no loop can be skipped.
    pub(super) fn is_tapped(&self) -> bool {
        self.port_reads.is_some() || self.answers.is_some()
    }

    pub(super) fn tap_port_read(&mut self, mut value: u8) -> u8 {
        if let Some(answers) = &mut self.answers {
            value = answers.bytes.get(answers.taken).copied().unwrap_or(value);
            answers.taken += 1;
        }
        if let Some(reads) = &mut self.port_reads {
            reads.push(value);
        }
        value
    }
}
