//! What the shortcuts, the menus' rows and the mouse do.

use super::*;

#[test]
fn fuses_keys_keep_their_meaning_and_no_two_entries_share_keys() {
    let label =
        |keys| Action::for_shortcut(shortcut(keys), KeyScheme::Pc).unwrap().named().unwrap().name;
    assert_eq!(
        ["F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "Pause"].map(label),
        [
            "Save snapshot...",
            "Library...",
            "Options...",
            "Reset",
            "Write tape...",
            "Change tape or disk...",
            "Play or stop tape",
            "Machine...",
            "Exit",
            "Full screen",
            "Pause"
        ]
    );
    for scheme in [KeyScheme::Pc, KeyScheme::Mac, KeyScheme::NoFunctionKeys] {
        for (command, keys) in COMMANDS.iter().filter_map(|it| Some((it, it.keys(scheme)?))) {
            assert_eq!(Action::for_shortcut(keys, scheme).as_ref(), Some(&command.action));
        }
    }
}

#[test]
fn the_menu_stops_the_game_and_its_own_key_closes_it() {
    let mut user = User::new();
    user.keys("F1");
    assert!(user.app.actions.is_stopped(&user.session));
    user.keys("F1");
    assert!(!user.app.actions.is_stopped(&user.session));
    user.keys("F1");
    assert_eq!(user.enter("exit\n"), Some(Request::Quit));
}

#[test]
fn the_browser_goes_into_folders_filters_and_remembers() {
    let mut user = User::new();
    user.put("Games/Blocks.TAP", TETRIS);
    user.put("Games/notes.txt", "");
    user.put("Games/a.bas", "10 STOP");
    user.put("Games/Blocks.pok", "NImmortal\nZ 8 40000 7 0\nY\n");
    user.keys("Ctrl+F4");
    assert_eq!(user.labels(), ["../", "Games/"]);
    user.enter("gam\n");
    assert_eq!(user.labels(), ["../", "a.bas", "Blocks.TAP"]);
    user.enter("blo\n");
    assert_eq!((user.app.title().as_str(), user.app.has_menu()), ("Blocks.TAP - spectris", false));
    user.run("type RUN 30; wait-for Score");
    user.keys("F7");
    assert_eq!(user.labels(), ["../", "Blocks.TAP", "tetris.tap", "tetris-modern.tap"]);
    user.keys("Ctrl+F4");
    user.enter("~\n");
    assert_eq!(user.labels(), ["../", "Games/"]);
    user.enter("~/Games/a.bas\n");
    assert_eq!(user.app.title(), "a.bas - spectris");
}

#[test]
fn a_bad_file_leaves_a_message_and_the_game_as_it_was() {
    let mut user = User::new();
    user.put("broken.tzx", "ZXTape!");
    user.run("type 1 GO TO 1; type RUN");
    let before = user.session.emulator().machine().clone();
    user.keys("F3");
    user.enter("broken\n");
    assert!(user.notice().starts_with("broken.tzx: "), "{}", user.notice());
    assert!(*user.session.emulator().machine() == before);
    for (keys, message) in [("Shift+F7", "no tape"), ("F6", "not written")] {
        user.keys(keys);
        assert!(user.notice().contains(message), "{}", user.notice());
    }
}

#[test]
fn the_tapes_menu_lists_its_parts_and_winds() {
    let mut user = User::new();
    user.put("two.tap", TETRIS.repeat(2));
    user.keys("F3");
    user.enter("two\n");
    user.run("wait-for 0 OK");
    user.keys("Shift+F7");
    assert_eq!(user.labels(), ["Program: tetris"; 2]);
    user.enter("\n");
    let block = |user: &User| user.session.emulator().machine().deck().bookmark().route.block;
    assert_eq!(block(&user), 2);
    user.keys("Ctrl+F8");
    assert_eq!(block(&user), 0);
}

#[test]
fn a_pok_file_beside_the_game_is_offered_and_may_ask_for_a_value() {
    let mut user = User::new();
    user.put("game.tap", TETRIS);
    user.put("GAME.POK", "NImmortal\nZ 8 40000 7 0\nNLives\nZ 8 40001 256 0\nY\n");
    user.keys("F3");
    user.enter("game.t\n");
    assert!(user.notice().contains("cheats"));
    user.run("wait-for 0 OK");
    user.keys("Shift+F9");
    assert_eq!(user.labels()[..3], ["Immortal", "Lives", "I just lost a life"]);
    user.enter("liv\n300\n");
    assert!(user.notice().contains("0 to 255"));
    user.enter("<\n");
    assert_eq!([user.peek(40000), user.peek(40001)], [0, 30]);
}

#[test]
fn each_game_has_its_own_quick_save() {
    let mut user = User::new();
    user.put("one.bas", "10 PRINT 1");
    user.put("two.bas", "10 PRINT 2");
    for (name, value) in [("one\n", 11), ("two\n", 22)] {
        user.keys("F3");
        user.enter(name);
        user.keys("Shift+F3");
        assert!(user.notice().contains("no quick save yet"));
        user.run(&format!("wait 3s; poke 40000 {value}"));
        user.keys("Shift+F2");
    }
    user.keys("F3");
    user.enter("one\n");
    user.keys("Shift+F3");
    assert_eq!(user.peek(40000), 11);
}

#[test]
fn a_snapshot_replaces_a_file_only_when_asked_twice_and_pictures_never_do() {
    let mut user = User::new();
    user.put("mine.szx", "old");
    user.put("spectris-1.png", "old");
    user.keys("F2");
    user.enter(&("<".repeat(20) + "mine\n"));
    assert_eq!(std::fs::read(user.path("mine.szx")).unwrap(), b"old");
    user.enter("\n");
    assert!(std::fs::read(user.path("mine.szx")).unwrap().starts_with(b"ZXST"));
    user.keys("Shift+F4");
    assert_eq!(user.notice(), "Saved as spectris-2.png");
    for (keys, name, start) in
        [("Shift+F5", "spectris-1.gif", b"GIF8"), ("Shift+F6", "spectris-1.wav", b"RIFF")]
    {
        user.keys(keys);
        user.run("wait 5");
        user.keys(keys);
        assert_eq!(user.notice(), format!("Saved as {name}"));
        assert!(std::fs::read(user.path(name)).unwrap().starts_with(start));
    }
}

#[test]
fn the_speed_steps_from_a_quarter_to_the_top_and_stays_there() {
    let mut user = User::new();
    (0..5).for_each(|_| _ = user.keys("Ctrl+PageDown"));
    assert_eq!(user.app.actions.pacer.speed_when(false), Some(0.25));
    let speeds: Vec<_> = (0..8)
        .map(|_| (user.keys("Ctrl+PageUp"), user.app.actions.pacer.speed_when(false)).1)
        .collect();
    assert_eq!((speeds[4], speeds[6], speeds[7]), (Some(4.0), None, None));
    user.keys("Shift+Pause");
    assert!(
        user.app.actions.is_stopped(&user.session)
            && user.app.actions.pacer.take_owed_frame()
            && !user.app.actions.pacer.take_owed_frame()
    );
}

#[test]
fn a_pasted_listing_joins_the_program_and_other_text_is_typed() {
    let mut user = User::new();
    user.run("type 5 LET t=0");
    let lines: String = (1..=900).map(|line| format!("{line}0 let t=t+{line}\r\n")).collect();
    user.app.paste(&lines, &mut user.session);
    user.run("wait 2; type RUN; wait-for 0 OK; wait 5");
    user.app.paste("print t;\"£▚\"\n", &mut user.session);
    user.run("wait-for 405450£▚; type 10 INPUT LINE a$: PRINT LEN a$: STOP; type RUN");
    user.app.paste(&("aab ".repeat(40) + "\n"), &mut user.session);
    user.run("wait-for 160");
    user.app.paste("print \"é\"\n", &mut user.session);
    assert_eq!(user.notice(), "Not pasted: a Spectrum has no 'é'");
}

#[test]
fn a_program_that_was_typed_and_not_saved_is_kept_at_exit() {
    let mut user = User::new();
    let kept = user.path(".data/unsaved/spectris.bas");
    user.run("type 10 PRINT 1; type SAVE \"a\"; wait-for Start tape; press enter; wait-for 0 OK");
    user.app.finish(&mut user.session).unwrap();
    assert!(!kept.exists());
    user.run("type 20 PRINT 2");
    user.app.finish(&mut user.session).unwrap();
    assert_eq!(std::fs::read_to_string(&kept).unwrap(), "10 PRINT 1\n20 PRINT 2\n");
    assert_eq!(user.store().recent(), [kept]);
}

#[test]
fn a_pasted_program_is_kept_at_exit_too() {
    let mut user = User::new();
    user.app.paste("10 PRINT 1\n20 PRINT 2\n", &mut user.session);
    user.run("wait 5");
    user.app.finish(&mut user.session).unwrap();
    assert!(user.path(".data/unsaved/spectris.bas").exists());
}

#[test]
fn a_reset_by_mistake_can_be_rewound() {
    let mut user = User::new();
    user.run("poke 40000 9; wait 6s");
    user.keys("F5");
    user.run("wait 3s");
    assert_eq!(user.peek(40000), 0);
    user.keys("F12");
    assert_eq!(user.peek(40000), 9);
}

#[test]
fn a_click_on_a_shift_and_then_a_key_types_its_symbol() {
    let mut user = User::new();
    user.keys("Shift+F1");
    let p = (870, 520);
    let symbol_shift = (770, 650);
    let three = (220, 450);
    let enter = (890, 590);
    for (x, y) in [p, symbol_shift, p, three, symbol_shift, p, enter] {
        user.send(&[HostEvent::Mouse(Input::Click(x, y))]);
    }
    user.run("wait-for 0 OK; expect 3");
}

#[test]
fn the_second_click_of_a_double_click_does_not_act_on_the_menu_that_the_first_opened() {
    let mut user = User::new();
    let click_on_hint = [HostEvent::Mouse(Input::Click(480, 750))];
    user.send(&click_on_hint);
    user.turn();
    user.send(&click_on_hint);
    assert!(user.app.has_menu());
    (0..25).for_each(|_| user.turn());
    user.send(&click_on_hint);
    assert!(!user.app.has_menu());
}

#[cfg(target_os = "linux")]
#[test]
fn any_name_reaches_the_recent_list() {
    use std::os::unix::ffi::OsStrExt;

    let user = User::new();
    let names: [&[u8]; 2] = [b"caf\xE9.tap", b"two\nlines.tap"];
    let paths = names.map(|name| user.folder.path().join(std::ffi::OsStr::from_bytes(name)));
    for path in paths.iter().rev() {
        std::fs::write(path, TETRIS).unwrap();
        user.store().add_recent(path).unwrap();
    }
    assert_eq!(user.store().recent(), paths);
}
