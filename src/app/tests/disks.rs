//! Disks, music and the mouse, as a player meets them.

use super::*;
use crate::basic::listing;
use crate::formats::{Format, disks};
use crate::hardware::machine::{Fittings, MouseButton};

const PRINT_LAST_SCORE: &str = "10 LOAD \"score\" CODE 40000: PRINT \"Score \";PEEK 40000";

fn disk(program: &str, format: Format) -> Vec<u8> {
    let disk = disks::booting(&listing::read(program).unwrap().0, format.disk_system().unwrap());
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

    /// Stops dead, as a kill does, and starts again in the same folder.
    fn killed(self) -> Self {
        Self::in_folder(self.folder)
    }
}

#[test]
fn a_saved_game_outlives_a_kill_and_the_image_is_left_alone() {
    let (mut user, image) = (User::new(), disk(PRINT_LAST_SCORE, Format::Dsk));
    user.put("game.dsk", &image);
    user.open_now("game.dsk");
    user.run("wait-for File not found");
    assert!(!user.path(".data/disks").exists());
    user.save_score(7);
    let mut user = user.killed();
    user.open_now("game.dsk");
    assert_eq!(user.notice(), "This disk has what you saved before");
    user.run("wait-for Score 7");
    assert!(std::fs::read(user.path("game.dsk")).unwrap() == image);
}

#[test]
fn saving_after_an_old_quick_save_keeps_the_newer_disk_too() {
    let mut user = User::new();
    user.put("game.dsk", disk(PRINT_LAST_SCORE, Format::Dsk));
    user.open_now("game.dsk");
    user.run("wait-for File not found; wait 1s");
    user.keys("Shift+F2");
    user.save_score(7);
    let mut user = user.killed();
    user.open_now("game.dsk");
    user.keys("Shift+F3");
    user.run("wait 5");
    user.save_score(3);
    let mut copies = DISK.list(&user.path(".data/disks")).unwrap();
    copies.sort();
    for (copy, score) in copies.iter().zip([3, 7]) {
        user.perform(Action::Open(copy.clone()));
        user.run(&format!("wait-for Score {score}"));
    }
    assert_eq!(copies.len(), 2);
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
        user.notice().contains("TR-DOS ROM") && user.session.emulator.machine().disk().is_none()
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
    let options =
        Options { fittings: Fittings { mouse: true, ..Fittings::default() }, ..Options::default() };
    user.session.emulator = Emulator::new(Model::SPECTRUM_48K, AMSTRAD_48, options);
    let point = |x, y| HostEvent::Mouse(Input::Point(x, y));
    user.send(&[
        point(300, 300),
        point(330, 285),
        HostEvent::MouseButton(MouseButton::Right, true),
    ]);
    let mouse = |user: &User| {
        user.session.emulator.machine().add_ons().mouse.map(|it| (it.x, it.y, it.pressed))
    };
    assert_eq!(mouse(&user), Some((10, 5, 1)));
    user.keys("F1");
    user.send(&[point(0, 0)]);
    assert_eq!(mouse(&user), Some((10, 5, 0)));
}
