//! Disks, music and the mouse, as a player meets them.

use super::*;
use crate::basic::listing;
use crate::formats::release;
use crate::formats::{Format, disks};
use crate::hardware::disk::DriveLetter;
use crate::hardware::disk::{Disk, System};
use crate::hardware::machine::{AddOnChoice, MouseButton};

const PRINT_LAST_SCORE: &str = "10 LOAD \"score\" CODE 40000: PRINT \"Score \";PEEK 40000";

pub(super) fn disk(program: &str, format: Format) -> Vec<u8> {
    let disk = release::disk(&[listing::read(program).unwrap().0], format.disk_system().unwrap());
    disks::write(&disk.unwrap(), format).unwrap().0
}

impl User {
    fn open_now(&mut self, name: &str) {
        self.perform(Action::Open(self.path(name)));
    }

    fn save_score(&mut self, score: u8) {
        self.run(&format!(
            "type POKE 40000,{score}: SAVE \"score\" CODE 40000,1; wait-for 0 OK; wait 1s"
        ));
    }

    /// Saves the program on the disk under a name, and waits for the drive to stop.
    pub(super) fn save_on_disk(&mut self, name: &str) {
        self.run(&format!("type CLS: SAVE \"a:{name}\"; wait-for 0 OK; wait 1s"));
    }

    fn with_disk() -> Self {
        let mut user = Self::new();
        user.put("game.dsk", disk("10 REM", Format::Dsk));
        user.start_disk("game.dsk");
        user
    }

    fn start_disk(&mut self, name: &str) {
        self.open_now(name);
        self.run("wait-for 0 OK; wait 1s");
    }

    /// The names of the files on the disk in the drive.
    pub(super) fn catalogue(&self) -> String {
        let files = self.session.emulator().machine().disk(DriveLetter::A).unwrap().files();
        Vec::from_iter(files.iter().map(|file| file.name.escape_ascii().to_string())).join(" ")
    }

    /// The files on each version of the disk in this game's list, the newest first.
    fn catalogues(&mut self) -> Vec<String> {
        self.keys("Ctrl+F3");
        let rows: Vec<_> = self.panel().visible().cloned().collect();
        let disks = rows.into_iter().filter(|row| row.label.to_lowercase().contains("disk"));
        disks.map(|row| (self.perform(row.action), self.catalogue()).1).collect()
    }
}

#[test]
fn a_saved_game_outlives_a_kill_and_the_image_is_left_alone() {
    let mut user = User::new();
    let image = disk(PRINT_LAST_SCORE, Format::Dsk);
    user.put("game.dsk", &image);
    user.open_now("game.dsk");
    user.run("wait-for File not found");
    assert!(!user.path(".data/games").exists());
    user.save_score(7);
    let mut user = user.killed();
    user.open_now("game.dsk");
    assert_eq!(user.notice(), "This disk has what you saved before");
    user.run("wait-for Score 7");
    assert!(std::fs::read(user.path("game.dsk")).unwrap() == image);
}

#[test]
fn a_quick_load_or_a_rewind_starts_a_new_version_and_leaves_the_old_one() {
    for keys in ["Shift+F3", "F12"] {
        let mut user = User::with_disk();
        user.save_on_disk("one");
        user.run("wait 5s");
        user.keys("Shift+F2");
        user.save_on_disk("two");
        user.keys(keys);
        if keys == "F12" {
            user.keys(keys);
        }
        user.run("wait 3s");
        assert_eq!(user.catalogue(), "DISK ONE");
        // Going back is not a save, so the next day's disk is still the one with everything.
        let mut next_day = User::in_folder(Rc::clone(&user.folder));
        next_day.start_disk("game.dsk");
        assert_eq!(next_day.catalogue(), "DISK ONE TWO");
        user.save_on_disk("three");
        assert_eq!(next_day.catalogues(), ["DISK ONE THREE", "DISK ONE TWO"]);
    }
}

