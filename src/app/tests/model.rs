//! Two instances do anything in any order, with writes that fail and with kills. Afterwards, all that
//! was ever saved can be reached from the menus, under the game that it came from.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::disks::disk;
use super::machines::tape_of;
use super::saves::MARK;
use super::*;
use crate::basic::{Program, lister};
use crate::firmware::program;
use crate::formats::{Format, Media};
use crate::store::{Slot, Version, VersionKind};
use crate::testing::failing_disk::FailingDisk;

/// Two tapes of one name and size, and two such disks. Each holds a line that names its folder.
const GAMES: [&str; 4] = ["A/game.tap", "B/game.tap", "C/game.dsk", "D/game.dsk"];

#[derive(Clone, Copy, Debug)]
enum Deed {
    Open(usize),
    Rename(usize),
    SaveInSlot(u8),
    /// Saves on the disk if there is one in the drive, and otherwise on tape.
    SaveFromBasic,
    QuickLoad,
    LoadRow(usize),
    Resume,
    Undo,
    Rewind(u64),
    Reset,
    Quit,
    Kill,
}

#[derive(Clone, Copy, Debug)]
enum Trouble {
    None,
    /// The writes that have a bit here fail, and then the disk recovers.
    Failures(u8),
    /// The instance stops dead after this many more writes.
    DeathAfter(u32),
}

/// Something that the user was told is saved, or has given the time to be.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Saved {
    Snapshot(u8),
    /// A file on a tape or a disk, by its name in capitals.
    File(String),
}

struct World {
    users: Vec<(User, &'static FailingDisk)>,
    folder: Rc<TempDir>,
    budget: u64,
    names: [String; GAMES.len()],
    saved: BTreeSet<Saved>,
}

impl World {
    fn new(budget: u64) -> Self {
        let folder = Rc::new(TempDir::new().unwrap());
        let names = GAMES.map(String::from);
        let mut world = Self { users: Vec::new(), folder, budget, names, saved: BTreeSet::new() };
        world.users = vec![world.start(), world.start()];
        for name in GAMES {
            let text = format!("10 REM {}", &name[..1]);
            let is_tape = name.ends_with(".tap");
            world.users[0]
                .0
                .put(name, if is_tape { tape_of(&text) } else { disk(&text, Format::Dsk) });
        }
        world
    }

    fn start(&self) -> (User, &'static FailingDisk) {
        let disk: &'static FailingDisk = Box::leak(Box::default());
        let user = User::set_up(Rc::clone(&self.folder), |setup| {
            setup.store = Store::new(disk, &self.folder.path().join(".data"));
            setup.budget = self.budget;
        });
        (user, disk)
    }

    /// Has one instance do a deed. `number` is another for each deed, and marks what this one saves.
    fn act(&mut self, who: usize, deed: Deed, trouble: Trouble, number: u8) {
        let (user, disk) = &mut self.users[who];
        disk.fail(match trouble {
            Trouble::None => 0,
            Trouble::Failures(bits) => bits.into(),
            Trouble::DeathAfter(count) => u32::MAX << count,
        });
        let dies = matches!(trouble, Trouble::DeathAfter(_));
        let mut is_over = dies;
        match deed {
            Deed::Open(game) => user.open(&self.names[game]),
            Deed::Rename(game) => {
                let name = format!("{}/{number}{}", &GAMES[game][..1], &GAMES[game][6..]);
                std::fs::rename(user.path(&self.names[game]), user.path(&name)).unwrap();
                self.names[game] = name;
            }
            Deed::SaveInSlot(slot) => {
                // A machine that is still starting would clear the mark, so no time may pass.
                user.session.apply(Command::Poke { address: MARK, bytes: vec![number] });
                let slot = if slot == 0 { Slot::Quick } else { Slot::Numbered(slot) };
                if user.app.perform(Action::SaveSlot(slot), &mut user.session) {
                    self.saved.insert(Saved::Snapshot(number));
                }
            }
            Deed::SaveFromBasic => {
                if user.save_from_basic(&format!("N{number}")) && !dies {
                    self.saved.insert(Saved::File(format!("N{number}")));
                }
            }
            Deed::QuickLoad => _ = user.keys("Shift+F3"),
            Deed::LoadRow(row) => {
                let versions = user.versions_in(Menu::versions(Purpose::Load));
                if !versions.is_empty() {
                    let version = versions[row % versions.len()].clone();
                    user.perform(Action::LoadVersion(version.into(), None));
                }
            }
            Deed::Resume => _ = user.keys("Ctrl+F12"),
            Deed::Undo => _ = user.keys("Ctrl+F5"),
            Deed::Rewind(frames) => {
                user.session.rewind(frames);
                user.session.apply(Command::LetGo);
            }
            Deed::Reset => _ = user.keys("F5"),
            Deed::Quit => {
                let _ = user.app.finish(&mut user.session);
                is_over = true;
            }
            Deed::Kill => is_over = true,
        }
        if is_over {
            self.users[who] = self.start();
        } else {
            // The disk recovers, and the app has the time to try its failed writes again.
            disk.fail(0);
            user.now += Duration::from_secs(2);
            user.turn();
        }
    }

