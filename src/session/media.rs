//! Takes files into the session, and records which game, tape and disks they are.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::Session;
use super::choosing::Choosing;
use super::first_load::FirstLoad;
use super::opening::{self, MediaFile, NeedsTrDos, OpenMode, Opening};
use crate::emulator::{self, Command, GameFile, MachineRule, PlayedGame};
use crate::formats::Media;
use crate::hardware::disk::{Disk, DriveLetter, System};
use crate::hardware::machine::{Hardware, Snapshot};
use crate::text::diagnostics::InFile;

impl Session {
    /// Opens a file that has been read, and records it as the current game, tape or disk where that
    /// applies. If the file cannot be used, returns an error and changes nothing.
    pub fn open(&mut self, MediaFile { file, media }: MediaFile, mode: OpenMode) -> Result<()> {
        let starts_game = opening::starts_game(&self.emulator, &media, mode);
        let is_side = matches!(media, Media::Tape(_) | Media::Disk(_));
        self.give_to_machine(&file.path, media, mode)?;
        let is_to_load = starts_game && self.emulator.is_booting() && self.has_player();
        let file = Arc::new(file);
        if starts_game {
            let game = Some(Arc::clone(&file));
            self.emulator.apply(Command::SetGame(PlayedGame { game, ..PlayedGame::default() }));
        }
        if is_side {
            self.emulator.apply(Command::SetSide(file));
        }
        if is_to_load && matches!(self.last_opening, Some(Opening::Tape(_) | Opening::Listing(_))) {
            self.first_load = Some(FirstLoad::new(&self.emulator));
        }
        Ok(())
    }

    /// Restores a saved snapshot, and sets the current game and the time played from `played`.
    /// `path` names the snapshot in messages.
    pub fn restore(
        &mut self,
        path: &Path,
        snapshot: Box<Snapshot>,
        played: PlayedGame,
    ) -> Result<()> {
        self.give_to_machine(path, Media::Snapshot(snapshot), OpenMode::AsItStands)?;
        self.emulator.apply(Command::SetGame(played));
        Ok(())
    }

    /// Puts a stored version of a disk in the drive. The machine is first reset and made to start
    /// the disk, unless it is already running the game in `played` and has the right kind of drive.
    pub fn restore_disk(&mut self, path: &Path, disk: Disk, played: PlayedGame) -> Result<()> {
        let id = |game: Option<&Arc<GameFile>>| game.map(|game| game.id);
        let is_running = id(played.game.as_ref()) == id(self.emulator.play().game())
            && self.emulator.machine().model().hardware.disk_system() == Some(disk.system);
        if !is_running {
            self.give_to_machine(path, Media::Disk(disk.clone()), OpenMode::Afresh)?;
            self.emulator.apply(Command::SetGame(PlayedGame { frames_played: 0, ..played }));
        }
        self.emulator.apply(Command::ReplaceDisk(disk));
        Ok(())
    }

    fn give_to_machine(&mut self, path: &Path, media: Media, mode: OpenMode) -> Result<()> {
        if media.needs_tr_dos() {
            self.check_tr_dos().with_context(|| InFile::new(path))?;
        }
        // A tape that is put into a machine in use may be the next part of what is running.
        let is_fresh = mode != OpenMode::AsItStands || self.emulator.is_unused();
        let opening = opening::open(&mut self.emulator, path, media, mode, &mut self.reports)?;
        self.debugger.note_interruption();
        self.tape_seeker.cancel();
        self.choosing = match &opening {
            Opening::Patch => return Ok(()),
            Opening::Tape(command) | Opening::Listing(command) | Opening::Disk(command) => {
                let is_automatic = self.emulator.machine_choice().rule == MachineRule::Automatic;
                (is_automatic && is_fresh)
                    .then(|| Choosing::start(command, &self.emulator, self.spawn))
                    .flatten()
            }
            Opening::Snapshot | Opening::Recording | Opening::Music(_) => None,
        };
        self.first_load = None;
        self.may_hang |= opening == Opening::Snapshot && !self.has_interrupts_enabled();
        self.last_opening = Some(opening);
        Ok(())
    }

    /// Puts the disk that a file holds in drive B. If it cannot be used, returns an error and changes nothing.
    pub fn open_in_drive_b(&mut self, MediaFile { file, media }: MediaFile) -> Result<()> {
        let in_file = InFile::new(&file.path);
        let Media::Disk(disk) = media else { bail!(in_file.says("this is not a disk")) };
        if self.emulator.machine().model().hardware.disk_system() != Some(disk.system) {
            let needed = Hardware::for_disk(disk.system).short_name();
            bail!(in_file.says(format!("this disk needs the drives of a {needed}")));
        } else if disk.system == System::TrDos {
            self.check_tr_dos().context(in_file)?;
        }
        self.emulator.apply(Command::InsertDisk(DriveLetter::B, disk));
        self.emulator.apply(Command::SetSecondDisk(Arc::new(file)));
        Ok(())
    }

    pub fn insert_blank_disk(&mut self, letter: DriveLetter) -> Result<()> {
        let disk = emulator::blank_disk(letter, self.emulator.machine())
            .context("only a +3 or a Pentagon has a disk drive")?;
        if disk.system == System::TrDos {
            self.check_tr_dos()?;
        }
        self.emulator.apply(Command::InsertDisk(letter, disk));
        Ok(())
    }

    fn check_tr_dos(&self) -> Result<()> {
        ensure!(
            self.emulator.tr_dos().is_some(),
            NeedsTrDos { data_folder: self.data_folder.clone() }
        );
        Ok(())
    }
}
