//! Writes SZX, with all that is needed to resume exactly, including a tape that has not finished.

use anyhow::Result;

use super::*;
use crate::formats::fields::{PutFields, deflate};
use crate::formats::tzx;
use crate::hardware::cpu::{LastInstruction, Registers};
use crate::hardware::machine::{Model, Snapshot};
use crate::hardware::tape::{Block, Tape};

/// Encodes a snapshot as SZX. Returns the file's bytes, and warnings about anything that was left
/// out.
pub fn write(snapshot: &Snapshot) -> Result<(Vec<u8>, Vec<String>)> {
    let machine = MACHINES.iter().position(|&other| other == snapshot.hardware).unwrap_or(1) as u8;
    let flags = if snapshot.late_timings { LATE_TIMINGS } else { 0 };
    let mut file = [SIGNATURE, &VERSION, &[machine, flags]].concat();
    let mut chunk = |tag: &[u8], body: &[u8]| {
        file.extend(tag);
        file.put_counted(4, body);
    };

    let tape = snapshot.deck.as_ref().and_then(|deck| Some((deck, exact_tzx(deck.tape()?)?)));
    chunk(CREATOR, &creator(&extras::write(snapshot, tape.as_ref().map(|&(deck, _)| deck))));
    chunk(REGISTERS, &registers(snapshot));
    let Snapshot { paging, second_paging, ula_output, .. } = *snapshot;
    chunk(PORTS, &[snapshot.border(), paging, second_paging, ula_output, 0, 0, 0, 0]);
    let issue = if snapshot.issue_2 { ISSUE_2 } else { 0 };
    chunk(KEYBOARD, &[&issue.to_le_bytes()[..], &[NO_JOYSTICK]].concat());
    if let Some(chip) = snapshot.sound_chip {
        let flags = match (chip.in_fuller_box, snapshot.hardware.has_paging()) {
            (true, _) => IN_FULLER_BOX,
            (_, false) => AT_128K_PORTS,
            _ => 0,
        };
        chunk(SOUND_CHIP, &[&[flags, chip.selected], &chip.registers[..]].concat());
    }
    for &number in snapshot.hardware.banks() {
        let page = deflate(snapshot.bank(number))?;
        chunk(RAM_PAGE, &[&PAGE_DEFLATED.to_le_bytes(), &[number as u8][..], &page].concat());
    }
    for (tag, body) in devices::write(snapshot)? {
        chunk(tag, &body);
    }
    if let Some((deck, tzx)) = &tape {
        chunk(TAPE, &tape_chunk(deck.bookmark().route.block, tzx)?);
    }
    let left_out = (snapshot.deck.is_some() && tape.is_none())
        .then(|| "the unfinished tape is left out, as TZX cannot hold it exactly".to_owned());
    Ok((file, left_out.into_iter().collect()))
}

pub fn our_version() -> [u16; 2] {
    [env!("CARGO_PKG_VERSION_MAJOR"), env!("CARGO_PKG_VERSION_MINOR")]
        .map(|number| number.parse().unwrap_or(0))
}

fn creator(extras: &str) -> Vec<u8> {
    let mut body = OUR_NAME.to_vec();
    body.resize(CREATOR_NAME_LENGTH, 0);
    body.put_words(our_version());
    body.extend(extras.bytes().chain([0]));
    body
}

fn registers(snapshot: &Snapshot) -> Vec<u8> {
    let Registers { pc, sp, af, bc, de, hl, ix, iy, i, r, iff1, iff2, .. } = snapshot.registers;
    let Registers { af_alt, bc_alt, de_alt, hl_alt, interrupt_mode, .. } = snapshot.registers;
    let Registers { memptr, halted, .. } = snapshot.registers;
    let flags = match snapshot.latches.last_instruction {
        _ if halted => HALTED,
        LastInstruction::Ordinary => 0,
        LastInstruction::FlagsSet | LastInstruction::Iff2Read => FLAGS_SET,
        LastInstruction::InterruptDeferred | LastInstruction::Prefix { .. } => INTERRUPT_DEFERRED,
    };
    let pc = pc.wrapping_sub(halted.into());
    let mut body = Vec::new();
    body.put_words([af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy, sp, pc]);
    body.extend([i, r, iff1.into(), iff2.into(), interrupt_mode]);
    body.extend(snapshot.time.to_le_bytes());
    let model = Model::of(snapshot.hardware).unwrap_or(Model::SPECTRUM_48K);
    body.extend([model.interrupt_length.saturating_sub(snapshot.time) as u8, flags]);
    body.put_words([memptr]);
    body
}

/// Encodes the tape as a TZX file. Returns `None` unless reading that file back gives the same
/// blocks, because the saved position on the tape would otherwise be wrong.
fn exact_tzx(tape: &Tape) -> Option<Vec<u8>> {
    let is_alike = |pair: (&Block, &Block)| {
        matches!(pair, (Block::Note(_), Block::Note(_))) || pair.0 == pair.1
    };
    let is_from_other_format = |block: &Block| matches!(block, Block::Sound(sound) if sound.start.is_some() && block.is_signal());
    if tape.blocks().iter().any(is_from_other_format) {
        return None;
    }
    let file = tzx::write(tape).ok()?;
    let copy = tzx::read(&file).ok()?.value;
    let same_length = copy.blocks().len() == tape.blocks().len();
    (same_length && copy.blocks().iter().zip(tape.blocks()).all(is_alike)).then_some(file)
}

fn tape_chunk(block: usize, tzx: &[u8]) -> Result<Vec<u8>> {
    let packed = deflate(tzx)?;
    let mut body = Vec::new();
    body.put_words([block as u16, TAPE_EMBEDDED | TAPE_DEFLATED]);
    body.put_number(4, tzx.len());
    body.put_number(4, packed.len());
    body.extend(b"tzx".iter().chain(std::iter::repeat(&0)).take(TAPE_EXTENSION_LENGTH));
    body.extend(packed);
    Ok(body)
}
