//! What the second release stored is still offered. `tests/released/second/README.md` describes it.

use std::collections::BTreeMap;
use std::io::Read;

use sha1::{Digest, Sha1};

use super::*;

fn fixture(name: &str) -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/second").join(name);
    let mut bytes = Vec::new();
    match std::fs::File::open(&path) {
        Ok(mut file) => file.read_to_end(&mut bytes),
        Err(_) => {
            let packed = std::fs::File::open(format!("{}.gz", path.display())).unwrap();
            flate2::read::GzDecoder::new(packed).read_to_end(&mut bytes)
        }
    }
    .unwrap();
    bytes
}

/// The data folder's files, each with its date.
fn stored_files() -> BTreeMap<String, SystemTime> {
    let dates = String::from_utf8(fixture("dates.txt")).unwrap();
    let file = |line: &str| {
        let (seconds, name) = line.split_once(' ').unwrap();
        (name.to_owned(), SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.parse().unwrap()))
    };
    dates.lines().map(file).collect()
}

impl User {
    fn of_second_release() -> Self {
        let user = Self::new();
        for name in ["tape.tap", "disk.dsk", "listing.bas"] {
            user.put(&format!("games/{name}"), fixture(&format!("games/{name}")));
        }
        let stored = stored_files();
        // The dates keep their order, and are moved to before now whatever the clock says.
        let age = |date: &SystemTime| stored.values().max().unwrap().duration_since(*date).unwrap();
        for (name, date) in &stored {
            let mut bytes = fixture(&format!("data/{name}"));
            if name == "recent.txt" {
                let folder = |name| user.path(name).display().to_string();
                let text = String::from_utf8(bytes).unwrap();
                bytes = text
                    .replace("{games}", &folder("games"))
                    .replace("{data}", &folder(".data"))
                    .into();
            }
            let name = format!(".data/{name}");
            user.put(&name, bytes);
            let file = std::fs::File::options().write(true).open(user.path(&name)).unwrap();
            file.set_modified(SystemTime::now() - age(date) - Duration::from_secs(60)).unwrap();
        }
        user.killed()
    }

    /// Loads a row of this game's list, and returns the first line of the screen.
    fn text_in(&mut self, label: &str) -> String {
        self.keys("Ctrl+F3");
        self.choose(label);
        self.session.screen_text().lines().next().unwrap().to_owned()
    }
}

#[test]
fn a_tapes_saves_controls_and_machine_are_found_and_follow_it_when_it_is_renamed() {
    let mut user = User::of_second_release();
    assert_eq!(user.store().recent().len(), 4);
    user.open("games/tape.tap");
    std::fs::rename(user.path("games/tape.tap"), user.path("Renamed.tap")).unwrap();
    let mut user = user.killed();
    user.open("Renamed.tap");
    assert_eq!(user.session.emulator().machine().model().to_string(), "+2");
    assert_eq!(user.app.joystick(&user.session).name(), "Q A O P SPACE");
    let labels = ["Where you left off", "Quick save", "Slot 1", "Slot 2", "Left another time"];
    assert_eq!(user.saves(), labels);
    let texts = ["left here", "quick", "slot one", "slot two", "first visit"];
    assert_eq!(labels.map(|label| user.text_in(label)), texts);
    user.keys("Shift+Home");
    user.run("wait 3s; type LIST; wait-for never saved");
}

#[test]
fn the_saves_of_basic_a_listing_and_a_built_in_game_are_found() {
    let mut user = User::of_second_release();
    assert_eq!(user.text_in("Quick save"), "no game");
    user.open("games/listing.bas");
    assert_eq!(user.text_in("Quick save"), "listing quick");
    let tape = crate::store::files::bundled::named("tetris-modern.tap".as_ref()).unwrap();
    user.put("copy/tetris-modern.tap", tape.bytes);
    for path in [user.path("copy/tetris-modern.tap"), tape.name.into()] {
        user.perform(Action::Open(path));
        user.keys("Shift+F3");
        assert!(user.session.screen_text().contains("ONE PLAYER"));
    }
    user.put("other/tetris-modern.tap", TETRIS);
    user.open("other/tetris-modern.tap");
    user.keys("Shift+F3");
    assert!(user.notice().contains("no quick save yet"));
}

#[test]
fn the_saves_of_a_game_that_can_no_longer_be_opened_are_listed_by_its_old_name() {
    let mut user = User::of_second_release();
    user.keys("Ctrl+F3");
    ["Saves of other games", "tape", "Slot 2"].iter().for_each(|label| user.choose(label));
    assert!(user.session.screen_text().starts_with("slot two"));
}

#[test]
fn a_written_disk_goes_in_the_drive_and_play_from_it_changes_no_old_file() {
    let mut user = User::of_second_release();
    user.open("games/disk.dsk");
    assert_eq!(user.catalogue(), "DISK MONDAY TUESDAY");
    assert_eq!(user.saves().iter().filter(|label| *label == "The disk").count(), 2);
    assert_eq!(user.text_in("Quick save"), "disk quick");
    user.tap(&[HostKey::Enter]);
    user.save_on_disk("friday");
    user.keys("Shift+F2");
    let mut user = user.restarted();
    user.open("games/disk.dsk");
    assert_eq!(user.catalogue(), "DISK FRIDAY MONDAY TUESDAY");
    for name in stored_files().keys().filter(|name| *name != "recent.txt") {
        let now = std::fs::read(user.path(&format!(".data/{name}"))).unwrap();
        assert!(now == fixture(&format!("data/{name}")), "{name}");
    }
}

#[test]
fn a_snapshot_from_the_middle_of_a_disk_write_finishes_that_write_as_the_release_did() {
    let mut user = User::new();
    user.put("mid-write.szx", fixture("mid-write.szx"));
    user.open("mid-write.szx");
    user.run(&format!("wait-for 0 OK; wait 1s; save {}", user.path("end.dsk").display()));
    let checksum = Sha1::digest(std::fs::read(user.path("end.dsk")).unwrap());
    let checksum: String = checksum.iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(checksum, "69998521076382973df6325b9a4808e550c26c63");
    assert_eq!(user.saves(), ["The disk"]);
}
