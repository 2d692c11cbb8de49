//! Finds out which machine a tape or a listing says that it needs.
//!
//! A TZX file can have a list of hardware, with a verdict on how the tape runs on each. A BASIC
//! program needs a 128K if it uses the keywords that only 128 BASIC has.

use crate::basic::Program;
use crate::hardware::machine::Hardware;
use crate::hardware::tape::{Block, Header, Note, Tape};

/// The hardware type that means "computer" in a TZX file's hardware list.
const COMPUTER: u8 = 0;
/// The ids of the 16K, the 48K and the Issue 1 48K in a TZX file's hardware list. `TZX_128K_MODELS`
/// has the ids of the 128K and the +2.
const TZX_48K_MODELS: [u8; 3] = [0, 1, 2];
const TZX_128K_MODELS: [(u8, Hardware); 2] = [(3, Hardware::Spectrum128), (4, Hardware::Plus2)];
/// TZX's codes for how a tape runs on a given machine.
const RUNS: u8 = 0;
const USES_ITS_FEATURES: u8 = 1;
const DOES_NOT_RUN: u8 = 3;
/// The most pulses to decode when looking for a tape's first program. This is enough for the header
/// and the data of the longest program.
const FIRST_FILE_PULSES: u64 = 1 << 20;

pub fn of_program(program: &Program) -> Option<Hardware> {
    program.uses_128_basic().then_some(Hardware::Spectrum128)
}

pub fn of_tape(tape: &Tape) -> Option<Hardware> {
    stated(tape).or_else(|| of_program(&first_program(tape)?.0))
}

/// The BASIC program that a tape starts with, if any, and a closure that says whether any block
/// follows it.
pub fn first_program(tape: &Tape) -> Option<(Program, impl FnOnce() -> bool)> {
    let mut blocks = tape.decoded_blocks(FIRST_FILE_PULSES);
    let header = Header::in_block(&blocks.next()?.bytes)?;
    let program = Program::loaded(&header, blocks.next()?.bytes.get(1..)?)?;
    Some((program, move || blocks.next().is_some()))
}

/// The 128K that a tape's list of hardware asks for, if any.
fn stated(tape: &Tape) -> Option<Hardware> {
    let entries = tape.blocks().iter().flat_map(|block| match block {
        Block::Note(Note::Hardware(entries)) => &entries[..],
        _ => &[],
    });
    let verdict = |model| {
        entries
            .clone()
            .find_map(|&[kind, own, verdict]| ((kind, own) == (COMPUTER, model)).then_some(verdict))
    };
    let verdicts_48 = TZX_48K_MODELS.map(verdict);
    let runs_on_48 = verdicts_48.iter().flatten().any(|&verdict| verdict != DOES_NOT_RUN);
    let is_ruled_out = !runs_on_48 && verdicts_48[1] == Some(DOES_NOT_RUN);
    let named = TZX_128K_MODELS.into_iter().find(|&(model, _)| match verdict(model) {
        Some(USES_ITS_FEATURES) => true,
        Some(RUNS) => !runs_on_48,
        other => is_ruled_out && other.is_some_and(|verdict| verdict != DOES_NOT_RUN),
    });
    named.or(is_ruled_out.then_some(TZX_128K_MODELS[0])).map(|(_, hardware)| hardware)
}
