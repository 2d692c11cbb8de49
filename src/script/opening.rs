//! Gives the emulator a file, whatever kind it is.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use crate::emulator::{Command, Emulator};
use crate::formats::{Cheat, Media, Poke, SNAPSHOT_NOT_WHOLE};
use crate::machine::{BANK_LENGTH, BANKS_48K, Hardware, RAM_START, SCREEN};
use crate::{console, files};

/// A POK file's bank matters only from here up.
const PAGED_MEMORY: u16 = RAM_START + 2 * BANK_LENGTH as u16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// A tape or a listing gets a machine that has just been reset.
    Afresh,
    AsItStands,
}

/// Returns whether it was a snapshot. If the file cannot be used, nothing changes.
pub fn open(emulator: &mut Emulator, path: &Path, manner: Manner) -> Result<bool> {
    let media = files::read_media(path)?.media;
    let is_snapshot = matches!(media, Media::Snapshot(_));
    if manner == Manner::Afresh && matches!(media, Media::Tape(_) | Media::Program(_)) {
        emulator.apply(Command::Reset);
    }
    let mut warnings = apply(emulator, media).with_context(|| path.display().to_string())?;
    warnings.extend(emulator.take_notices());
    for warning in warnings {
        console::warn(format_args!("{}: {warning}", path.display()));
    }
    Ok(is_snapshot)
}

fn apply(emulator: &mut Emulator, media: Media) -> Result<Vec<String>> {
    match media {
        Media::Tape(tape) => emulator.apply(Command::OpenTape(Arc::new(tape))),
        Media::Program(program) => {
            ensure!(emulator.can_type(), "this ROM's BASIC is not the one that spectris knows");
            emulator.apply(Command::OpenProgram(Arc::new(program)));
        }
        Media::Snapshot(snapshot) => {
            let name = snapshot.hardware.name();
            ensure!(
                snapshot.hardware == Hardware::Spectrum48,
                "the snapshot is of a {name}, and spectris has only the 48K"
            );
            ensure!(snapshot.is_whole(), SNAPSHOT_NOT_WHOLE);
            emulator.apply(Command::OpenSnapshot(snapshot.into()));
        }
        Media::Screen(screen) => {
            // The ROM clears the screen as it starts.
            while emulator.is_starting() {
                emulator.run_frame();
            }
            emulator.apply(Command::Poke { address: SCREEN.start, bytes: screen.bytes().into() });
        }
        Media::Cheats(_) if emulator.is_starting() => {
            bail!(
                "a POK file changes a game that has loaded; give the game, and then -e 'open FILE.pok'"
            )
        }
        Media::Cheats(cheats) => {
            return Ok(cheats
                .iter()
                .filter_map(|cheat| apply_cheat(emulator, cheat).err())
                .collect());
        }
    }
    Ok(Vec::new())
}

/// All of it or, with the reason, none.
pub fn apply_cheat(emulator: &mut Emulator, cheat: &Cheat) -> Result<(), String> {
    let command = |&Poke { bank, address, value }: &Poke| match (bank, value) {
        (Some(bank), _) if address >= PAGED_MEMORY && usize::from(bank) != BANKS_48K[2] => {
            Err("it is for a 128K".to_owned())
        }
        (_, None) => Err(format!("it wants a value of your own, as in `poke {address} 9`")),
        (_, Some(value)) => Ok(Command::Poke { address, bytes: vec![value] }),
    };
    let commands: Result<Vec<Command>, String> = cheat.pokes.iter().map(command).collect();
    let commands = commands.map_err(|reason| format!("left out \"{}\": {reason}", cheat.name))?;
    commands.into_iter().for_each(|command| emulator.apply(command));
    Ok(())
}
