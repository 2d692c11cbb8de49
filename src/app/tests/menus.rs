//! The first screen, the options, the browser's picture, the cheats and the messages.

use super::*;
use crate::formats::Screen;
use crate::hardware::machine::PALETTE;
use crate::hardware::tape::Tape;
use crate::ui::{Filter, Mark, View};

#[test]
fn the_first_screen_has_ten_rows_and_typing_finds_every_command_and_option() {
    let mut user = User::new();
    user.keys("F1");
    assert_eq!(user.labels().len(), 10);
    let commands = COMMANDS[1..].iter().map(|it| it.name);
    for name in commands.chain(settings::SETTINGS.map(|row| row.label)) {
        user.enter(&("<".repeat(30) + &name.to_lowercase()));
        assert_eq!(user.selection(), name);
    }
}

#[test]
fn left_and_right_change_an_option_at_once() {
    let mut user = User::new();
    user.keys("F4");
    assert_eq!(user.tap(&[HostKey::Left]), Some(Request::Resize((640, 520))));
    user.enter("tele");
    assert_eq!(user.tap(&[HostKey::Left]), None);
    assert_eq!(user.scene().filter, Filter::Television);
    user.enter("<<<<vol");
    user.tap(&[HostKey::Right, HostKey::Left, HostKey::Left]);
    assert_eq!(user.panel().selection().unwrap().note, "60%");
    assert_eq!(user.scene().message, None);
    user.enter("<<<key\n");
    user.keys("F4");
    user.enter("p7\n");
    user.run("wait-for 0 OK");
    assert!(!user.session.emulator().spells_keywords());
}

#[test]
fn blending_mixes_the_last_two_frames() {
    let mut user = User::new();
    user.perform(Action::Change(Setting::Blend));
    // HALT; XOR 3; OUT (254),A; JR back. A starts at 2, so the border is blue and red in turn.
    user.run("poke 40000 62 2 118 238 3 211 254 24 249; type RANDOMIZE USR 40000");
    user.frames_in(&[], Duration::from_secs(1));
    let mut view = View::default();
    user.app.draw(&user.session, |frames, scene| view.update((960, 760), frames, scene));
    assert_eq!(view.pixels()[300 * 960], 0x980098);
}

#[test]
fn the_list_of_machines_opens_on_the_one_that_is_running() {
    let mut user = User::new();
    for name in ["48K Spectrum", "Spectrum +2A"] {
        user.keys("F9");
        assert_eq!(user.selection(), name);
        user.enter("+2a\n");
    }
}

#[test]
fn the_browser_starts_at_the_game_and_comes_back_to_the_folder_that_it_left() {
    let mut user = User::new();
    ["cfg/a.tap", "g/a.tap", "g/b.tap", "g/c.tap"].iter().for_each(|name| user.put(name, TETRIS));
    user.open("g/b.tap");
    user.keys("Ctrl+F4");
    user.tap(&[HostKey::Down]);
    assert_eq!(user.selection(), "c.tap");
    user.enter("..\n");
    assert_eq!(user.selection(), "g/");
    user.enter("g/\n");
    assert_eq!(user.labels(), ["../", "a.tap", "b.tap", "c.tap"]);
}

#[test]
fn the_browser_shows_a_loading_screen_whether_it_is_stored_or_has_to_be_loaded() {
    let mut user = User::new();
    let screen = Screen::at_start_of(&[[0x0F; 6144].as_slice(), &[0x14; 768]].concat());
    let noise: Vec<u8> =
        (0..6912_u32).map(|it| (it.wrapping_mul(0x9E37_79B9) >> 24) as u8).collect();
    let tapes = [Screen::at_start_of(&noise), screen].map(|it| it.as_tape());
    let mut tape = std::io::Cursor::new(Vec::new());
    let media = crate::formats::Media::Tape(Tape::new(
        tapes.iter().flat_map(Tape::blocks).cloned().collect(),
    ));
    crate::formats::write(&media, crate::formats::Format::Tap, &mut tape).unwrap();
    user.put("stored.tap", tape.into_inner());
    user.put("drawn.bas", "1 PAPER 2: INK 4: FOR n=1 TO 704: PRINT \"▐\";: NEXT n: PAUSE 0");
    for name in ["stored", "drawn"] {
        user.keys("Ctrl+F4");
        user.enter(name);
        user.finish_background_work();
        let panel = user.panel();
        let thumbnail = panel.pictures_beside()[0].expect(name);
        assert_eq!(thumbnail.image().pixels()[3..5], [PALETTE[2], PALETTE[4]], "{name}");
        user.tap(&[HostKey::Escape]);
    }
}

