//! Gives the emulator a file, whatever kind it is.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::music::Playlist;
use super::reports::Reports;
use crate::basic::{LARGEST, Program};
use crate::emulator::{Command, Emulator, GameFile, MachineChoice, MachineRule, first_program};
use crate::firmware::rom;
use crate::formats::rzx::Part;
use crate::formats::{Cheat, Media, Poke, SNAPSHOT_NOT_WHOLE, Screen, release};
use crate::hardware::machine::{
    BANK_LENGTH, BANKS_48K, Hardware, Latch, Model, RAM_START, SCREEN, SECOND_SCREEN,
};
use crate::text::diagnostics::InFile;

/// A file that has been read.
pub struct MediaFile {
    pub file: GameFile,
    pub media: Media,
}

/// Whether the machine is reset, and as which model, before it is given a tape, a disk, a listing,
/// a cartridge or machine code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OpenMode {
    /// The machine is reset, as the model that the user last chose.
    Afresh,
    /// The machine is reset as this model, which also becomes the user's choice.
    On(MachineChoice),
    /// The machine is not reset, as when the user changes the tape.
    AsItStands,
}

/// The kind of file that was opened, with what the session needs to keep from it.
#[derive(Debug, PartialEq)]
pub enum Opening {
    /// A tape, with the command that opened it. `Listing` and `Disk` hold theirs likewise.
    Tape(Command),
    Listing(Command),
    Disk(Command),
    Music(Playlist),
    /// A snapshot, or a cartridge, which also replaces the whole machine.
    Snapshot,
    Recording,
    /// A screen, machine code, cheats or the TR-DOS ROM. These modify the running machine and do
    /// not replace it.
    Patch,
}

/// The error for a file that cannot be used without the TR-DOS ROM.
#[derive(Debug)]
pub struct NeedsTrDos {
    /// The data folder, in which the user can put the TR-DOS ROM instead of beside the disk's file.
    pub data_folder: Option<PathBuf>,
}

impl NeedsTrDos {
    pub const FILE_NAME: &str = "trdos.rom";
}

impl fmt::Display for NeedsTrDos {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "this needs the TR-DOS ROM, which spectris is not allowed to include")?;
        match &self.data_folder {
            Some(folder) => {
                write!(
                    formatter,
                    "; put {} beside the disk or in {}",
                    Self::FILE_NAME,
                    folder.display()
                )
            }
            None => Ok(()),
        }
    }
}

/// The error for a listing or a screen that needs something which the chosen machine lacks.
#[derive(Debug)]
pub enum NeedsMachine {
    Spectrum128,
    Plus3,
    Timex,
}

impl fmt::Display for NeedsMachine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Spectrum128 => {
                "the listing has commands of 128 BASIC, such as PLAY or SAVE !, which need a 128K"
            }
            Self::Plus3 => {
                "the listing has commands of +3 BASIC, such as COPY with a file, which need a +3"
            }
            Self::Timex => "the screen is in a mode that only a Timex has",
        })
    }
}

impl std::error::Error for NeedsMachine {}

impl std::error::Error for NeedsTrDos {}

/// Opens `media` in the emulator, and reports any warnings under the name `path`. If the media
/// cannot be used, returns an error and changes nothing.
pub fn open(
    emulator: &mut Emulator,
    path: &Path,
    media: Media,
    mode: OpenMode,
    reports: &mut Reports,
) -> Result<Opening> {
    let mut warnings = Vec::new();
    let opening = apply(emulator, media, mode, &mut warnings).with_context(|| InFile::new(path))?;
    for warning in warnings.into_iter().chain(emulator.take_notices()) {
        reports.remark(InFile::new(path).says(warning));
    }
    Ok(opening)
}

