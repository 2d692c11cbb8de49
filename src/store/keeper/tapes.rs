//! Keeps what the Spectrum sends to tape, without being asked.
//!
//! The blocks that one command or program saves together are a batch. Each batch is one tape, which
//! is written again as each of its files is completed.

use std::io::Cursor;

use anyhow::Result;

use super::outbox::{ChainHandle, Outbox, PendingVersion};
use crate::emulator::State;
use crate::formats::{self, Format, Media};
use crate::hardware::tape::{Block, Data, Header, Tape};
use crate::store::transfer::programs_in;
use crate::store::version::VersionKind;

/// The file name for a saved tape that has no header, or whose header's name has no letters or
/// digits.
const NAMELESS: &str = "saved";

#[derive(Default)]
pub struct SavedTapes {
    blocks_seen: usize,
    /// The index of the first block of the batch that was last stored. `chain` holds that batch's
    /// versions.
    batch_start: usize,
    chain: ChainHandle,
}

impl SavedTapes {
    /// Resynchronises with `state` after a jump. If a rewind has undone a SAVE, the tape that was
    /// stored for that SAVE is left unchanged.
    pub fn start_from(&mut self, state: &State) {
        let count = state.saved().count();
        if count < self.blocks_seen {
            *self = Self { blocks_seen: count, ..Self::default() };
        }
    }

    /// Puts each batch that has gained a whole file since the last call in the outbox.
    pub fn collect(&mut self, state: &State, outbox: &mut Outbox) {
        let saved = state.saved();
        let first_new = std::mem::replace(&mut self.blocks_seen, saved.count());
        for batch in saved.batches_from(first_new) {
            if (first_new.max(batch.start)..batch.end).all(|number| saved.is_header(number)) {
                continue;
            }
            if std::mem::replace(&mut self.batch_start, batch.start) != batch.start {
                self.chain = ChainHandle::default();
            }
            let pending = pending_tape(saved.whole_files(batch), state, outbox);
            outbox.put(&mut self.chain, pending);
        }
    }
}

fn pending_tape(tape: Tape, state: &State, outbox: &Outbox) -> Result<PendingVersion> {
    let is_standard = |block: &Block| block.data().is_some_and(Data::is_standard);
    let format = if tape.blocks().iter().all(is_standard) { Format::Tap } else { Format::Tzx };
    let header = tape.blocks().first().and_then(|block| Header::in_block(&block.data()?.bytes));
    let name = tape_stem(header.as_ref().map_or(&[], |header| &header.name));
    let media = Media::Tape(tape);
    let mut file = Cursor::new(Vec::new());
    formats::write(&media, format, &mut file)?;
    let kind = VersionKind::Tape(name.clone());
    let pending = outbox.pending_version(state, kind, format.extension(), file.into_inner());
    Ok(PendingVersion { copy_name: Some(name), programs: programs_in(&media), ..pending })
}

/// Makes a safe file name from a Spectrum file's name, which can hold anything, dots and slashes
/// included.
pub fn tape_stem(name: &[u8]) -> String {
    let words = name.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let stem = words.map(String::from_utf8_lossy).collect::<Vec<_>>().join("-");
    if stem.is_empty() { NAMELESS.to_owned() } else { stem }
}

#[cfg(test)]
mod tests {
    use super::tape_stem;

    #[test]
    fn a_name_stays_a_name() {
        let names: [&[u8]; 4] = [b"My game   ", b"../../x.sh", b"-rf \x1B[2J\xF5", b"  ..  \0   "];
        assert_eq!(names.map(tape_stem), ["My-game", "x-sh", "rf-2J", "saved"]);
    }
}