#[test]
fn a_cheat_shows_whether_it_is_on_and_can_be_turned_off() {
    let mut user = User::new();
    user.put("game.tap", TETRIS);
    user.put("game.pok", "NImmortal\nM 8 40000 7 0\nZ 8 40001 8 0\nY\n");
    user.open("game.tap");
    user.run("poke 40000 1 2; wait 6s");
    user.keys("Shift+F9");
    for (note, bytes) in [("on", [7, 8]), ("off", [1, 2]), ("on", [7, 8])] {
        user.enter("\n");
        assert_eq!(user.panel().selection().unwrap().note, note);
        assert_eq!([user.peek(40000), user.peek(40001)], bytes);
    }
    user.keys("F12");
    user.keys("Shift+F9");
    assert_eq!(user.panel().selection().unwrap().note, "off");
}

#[test]
fn with_no_cheats_the_menu_opens_and_takes_a_poke_however_it_is_typed() {
    let mut user = User::new();
    user.keys("Shift+F9");
    for (text, value) in
        [("type\n40000,1\n", 1), ("poke 40001, 0: POKE 40000, 2\n", 2), ("0x9C40 $3\n", 3)]
    {
        user.enter(text);
        assert_eq!(user.peek(40000), value);
    }
    assert_eq!(
        user.labels()[..4],
        ["POKE 40000,1", "POKE 40001,0: 40000,2", "POKE 40000,3", "I just lost a life"]
    );
    user.enter("40000,3\n");
    assert_eq!(user.peek(40000), 2);
    for (text, message) in
        [("40000,256\n", "such as"), ("40000,5,6\n", "such as"), ("100,9\n", "ROM")]
    {
        user.enter(&("<".repeat(20) + text));
        assert!(user.notice().contains(message) && user.peek(40000) == 2, "{text}");
    }
}

#[test]
fn messages_leave_the_hint_alone_and_none_is_shown_twice() {
    let mut user = User::new();
    user.perform(Action::Open("tetris.tap".into()));
    user.run("wait-for 0 OK; wait 5");
    (0..2).for_each(|_| user.app.complain(anyhow::anyhow!("no sound")));
    assert_eq!(user.notice(), "no sound");
    (0..401).for_each(|_| user.turn());
    assert_ne!(user.notice(), "no sound");
    assert!(user.hint().contains("Type *RUN 30*"));
}

#[test]
fn marks_last_as_long_as_their_causes_and_full_screen_shows_only_the_game() {
    let mut user = User::new();
    assert_eq!(user.scene().marks, []);
    ["Shift+F6", "Shift+F8", "Ctrl+PageUp", "Pause"].iter().for_each(|keys| _ = user.keys(keys));
    (0..1000).for_each(|_| user.turn());
    let recording = Mark::Recording(crate::session::CaptureKind::Sound);
    assert_eq!(user.scene().marks, [recording, Mark::Muted, Mark::Speed(Some(1.5)), Mark::Paused]);
    ["Shift+F6", "Shift+F8", "Ctrl+PageDown", "Pause"].iter().for_each(|keys| _ = user.keys(keys));
    user.perform(Action::Change(Setting::Hint));
    assert_eq!(user.scene().marks, [Mark::Machine("48K")]);
    user.perform(Action::Change(Setting::Hint));
    user.app.set_surface(Surface { size: (1920, 1080), is_full_screen: true });
    assert!(user.scene().marks.is_empty() && !user.scene().framing.has_hint);
}
