//! What a running machine puts out, and what can be clipped to its bus. None of it is state.

use std::sync::Arc;

use super::memory::Memory;
use super::video::Video;
use super::watch::{Access, Cause, Use, Watch};
use crate::audio::Sound;

#[derive(Default)]
pub struct Outputs {
    pub video: Video,
    pub sound: Sound,
    /// A bit for each bank that this frame has asked the paging port for, even on a machine that
    /// has no such port.
    pub banks_asked_for: u8,
    /// If there is a list, every byte that the CPU reads from a port is added to it.
    pub port_reads: Option<Vec<u8>>,
    /// If there are any, the CPU reads these in place of what the ports have.
    pub answers: Option<Answers>,
    /// How far LD R,A has moved R, which otherwise counts opcode fetches.
    pub refresh_skew: u8,
    /// If there is one, each use of what it watches is added to `accesses`.
    pub watch: Option<Arc<Watch>>,
    pub accesses: Vec<Access>,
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

    /// Tells the watch of bytes that a trapped load has changed.
    pub fn note_changes(&mut self, before: &Memory, after: &Memory) {
        let Some(watch) = &self.watch else { return };
        let changes = (0..=u16::MAX).map(|address| {
            let (old, value) = (before.byte(address), after.byte(address));
            Access { kind: Use::Write, address, old, value, by: Cause::TrappedLoad }
        });
        self.accesses
            .extend(changes.filter(|it| it.old != it.value && watch.has(it.kind, it.address)));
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
