//! Keeps what programs write to disks. The image that the user opened is never changed.

use anyhow::Result;

use super::outbox::{ChainHandle, Outbox, PendingVersion};
use crate::emulator::State;
use crate::formats::{digest, disks};
use crate::hardware::disk::Disk;
use crate::store::files;
use crate::store::identity::disk_id;
use crate::store::version::{VersionKind, WrittenDisk};

#[derive(Default)]
pub struct WrittenDisks(Vec<FollowedDisk>);

struct FollowedDisk {
    /// The disk's contents when it was last stored or, before that, when it was put in the drive.
    last: Disk,
    /// Whether `last` was stored while the drive was busy, and so must be stored again once the
    /// drive is idle.
    is_unfinished: bool,
    chain: ChainHandle,
    /// The digest of the stored version that this disk started from. The outer `None` means that it
    /// has not been computed yet, and the inner `None` that there is no such digest.
    parent: Option<Option<u64>>,
}

impl FollowedDisk {
    fn new(disk: Disk) -> Self {
        Self { last: disk, is_unfinished: false, chain: ChainHandle::default(), parent: None }
    }
}

impl WrittenDisks {
    /// Treats the disks in `state` as already kept. A disk that is unchanged since it was last kept
    /// continues its chain, and any other disk starts a new chain.
    pub fn start_from(&mut self, state: &State) {
        self.0.retain(|followed| state.written_disks().any(|disk| *disk == followed.last));
        for disk in state.written_disks() {
            if self.0.iter().all(|followed| followed.last != *disk) {
                self.0.push(FollowedDisk::new(disk.clone()));
            }
        }
    }

    /// Puts each disk that has been written to since the last call in the outbox.
    pub fn collect(&mut self, state: &State, outbox: &mut Outbox) {
        for disk in state.written_disks() {
            let is_in_drive = state.machine().drives().disks().any(|it| it.origin == disk.origin);
            let is_unfinished = is_in_drive && state.machine().is_using_drive();
            let followed = match self.0.iter().position(|it| it.last.origin == disk.origin) {
                Some(index) => {
                    let followed = &mut self.0[index];
                    if followed.last == *disk && (is_unfinished || !followed.is_unfinished) {
                        continue;
                    }
                    followed
                }
                None => {
                    self.0.push(FollowedDisk {
                        parent: Some(None),
                        ..FollowedDisk::new(disk.clone())
                    });
                    self.0.last_mut().expect("a disk has just been added")
                }
            };
            let parent = *followed.parent.get_or_insert_with(|| digest_of(&followed.last));
            followed.last = disk.clone();
            followed.is_unfinished = is_unfinished;
            let was_blank = disk_id(disk.origin).is_none();
            let kind = WrittenDisk { was_blank, is_unfinished, parent };
            let pending = pending_disk(disk, kind, state, outbox);
            outbox.put(&mut followed.chain, pending);
        }
    }
}

fn digest_of(disk: &Disk) -> Option<u64> {
    let (bytes, _) = disks::write(disk, disks::exact_format(disk)).ok()?;
    Some(digest(&bytes))
}

fn pending_disk(
    disk: &Disk,
    kind: WrittenDisk,
    state: &State,
    outbox: &Outbox,
) -> Result<PendingVersion> {
    let format = disks::exact_format(disk);
    let (bytes, _) = disks::write(disk, format)?;
    let mut pending =
        outbox.pending_version(state, VersionKind::Disk(kind), format.extension(), bytes);
    pending.programs = disks::programs(disk);
    match disk_id(disk.origin) {
        Some(id) => {
            pending.version.game = id;
            pending.image = state.play().inserted_files().find(|file| file.id == id).cloned();
        }
        // A disk that was put in blank has no image file to open next time, so write a copy to the
        // user's folder.
        None => pending.copy_name = Some(files::stem_of_game(state.play().game().map(|it| &**it))),
    }
    Ok(pending)
}
