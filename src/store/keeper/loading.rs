//! Saves in a slot, loads a version, and undoes either.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::Keeper;
use super::resume::pending_snapshot;
use crate::emulator::{Command, PlayedGame};
use crate::formats::Media;
use crate::hardware::disk::Origin;
use crate::hardware::machine::Snapshot;
use crate::session::Session;
use crate::store::catalogue::Catalogue;
use crate::store::files::look_for_tr_dos;
use crate::store::legacy;
use crate::store::version::{Slot, Version, VersionKind};

/// The data that is needed to undo the last save or load.
pub enum Undo {
    /// The last action was a save to `slot`. Undo takes `version` out of the slot, or puts it back,
    /// by changing the version's kind.
    Save {
        version: Version,
        slot: Slot,
    },
    Load {
        snapshot: Box<Snapshot>,
        played: PlayedGame,
    },
}

/// What Undo has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undone {
    /// A save was undone, so this slot again holds what it held before that save.
    Save(Slot),
    /// A save that had been undone is back in its slot.
    Undo(Slot),
    Load,
}

impl Keeper {
    /// Saves a snapshot of the machine in `slot`. The slot's previous save is kept as an earlier
    /// version.
    pub fn save(&mut self, slot: Slot, session: &mut Session) -> Result<()> {
        self.catch_up(session);
        let kind = VersionKind::Slot(slot);
        let pending = session.inspect(|_, emulator, reports| {
            pending_snapshot(emulator, kind, &self.outbox, reports)
        })?;
        if let Some(version) = self.outbox.write_now(&pending, session.reports())? {
            self.undo = Some(Undo::Save { version, slot });
        }
        Ok(())
    }

    /// Loads the first of `versions` that is undamaged, and returns that one.
    pub fn load_first<'a>(
        &mut self,
        versions: Vec<&'a Version>,
        catalogue: &Catalogue,
        session: &mut Session,
    ) -> Result<&'a Version> {
        let found = self.store().read_first_intact(versions, session.reports());
        let (version, media) = found.context("The save cannot be read")?;
        self.give_to_machine(version, media, catalogue, session).map(|()| version)
    }

    /// Loads a stored version: restores it if it is a snapshot, or inserts it if it is a disk or a
    /// tape.
    pub fn load(
        &mut self,
        version: &Version,
        catalogue: &Catalogue,
        session: &mut Session,
    ) -> Result<()> {
        let media = self.store().read(version, session.reports())?;
        self.give_to_machine(version, media, catalogue, session)
    }

    /// Undoes the last save or load. Calling it again reverses the undo.
    pub fn undo(&mut self, session: &mut Session) -> Result<Undone> {
        match &self.undo {
            None => bail!("There is no save or load to undo"),
            Some(Undo::Save { version, slot }) => {
                let slot = *slot;
                let (kind, undone) = match version.kind {
                    VersionKind::Undone => (VersionKind::Slot(slot), Undone::Undo(slot)),
                    _ => (VersionKind::Undone, Undone::Save(slot)),
                };
                let version = self.store().change_kind(version, kind)?;
                self.undo = Some(Undo::Save { version, slot });
                Ok(undone)
            }
            Some(Undo::Load { snapshot, played }) => {
                let snapshot = snapshot.clone();
                let played = played.clone();
                let undo = Undo::of_load(session);
                session.restore("the game before the load".as_ref(), snapshot, played)?;
                self.undo = Some(undo);
                Ok(Undone::Load)
            }
        }
    }

    fn give_to_machine(
        &mut self,
        version: &Version,
        media: Media,
        catalogue: &Catalogue,
        session: &mut Session,
    ) -> Result<()> {
        if media.may_use_tr_dos() {
            let game = catalogue.game().map(|game| game.path.as_path());
            look_for_tr_dos(self.store().files, game, session);
        }
        let undo = Undo::of_load(session);
        let played = catalogue.played_game(version);
        match media {
            Media::Snapshot(snapshot) => session.restore(&version.path, snapshot, played)?,
            Media::Tape(tape) => session.apply(Command::OpenTape(Arc::new(tape))),
            Media::Disk(mut disk) => {
                disk.is_written = true;
                let machine = session.emulator().machine();
                let own = machine.drives().disks().find(|own| is_copy_of(version, own.origin));
                disk.origin = match (own, disk.origin) {
                    _ if !version.kind.is_copy_of_image() => Origin::Blank(machine.clock()),
                    (Some(own), _) => own.origin,
                    (_, Origin::Image { crc, .. }) => {
                        Origin::Image { crc, id: Some(version.game.0) }
                    }
                    (_, origin) => origin,
                };
                session.restore_disk(&version.path, disk, played)?;
            }
            _ => bail!("This save is not a snapshot, a disk or a tape"),
        }
        self.undo = Some(undo);
        self.catch_up(session);
        Ok(())
    }
}

impl Undo {
    fn of_load(session: &Session) -> Self {
        let snapshot = Box::new(session.emulator().machine().snapshot());
        Self::Load { snapshot, played: session.emulator().play().played_game() }
    }
}

/// Whether `version` is a written copy of the disk image that `origin` identifies.
fn is_copy_of(version: &Version, origin: Origin) -> bool {
    let Origin::Image { crc, id } = origin else { return false };
    id == Some(version.game.0) || legacy::disk_id(crc) == version.game
}
