//! Looks after the tape: asks the ROM to load it, and works the motor as a person would.

use std::sync::Arc;

use crate::firmware::sysvars;
use crate::machine::{Machine, Memory, Outputs, RAM_START};
use crate::tape::{Block, Deck, FileKind, Tape};

/// Frames that the motor runs on with nothing listening. On hearing a pilot tone, the ROM looks
/// away for a second.
const PATIENCE_IN_PILOT: u32 = 75;
const PATIENCE_ELSEWHERE: u32 = 3;
/// Frames in which a trapped LOAD is sure to be over, if its blocks are on the tape.
const TRAPPED_LOAD: u64 = 25;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// There is nothing to tell the user about a tape.
    #[default]
    Settled,
    /// A tape is in, and nothing has asked for it.
    Inserted,
    /// A LOAD typed at the prompt is under way.
    Loading,
    /// It brought a program that has not been run.
    Loaded,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loading {
    pub stage: Stage,
    /// The command to type as soon as the editor is ready.
    pub command: Option<&'static str>,
    /// The frame at which it was typed, until it has finished.
    typed_at: Option<u64>,
    frames_unheard: u32,
}

pub const LOAD_PROGRAM: &str = "LOAD \"\"";
pub const LOAD_CODE: &str = "LOAD \"\" CODE";

/// The command that loads the first file on a tape, if any does.
pub fn load_command(tape: &Tape) -> Option<&'static str> {
    tape.blocks.iter().filter_map(Block::announces).find_map(|kind| match kind {
        FileKind::Program => Some(LOAD_PROGRAM),
        FileKind::Code => Some(LOAD_CODE),
        FileKind::Array => None,
    })
}

impl Loading {
    pub fn insert(&mut self, tape: Arc<Tape>, machine: &mut Machine, outputs: &mut Outputs) {
        *machine.deck_mut(outputs) = Deck::with_tape(tape);
        self.command = None;
        if self.stage != Stage::Loading {
            self.stage = Stage::Inserted;
        }
    }

    pub fn reset(&mut self, machine: &mut Machine, outputs: &mut Outputs) {
        let deck = machine.deck_mut(outputs);
        deck.rewind();
        let stage = if deck.is_at_end() { Stage::Settled } else { Stage::Inserted };
        *self = Self { stage, ..Self::default() };
    }

    /// To be called at `Landmark::LoadCommand`.
    pub fn note_load_command(&mut self, machine: &mut Machine, outputs: &mut Outputs) {
        if !sysvars::is_direct_command(machine.memory()) {
            self.stage = Stage::Settled;
            return;
        }
        self.stage = Stage::Loading;
        // Someone who types LOAD at a finished tape wants it again. A program wants another.
        if machine.deck().blocks_to_come().iter().all(|block| block.announces().is_none()) {
            machine.deck_mut(outputs).rewind();
        }
    }

    /// To be called at `Landmark::Report`.
    pub fn note_report(&mut self, memory: &Memory) {
        if self.stage == Stage::Loading {
            self.stage = if sysvars::report_is_ok(memory) { Stage::Loaded } else { Stage::Settled };
        }
    }

    pub fn end_frame(&mut self, machine: &mut Machine, outputs: &mut Outputs) {
        let memory = machine.memory();
        let has_run = !sysvars::is_direct_command(memory);
        match self.stage {
            Stage::Loading if has_run => self.stage = Stage::Settled,
            Stage::Loaded if has_run || sysvars::program(memory).is_empty() => {
                self.stage = Stage::Settled
            }
            _ => {}
        }
        self.work_motor(machine, outputs);
    }

    /// The command for an editor that is asking for a key, if one is due.
    pub fn take_command(&mut self, now: u64) -> Option<&'static str> {
        if self.command.is_some() {
            self.typed_at = Some(now);
        } else if self.stage != Stage::Inserted {
            self.typed_at = None;
        }
        self.command.take()
    }

    /// Whether auto-load's LOAD has yet to end, by a prompt or by starting a program. It counts
    /// only for as long as the trap should need.
    pub fn is_in_trapped_load(&self, machine: &Machine) -> bool {
        self.typed_at.is_some_and(|start| machine.frame() - start < TRAPPED_LOAD)
            && self.stage != Stage::Settled
            && machine.cpu.pc() < RAM_START
    }

    fn work_motor(&mut self, machine: &mut Machine, outputs: &mut Outputs) {
        let deck = machine.deck();
        if deck.is_at_end() {
            return;
        }
        let in_block = deck.is_playing() && !deck.is_in_gap();
        let is_heard = if in_block { machine.is_polling() } else { machine.is_listening_to_tape() };
        let patience = if deck.is_in_pilot() { PATIENCE_IN_PILOT } else { PATIENCE_ELSEWHERE };
        self.frames_unheard =
            if is_heard || !deck.is_playing() { 0 } else { self.frames_unheard + 1 };
        let runs = is_heard || deck.is_playing() && self.frames_unheard <= patience;
        machine.deck_mut(outputs).set_motor(runs);
    }
}
