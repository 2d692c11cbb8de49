//! The names of versions, and the budget. `app/tests/` has the store as a player meets it.

use std::time::{Duration, SystemTime};

use proptest::prelude::*;

use super::budget::Budget;
use super::version::WrittenDisk;
use super::versions::NewVersion;
use super::*;
use crate::formats::digest;
use crate::hosts::system::DISK;
use crate::testing::seeded;

const LENGTH: usize = 1000;

fn any_kind() -> impl Strategy<Value = VersionKind> {
    use VersionKind::*;
    let disk =
        |(was_blank, is_unfinished, parent)| Disk(WrittenDisk { was_blank, is_unfinished, parent });
    prop_oneof![
        prop::sample::select(Vec::from_iter(super::Slot::all().map(Slot))),
        prop::sample::select(vec![Undone, Left, BeforeLoad, AfterReset]),
        any::<(bool, bool, Option<u64>)>().prop_map(disk),
        "[a-zA-Z0-9]{1,4}(-[a-z]{1,4})?".prop_map(Tape),
    ]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_versions_name_gives_back_all_that_was_put_in_it(
        kind in any_kind(),
        milliseconds in 0u64..1 << 42,
        seconds: u32,
        digest: u64,
    ) {
        let date = SystemTime::UNIX_EPOCH + Duration::from_millis(milliseconds);
        let played = Duration::from_secs(seconds.into());
        let path = PathBuf::from(Version::file_name(&kind, date, played, digest, "szx"));
        let read = Version::at(GameId(1), &path);
        let played = Some(played);
        let digest = Some(digest);
        prop_assert_eq!(read, Some(Version { game: GameId(1), path, kind, date, played, digest }));
    }
}

/// Adds a version whose bytes are all `mark`, with the clock at that many seconds past 1970.
fn add(store: &Store, mark: u8, kind: VersionKind, minutes_played: u64) -> Option<Version> {
    let new = NewVersion {
        game: GameId(1),
        kind,
        date: SystemTime::UNIX_EPOCH + Duration::from_secs(mark.into()),
        played: Duration::from_secs(60 * minutes_played),
        extension: "szx",
        bytes: vec![mark; LENGTH],
        screen: None,
    };
    store.add(&new).unwrap()
}

/// The marks of the versions, the newest first.
fn marks(store: &Store) -> Vec<u8> {
    store.versions_in_folder(GameId(1)).iter().map(|it| DISK.read(&it.path).unwrap()[0]).collect()
}

#[test]
fn a_save_is_the_newest_even_if_the_clock_has_been_put_back() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(DISK, folder.path());
    for mark in [200, 100, 50] {
        add(&store, mark, VersionKind::Slot(Slot::Quick), 0).unwrap();
    }
    assert_eq!(add(&store, 50, VersionKind::Slot(Slot::Quick), 0), None);
    assert_eq!(marks(&store), [50, 100, 200]);
}

#[test]
fn past_the_budget_only_automatic_versions_that_are_not_a_games_best_are_thinned() {
    use VersionKind::{AfterReset, BeforeLoad, Disk, Left, Tape};
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(DISK, folder.path());
    let disk = |parent: Option<u8>, is_unfinished| {
        let parent = parent.map(|mark| digest(&[mark; LENGTH]));
        Disk(WrittenDisk { was_blank: false, is_unfinished, parent })
    };
    let versions = [
        (Left, 5),
        (Left, 600),
        (VersionKind::Slot(Slot::Quick), 1),
        (VersionKind::Slot(Slot::Quick), 2),
        (Tape("a".to_owned()), 1),
        (disk(None, false), 1),
        (disk(None, false), 1),
        (disk(Some(6), false), 1),
        (disk(Some(8), true), 1),
        (BeforeLoad, 7),
        (Left, 10),
        (AfterReset, 0),
        (Left, 0),
        (Left, 0),
    ];
    for (mark, (kind, minutes)) in (1..).zip(versions) {
        add(&store, mark, kind, minutes);
    }
    let thinned_to = |count: u64| {
        Budget::new(count * LENGTH as u64 + 500).note_written(LENGTH, &store);
        marks(&store)
    };
    assert_eq!(thinned_to(14).len(), 14);
    assert_eq!(thinned_to(12), [14, 13, 12, 11, 10, 9, 8, 7, 5, 4, 3, 2]);
    // What stays is the newest, the last real play, the longest game, and all that the user saved.
    assert_eq!(thinned_to(0), [14, 11, 9, 8, 7, 5, 4, 3, 2]);
}
