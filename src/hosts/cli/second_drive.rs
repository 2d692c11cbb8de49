//! The disk that `--disk-b` names.

use anyhow::{Result, bail, ensure};

use super::arguments::Arguments;
use crate::emulator::{MachineChoice, MachineRule};
use crate::formats::Media;
use crate::hardware::disk::DriveLetter;
use crate::hardware::machine::{Hardware, Model};
use crate::hosts::system::DISK;
use crate::session::{Reports, Session};
use crate::store::{self, files};
use crate::text::diagnostics::InFile;

/// Names the machine that takes the disk, unless the user has named one.
pub fn choose_machine(arguments: &mut Arguments) -> Result<()> {
    let Some(path) = &arguments.disk_b else { return Ok(()) };
    // Any warnings are given when the disk is put in.
    let Media::Disk(disk) = files::read_media(DISK, path, &mut Reports::default())?.media else {
        bail!(InFile::new(path).says("this is not a disk"));
    };
    if arguments.machine.is_none_or(|choice| choice.rule == MachineRule::Automatic) {
        arguments.machine = Model::of(Hardware::for_disk(disk.system)).map(MachineChoice::fixed);
    }
    Ok(())
}

/// Puts the disk in. Call it once FILE is open, and before the machine has run.
pub fn insert(arguments: &Arguments, session: &mut Session) -> Result<()> {
    let Some(path) = &arguments.disk_b else { return Ok(()) };
    let has_first_disk =
        |session: &Session| session.emulator().machine().disk(DriveLetter::A).is_some();
    let had_first_disk = has_first_disk(session);
    store::open_in_drive_b(DISK, path, session)?;
    let reason =
        "this is the very disk that is in drive A; for an empty one, use -e 'disk-b blank'";
    ensure!(has_first_disk(session) == had_first_disk, InFile::new(path).says(reason));
    Ok(())
}