/// Whether opening `media` starts a new game, as opposed to patching the running game or giving it
/// another tape or disk.
pub fn starts_game(emulator: &Emulator, media: &Media, mode: OpenMode) -> bool {
    let is_fresh = mode != OpenMode::AsItStands || emulator.is_unused();
    match media {
        Media::Tape(_) | Media::Disk(_) | Media::Code(_) if is_fresh => true,
        Media::Tape(tape) => {
            emulator.options().auto_load
                && emulator.is_at_empty_prompt()
                && first_program(tape).is_some()
        }
        Media::Disk(disk) => emulator.machine().model().hardware.disk_system() != Some(disk.system),
        Media::Screen(screen) => emulator.is_unused() || lacks_timex(emulator, screen),
        Media::Cartridge(image) => !rom::is_tr_dos(image),
        Media::Snapshot(_)
        | Media::Program(_)
        | Media::Listing(_)
        | Media::Recording(_)
        | Media::Music(_) => true,
        Media::Code(_) | Media::Cheats(_) => false,
    }
}

/// Whether a screen is in one of a Timex's modes, and the machine is not a Timex.
fn lacks_timex(emulator: &Emulator, screen: &Screen) -> bool {
    screen.timex.is_some() && emulator.machine().latch(Latch::Scld).is_none()
}

fn check_hardware(what: &str, hardware: Hardware) -> Result<()> {
    let name = hardware.name();
    ensure!(
        Model::of(hardware).is_some(),
        "the {what} is of a {name}, which spectris does not emulate"
    );
    Ok(())
}

fn check_program(emulator: &Emulator, program: &Program) -> Result<()> {
    let hardware = emulator.model_for(program).hardware;
    let size = program.size();
    ensure!(
        hardware.has_paging() || emulator.can_type(),
        "the listing cannot be opened, because spectris does not know this ROM's BASIC"
    );
    ensure!(hardware.has_gate_array() || !program.uses_plus_3_basic(), NeedsMachine::Plus3);
    ensure!(hardware.has_paging() || !program.uses_128_basic(), NeedsMachine::Spectrum128);
    let room = LARGEST - BANK_LENGTH * BANKS_48K.len().saturating_sub(hardware.banks().len());
    ensure!(
        size <= room,
        "the program takes {size} bytes, and a {} has room for {room}",
        hardware.name()
    );
    let ram_end = usize::from(RAM_START) + BANK_LENGTH * hardware.banks().len();
    ensure!(
        program.parts.iter().all(|part| part.range().end <= ram_end),
        "the listing's code goes beyond the memory of a {}",
        hardware.name()
    );
    Ok(())
}