#[test]
fn two_instances_and_two_days_each_have_versions_of_their_own() {
    let mut first = User::with_disk();
    let mut second = User::in_folder(Rc::clone(&first.folder));
    second.start_disk("game.dsk");
    first.save_on_disk("first");
    second.save_on_disk("second");
    first.save_on_disk("third");
    let mut user = first.killed();
    user.open_now("game.dsk");
    user.run("wait 6s");
    // This goes back to the first frame after the disk was opened.
    user.session.rewind(299);
    user.run("wait-for 0 OK; wait 1s");
    user.save_on_disk("fourth");
    assert_eq!(user.catalogues(), ["DISK FIRST FOURTH THIRD", "DISK FIRST THIRD", "DISK SECOND"]);
}

#[test]
fn a_kill_in_the_middle_of_a_write_leaves_the_last_whole_disk() {
    let mut user = User::with_disk();
    user.save_on_disk("one");
    user.run("type SAVE \"a:one\" CODE 0,40000; wait 5s");
    assert!(user.session.emulator().machine().is_using_drive());
    let mut user = user.killed();
    user.open_now("game.dsk");
    assert_eq!(user.saves(), ["The disk, half written", "The disk"]);
    assert_eq!(user.catalogues()[1], "DISK ONE");
}

#[test]
fn a_damaged_copy_gives_way_to_the_one_before() {
    let mut user = User::with_disk();
    for name in ["one", "two"] {
        user.save_on_disk(name);
        user = user.killed();
        user.start_disk("game.dsk");
    }
    let newest = user.store().catalogue(user.session.emulator().play()).versions()[0].path.clone();
    std::fs::write(&newest, &std::fs::read(&newest).unwrap()[..9000]).unwrap();
    let mut user = user.killed();
    user.start_disk("game.dsk");
    assert_eq!(user.catalogue(), "DISK ONE");
    user.save_on_disk("three");
    assert_eq!(std::fs::read(newest).unwrap().len(), 9000);
}

#[test]
fn copies_of_one_blank_are_separate_disks_and_none_is_dropped_however_many_there_are() {
    let mut user = User::with_disk();
    let (blank, _) = disks::write(&Disk::blank(System::Plus3), Format::Dsk).unwrap();
    let insert = |user: &mut User, number: u8| {
        user.perform(Action::Insert(user.path(&format!("blank {number}.dsk"))));
    };
    for number in 0..18 {
        user.put(&format!("blank {number}.dsk"), &blank);
        insert(&mut user, number);
        user.run("wait 3s");
        user.save_on_disk(&format!("n{number}"));
    }
    assert_eq!(user.session.emulator().written_disks().count(), 18);
    let mut user = user.killed();
    user.start_disk("game.dsk");
    assert_eq!(user.saves()[17], "Disk: blank 0.dsk");
    for number in [0, 17] {
        insert(&mut user, number);
        assert_eq!(user.catalogue(), format!("N{number}"));
    }
}

#[test]
fn a_blank_disk_is_not_copied_again_at_each_resume() {
    let mut user = User::with_disk();
    user.keys("Ctrl+F7");
    user.run("wait 3s");
    for name in ["one", "", "two", ""] {
        if !name.is_empty() {
            user.save_on_disk(name);
        }
        user.tap(&[HostKey::Enter]);
        user.run("wait 1s");
        user = user.restarted();
        user.open_now("game.dsk");
        user.keys("Ctrl+F12");
        user.run("wait 3s");
    }
    assert_eq!(user.catalogues(), ["ONE TWO", "ONE"]);
    assert!(!user.path("game-3.dsk").exists());
    user.open_now("game-2.dsk");
    assert_eq!(user.catalogue(), "ONE TWO");
}

#[test]
fn a_disk_that_cannot_be_kept_stops_nothing_else_and_is_tried_again() {
    let mut user = User::with_disk();
    let id = user.session.emulator().play().running_id().0;
    let obstacle = format!(".data/games/{id:016x}");
    user.put(&obstacle, "in the way");
    user.save_on_disk("one");
    assert!(user.notice().contains("cannot be kept"), "{}", user.notice());
    user.put("other.dsk", disk("10 REM another", Format::Dsk));
    user.start_disk("other.dsk");
    user.save_on_disk("two");
    std::fs::remove_file(user.path(&obstacle)).unwrap();
    user.run("wait 3s");
    let mut user = user.killed();
    for (name, files) in [("game.dsk", "DISK ONE"), ("other.dsk", "DISK TWO")] {
        user.open_now(name);
        assert_eq!(user.catalogue(), files);
    }
}