    /// All that a new instance can reach from the menus.
    fn reachable(&self) -> BTreeSet<Saved> {
        let (mut user, _) = self.start();
        let mut found = BTreeSet::new();
        user.perform(Action::Show(Menu::SavedGames(Purpose::Load)));
        for row in user.panel().visible() {
            let Action::Show(list) = &row.action else { continue };
            let mut games = BTreeSet::new();
            for version in user.versions_in(list.clone()) {
                match user.store().read(&version, &mut Reports::default()).unwrap() {
                    Media::Snapshot(snapshot)
                        if matches!(version.kind, VersionKind::Slot(_) | VersionKind::Undone) =>
                    {
                        found.extend(snapshot.byte(MARK).map(Saved::Snapshot));
                        games.extend(program::in_snapshot(&snapshot).map(|it| lister::list(&it)));
                    }
                    Media::Disk(disk) => found.extend(disk.files().iter().map(|it| file(&it.name))),
                    Media::Tape(tape) => found.extend(
                        Program::on_tape(&tape).iter().map(|it| file(it.name.as_ref().unwrap())),
                    ),
                    _ => {}
                }
            }
            let games = BTreeSet::from_iter(
                games.iter().filter_map(|it| it.split_once("10 REM ")?.1.get(..1)),
            );
            assert!(games.len() <= 1, "{} has saves from {games:?}", row.label);
        }
        found
    }
}

fn file(name: &[u8]) -> Saved {
    Saved::File(String::from_utf8_lossy(name).trim().to_owned())
}

impl User {
    /// Plays a little, and saves the program under a name. Returns whether BASIC said that it had.
    fn save_from_basic(&mut self, name: &str) -> bool {
        // A rewind or a load may have gone back to a question, or into a save.
        self.run("press fire; wait 3s");
        if !self.session.emulator().wants_line() {
            self.run("press enter; wait 3s");
        }
        if !self.session.emulator().wants_line() {
            return false;
        }
        let machine = self.session.emulator().machine();
        let steps = match (
            machine.disk(crate::hardware::disk::DriveLetter::A),
            machine.model().hardware.disk_system(),
        ) {
            (Some(_), _) => format!("type CLS: SAVE \"a:{name}\"; wait 6s"),
            (None, None) => format!("type CLS: SAVE \"{name}\"; wait 10; press enter; wait 2s"),
            (None, Some(_)) => return false,
        };
        self.run(&format!("type 20 REM; {steps}"));
        self.session.screen_text().contains("0 OK")
    }

    /// The versions on every page of a list.
    fn versions_in(&mut self, mut list: Menu) -> Vec<Version> {
        let mut versions = Vec::new();
        loop {
            self.app.actions.menus.close_all();
            self.perform(Action::Show(list));
            let mut next_page = None;
            for row in self.panel().visible() {
                match &row.action {
                    Action::LoadVersion(version, _) => versions.push((**version).clone()),
                    Action::Show(menu @ Menu::Versions(_)) => next_page = Some(menu.clone()),
                    _ => {}
                }
            }
            self.app.actions.menus.close_all();
            let Some(next_page) = next_page else { return versions };
            list = next_page;
        }
    }
}

fn any_deed() -> impl Strategy<Value = Deed> {
    use Deed::*;
    prop_oneof![
        2 => (0..GAMES.len()).prop_map(Open),
        1 => (0..GAMES.len()).prop_map(Rename),
        4 => (0u8..2).prop_map(SaveInSlot),
        5 => Just(SaveFromBasic),
        2 => (0usize..20).prop_map(LoadRow),
        2 => (1u64..1500).prop_map(Rewind),
        6 => prop::sample::select(vec![QuickLoad, QuickLoad, Resume, Undo, Reset, Quit, Kill]),
    ]
}

fn any_trouble() -> impl Strategy<Value = Trouble> {
    prop_oneof![
        8 => Just(Trouble::None),
        2 => any::<u8>().prop_map(Trouble::Failures),
        1 => (0u32..4).prop_map(Trouble::DeathAfter),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 40, ..crate::testing::seeded(6) })]

    /// A budget of nothing thins all that may be thinned, which is never something that was saved.
    #[test]
    fn all_that_was_saved_can_be_reached_from_the_menus(
        budget in prop::sample::select(vec![0, DESKTOP_BUDGET]),
        first_game in 0..GAMES.len(),
        deeds in prop::collection::vec((0usize..2, any_deed(), any_trouble()), 20..30),
    ) {
        let mut world = World::new(budget);
        for who in 0..2 {
            world.act(who, Deed::Open(first_game), Trouble::None, 0);
        }
        world.act(0, Deed::SaveFromBasic, Trouble::None, 0);
        prop_assert_eq!(world.saved.len(), 1);
        for (number, (who, deed, trouble)) in (1..).zip(deeds) {
            world.act(who, deed, trouble, number);
        }
        let reachable = world.reachable();
        let lost: Vec<_> = world.saved.difference(&reachable).collect();
        prop_assert!(lost.is_empty(), "{lost:?} cannot be reached");
    }
}