fn apply(
    emulator: &mut Emulator,
    media: Media,
    mode: OpenMode,
    warnings: &mut Vec<String>,
) -> Result<Opening> {
    let reset = |emulator: &mut Emulator| match mode {
        OpenMode::Afresh => emulator.apply(Command::ResetAfresh),
        OpenMode::On(choice) => emulator.apply(Command::ResetAs(choice)),
        OpenMode::AsItStands => {}
    };
    Ok(match media {
        Media::Tape(tape) => {
            let command = Command::OpenTape(Arc::new(tape));
            reset(emulator);
            emulator.apply(command.clone());
            Opening::Tape(command)
        }
        Media::Program(program) => {
            let mut trial = emulator.fork();
            reset(&mut trial);
            check_program(&trial, &program)?;
            let command = Command::OpenProgram(Arc::new(program));
            reset(emulator);
            emulator.apply(command.clone());
            Opening::Listing(command)
        }
        Media::Listing(listing) => {
            let tape = Media::Tape(release::tape(&listing.programs)?);
            let is_kept = mode == OpenMode::AsItStands && !emulator.is_unused();
            apply(emulator, tape, if is_kept { OpenMode::Afresh } else { mode }, warnings)?
        }
        Media::Disk(disk) => {
            let command = Command::OpenDisk(disk);
            reset(emulator);
            emulator.apply(command.clone());
            Opening::Disk(command)
        }
        Media::Cartridge(image) if rom::is_tr_dos(&image) => {
            emulator.apply(Command::FitTrDos(image.into()));
            warnings.push(
                "this is the TR-DOS ROM, so it is not run, but kept for a Pentagon's disks"
                    .to_owned(),
            );
            Opening::Patch
        }
        Media::Cartridge(image) => {
            reset(emulator);
            emulator.apply(Command::OpenCartridge(image.into()));
            Opening::Snapshot
        }
        Media::Music(music) => Opening::Music(Playlist::start(music, emulator)?),
        Media::Snapshot(snapshot) => {
            check_hardware("snapshot", snapshot.hardware)?;
            ensure!(snapshot.is_whole(), SNAPSHOT_NOT_WHOLE);
            emulator.apply(Command::OpenSnapshot(snapshot.into()));
            Opening::Snapshot
        }
        Media::Recording(rzx) => {
            rzx.machines.iter().try_for_each(|&hardware| check_hardware("recording", hardware))?;
            ensure!(
                matches!(rzx.parts[0], Part::Snapshot(_)) || !emulator.is_starting(),
                "the recording does not hold the snapshot that it starts from; open that snapshot first, and then use -e 'open FILE.rzx'"
            );
            emulator.apply(Command::Play(Arc::new(rzx)));
            Opening::Recording
        }
        Media::Screen(screen) => {
            if lacks_timex(emulator, &screen) {
                ensure!(
                    emulator.machine_choice().rule == MachineRule::Automatic,
                    NeedsMachine::Timex
                );
                emulator.apply(Command::ResetFor(Model::TC2048));
            }
            // Let the ROM finish booting first, since it clears the screen as it starts.
            while emulator.is_starting() {
                emulator.run_frame();
            }
            emulator.apply(Command::Poke { address: SCREEN.start, bytes: screen.bytes().into() });
            if emulator.machine().latch(Latch::Scld).is_some() {
                let mode = screen.timex.as_ref().map_or(0, |timex| timex.mode.0);
                emulator.apply(Command::SetLatch(Latch::Scld, mode));
            }
            if let Some(timex) = screen.timex {
                emulator.apply(Command::Poke {
                    address: SCREEN.start + SECOND_SCREEN,
                    bytes: timex.second,
                });
            }
            if let Some(ula_plus) = screen.ula_plus {
                emulator.apply(Command::FitUlaPlus(ula_plus));
            }
            Opening::Patch
        }
        Media::Code(code) => {
            reset(emulator);
            // Let the ROM finish booting first, since it clears memory as it starts.
            while emulator.is_starting() {
                emulator.run_frame();
            }
            for (address, bytes) in code.0 {
                emulator.apply(Command::Poke { address, bytes });
            }
            Opening::Patch
        }
        Media::Cheats(_) if emulator.is_starting() => {
            bail!(
                "a POK file changes a game that has loaded; open the game first, and then use -e 'open FILE.pok'"
            )
        }
        Media::Cheats(cheats) => {
            warnings.extend(cheats.iter().filter_map(|cheat| apply_cheat(emulator, cheat).err()));
            Opening::Patch
        }
    })
}

/// The byte that is now at the address, and in the bank, that `poke` would write to.
pub fn poked_byte(emulator: &Emulator, poke: &Poke) -> u8 {
    let machine = emulator.machine();
    let offset = poke.address.checked_sub(Poke::PAGED_MEMORY);
    if machine.model().hardware.has_paging()
        && let Some((bank, offset)) = poke.bank.zip(offset)
    {
        machine.memory().bank(bank.into())[usize::from(offset)]
    } else {
        machine.memory().byte(poke.address)
    }
}

/// Makes all of a cheat's pokes. If one cannot be made, it makes none and returns the reason.
pub(super) fn apply_cheat(emulator: &mut Emulator, cheat: &Cheat) -> Result<(), String> {
    let has_paging = emulator.machine().model().hardware.has_paging();
    let command = |&Poke { bank, address, value, .. }: &Poke| match (bank, value) {
        (Some(bank @ 0..8), Some(value)) if address >= Poke::PAGED_MEMORY && has_paging => {
            Ok(Command::PokeBank { bank: bank.into(), address, bytes: vec![value] })
        }
        (Some(bank), Some(_))
            if address >= Poke::PAGED_MEMORY && usize::from(bank) != BANKS_48K[2] =>
        {
            Err("it is for a 128K".to_owned())
        }
        (_, None) => Err(format!("the cheat needs a value of your own, as in `poke {address} 9`")),
        (_, Some(value)) => Ok(Command::Poke { address, bytes: vec![value] }),
    };
    let commands: Result<Vec<Command>, String> = cheat.pokes.iter().map(command).collect();
    let commands = commands.map_err(|reason| format!("left out \"{}\": {reason}", cheat.name))?;
    commands.into_iter().for_each(|command| emulator.apply(command));
    Ok(())
}
