//! The settings file, as people edit it and as several instances share it.

use super::*;
use crate::ui::Border;

#[test]
fn a_changed_setting_is_written_and_the_users_comments_stay() {
    let mut user = User::new();
    let file = ".config/settings.toml";
    user.put(file, "\u{FEFF}# Mine\r\nborder = \"FULL\" # wide\r\nfuture = 1\r\n");
    user.keys("F4");
    user.enter("border\n");
    user.keys("Shift+F8");
    let text = std::fs::read_to_string(user.path(file)).unwrap();
    assert_eq!(text, "# Mine\nborder = \"small\" # wide\nfuture = 1\nmute = true\n");
    let settings = user.stored_settings().0;
    assert_eq!(settings, Settings { border: Border::Small, mute: true, ..Settings::default() });
    assert_eq!(user.app.actions.settings().loudness(), 0.0);
}

#[test]
fn settings_are_read_whatever_ends_their_lines() {
    for end in ["\n", "\r\n", "\r"] {
        let user = User::new();
        user.put(".config/settings.toml", format!("\u{FEFF}volume = 40{end}hint = false{end}"));
        let (settings, warnings) = user.stored_settings();
        assert_eq!((settings.volume, settings.hint, warnings), (40, false, vec![]), "{end:?}");
    }
}

#[test]
fn a_bad_setting_is_reported_by_line_and_the_others_hold_and_can_be_changed() {
    let mut user = User::new();
    let file = ".config/settings.toml";
    for (bad_line, message) in [
        ("scale = 99", "settings.toml:2: scale must be a number from 1 to 16"),
        ("scael = 4", "settings.toml:2: there is no setting called scael"),
        ("border = ", "settings.toml:2: "),
        ("joystick = qaop", "settings.toml:2: "),
        ("stereo = [1,", "settings.toml:2: "),
        ("Mute = false\nmute = false", "settings.toml:3: "),
    ] {
        let text = format!("mute = true\n{bad_line}\nKey_Assist = false\n");
        user.put(file, &text);
        let (settings, warnings) = user.stored_settings();
        let mute = !bad_line.starts_with("Mute");
        assert_eq!(settings, Settings { mute, key_assist: false, ..Settings::default() });
        assert!(warnings.len() == 1 && warnings[0].contains(message), "{warnings:?}");
        user.perform(Action::Step(Setting::Volume, 1));
        assert_eq!(std::fs::read_to_string(user.path(file)).unwrap(), text + "volume = 100\n");
    }
    user.put(file, "border = small\n");
    user.perform(Action::Change(Setting::Border));
    assert_eq!(std::fs::read_to_string(user.path(file)).unwrap(), "border = \"small\"\n");
}

#[test]
fn instances_that_share_a_folder_take_different_names_and_keep_each_others_settings() {
    let mut first = User::new();
    let mut second = User::set_up(TempDir::new().unwrap(), |setup| setup.folder = first.path(""));
    first.keys("Shift+F5");
    second.keys("Shift+F5");
    second.keys("Shift+F5");
    first.keys("Shift+F5");
    assert_eq!(first.notice(), "Saved as spectris-1.gif");
    assert_eq!(second.notice(), "Saved as spectris-2.gif");

    let mut changed = Settings::default();
    settings::SETTINGS.iter().for_each(|row| changed.change(row.setting));
    std::thread::scope(|scope| {
        for settings::SettingRow { setting, .. } in settings::SETTINGS {
            let file = settings_file_in(first.folder.path());
            let changed = &changed;
            scope.spawn(move || file.write(changed, setting).unwrap());
        }
    });
    assert_eq!(first.stored_settings().0, changed);
}