#[test]
fn a_blank_disk_gets_a_file_once_it_is_written_to_and_other_sides_are_offered() {
    let mut user = User::new();
    user.keys("Ctrl+F7");
    assert!(user.notice().contains("a +3 or a Pentagon"));
    ["game a.dsk", "game b.dsk"]
        .iter()
        .for_each(|name| user.put(name, disk("10 PRINT 1", Format::Dsk)));
    user.open_now("game a.dsk");
    user.run("wait-for 0 OK");
    user.keys("F7");
    assert_eq!(user.labels()[0], "game b.dsk");
    user.keys("Ctrl+F7");
    user.run("wait 3s");
    assert!(!user.path("game a-2.dsk").exists());
    user.save_score(9);
    user.open_now("game a-2.dsk");
    user.run("type LOAD \"score\" CODE; wait-for 0 OK");
    assert_eq!(user.peek(40000), 9);
}

#[test]
fn a_missing_tr_dos_is_asked_for_and_then_kept() {
    let mut user = User::new();
    let mut rom = b"\x18\xFETR-DOS".to_vec();
    rom.resize(16_384, 0);
    user.put("dos.rom", &rom);
    user.put("game.trd", disk("10 CLS", Format::Trd));
    user.open_now("game.trd");
    assert!(
        user.notice().contains("TR-DOS ROM")
            && user.session.emulator().machine().disk(DriveLetter::A).is_none()
    );
    user.enter("dos.r\n");
    assert_eq!((user.peek(2), user.app.title()), (b'T', "game.trd - spectris".to_owned()));
    assert!(std::fs::read(user.path(".data/trdos.rom")).unwrap() == rom);
}

#[test]
fn the_drive_runs_at_top_speed() {
    let mut user = User::new();
    user.put("game.dsk", disk("10 PRINT \"Started\": PAUSE 0", Format::Dsk));
    user.open_now("game.dsk");
    user.frames_in(&[], Duration::from_millis(500));
    assert!(user.session.screen_text().contains("Started"));
    assert_eq!(user.frames_in(&[], Duration::from_secs(2)), 100);
}

#[test]
fn the_mouse_follows_the_pointer_a_count_to_a_pixel_but_not_in_a_menu() {
    let mut user = User::new();
    let options = Options {
        add_on_choice: AddOnChoice { mouse: true, ..AddOnChoice::default() },
        ..Options::default()
    };
    user.session = Session::new(Config { options, ..Config::default() });
    let point = |x, y| HostEvent::Mouse(Input::Point(x, y));
    user.send(&[
        point(300, 300),
        point(330, 285),
        HostEvent::MouseButton(MouseButton::Right, true),
    ]);
    let mouse = |user: &User| {
        user.session.emulator().machine().add_ons().mouse.map(|it| (it.x, it.y, it.pressed))
    };
    assert_eq!(mouse(&user), Some((10, 5, 1)));
    user.keys("F1");
    user.send(&[point(0, 0)]);
    assert_eq!(mouse(&user), Some((10, 5, 0)));
}

#[test]
fn the_disk_in_drive_b_is_kept_as_the_first_is() {
    let mut user = User::new();
    let image = disk("20 REM", Format::Dsk);
    user.put("game.dsk", disk("10 REM", Format::Dsk));
    user.put("data.dsk", &image);
    user.start_disk("game.dsk");
    user.perform(Action::InsertInDriveB(user.path("data.dsk")));
    user.run("type CLS: SAVE \"b:second\"; wait-for 0 OK; wait 1s");
    user.save_on_disk("first");
    let mut user = user.killed();
    user.start_disk("game.dsk");
    assert!(user.catalogue().contains("FIRST") && !user.catalogue().contains("SECOND"));
    user.perform(Action::InsertInDriveB(user.path("data.dsk")));
    user.run("type CAT \"b:\"; wait-for SECOND");
    // The same disk has the same versions in either drive.
    let mut user = user.killed();
    user.start_disk("data.dsk");
    assert!(user.catalogue().contains("SECOND"));
    assert!(std::fs::read(user.path("data.dsk")).unwrap() == image);
}
