//! The rows of the menus that need no files to be read.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::settings::{SETTINGS, SettingRow, Settings};
use crate::emulator::Emulator;
use crate::formats::info;
use crate::hardware::disk::DriveLetter;
use crate::session::{CaptureKind, Playlist};
use crate::store::files;
use crate::ui::{Abilities, Action, Browsing, COMMANDS, Group, Menu, MenuEntry, Panel, Setting};

/// The settings that are listed under Controls, and not under Options.
const CONTROL_SETTINGS: [Setting; 3] = [Setting::Joystick, Setting::Autofire, Setting::PcKeys];

/// The groups of commands, each with its title and a line of help that says what it contains.
const GROUPS: [(Group, &str, &str); 6] = [
    (
        Group::Saves,
        "Saves",
        "Save, load or resume a game. Earlier versions of every save are kept.",
    ),
    (Group::Controls, "Controls", "What the arrows and the gamepads press, and pasting."),
    (Group::Play, "Play", "Instructions, cheats, pausing, rewinding and speed."),
    (Group::Media, "Tape and disk", "Change sides, wind the tape, or keep what SAVE has written."),
    (Group::Machine, "Spectrum", "Choose another model, or reset this one."),
    (
        Group::Capture,
        "Capture",
        "Take a picture, record pictures, sound or play, or save a printout.",
    ),
];

/// The main menu. Typing while it is open searches its rows, and every command and option of its
/// submenus.
pub fn main(settings: &Settings, controls: Vec<MenuEntry>, host: Abilities) -> Panel {
    let row = |action: Action, help: &str| command(action, host).with_help(help);
    let mut entries = vec![
        row(Action::Show(Menu::Library), "All your games, with their instructions and saves."),
        row(
            Action::Show(Menu::files(Browsing::ToOpen)),
            "Browse the folders for a tape, a disk, a snapshot or a listing.",
        ),
    ];
    entries.extend(GROUPS.map(|(group, title, help)| MenuEntry {
        label: format!("{title}..."),
        ..row(Action::Show(Menu::Group(group)), help)
    }));
    entries.push(MenuEntry {
        label: "Download...".to_owned(),
        ..row(Action::Show(Menu::Downloads), "A picture, a snapshot, or what SAVE has written.")
    });
    entries.push(row(Action::Show(Menu::Options), "The picture, the sound, typing and loading."));
    entries.push(row(Action::Quit, "A game that you have played can be resumed next time."));
    let grouped = COMMANDS.iter().filter(|it| it.group.is_some() || it.action.file().is_some());
    let advanced = MenuEntry::new("Advanced...", "", Action::Show(Menu::Advanced));
    let below = grouped.map(|it| command(it.action.clone(), host));
    let below = below.chain([advanced.with_keywords("issue 2, late timings, usr 0, nmi")]);
    let below = below.chain(option_entries(settings, host)).chain(controls);
    entries.extend(below.map(MenuEntry::only_in_search));
    entries.retain(|entry| entry.action.is_offered(host));
    Panel::list("spectris", entries, 0)
}

/// The menu of a group, which lists `entries` and then the group's commands.
pub fn group(group: Group, mut entries: Vec<MenuEntry>, host: Abilities) -> Panel {
    let commands =
        COMMANDS.iter().filter(|it| it.group == Some(group) && it.action.is_offered(host));
    entries.extend(commands.map(|it| command(it.action.clone(), host)));
    Panel::list(GROUPS.iter().find(|row| row.0 == group).map_or("", |row| row.1), entries, 0)
}

pub fn options(settings: &Settings, host: Abilities) -> Panel {
    Panel::list("Options", option_entries(settings, host).collect(), 0)
}

/// The menu of what a web browser can download. `kept` has the tapes, disks and recordings in the
/// browser's storage.
pub fn downloads(kept: Vec<PathBuf>, recording: Option<CaptureKind>, emulator: &Emulator) -> Panel {
    let mut entries = vec![
        MenuEntry::new("A picture", "PNG", Action::Screenshot),
        MenuEntry::new("A snapshot, a listing or a disk...", "", Action::Show(Menu::SaveSnapshot)),
    ];
    if emulator.saved().count() > 0 {
        let label = "All that SAVE has written, as one tape...";
        entries.push(MenuEntry::new(label, "", Action::Show(Menu::WriteTape)));
    }
    entries.extend(
        recording.map(|kind| MenuEntry::new("The recording", "ends it", Action::Record(kind))),
    );
    let machine = emulator.machine();
    for (letter, label) in
        DriveLetter::ALL.into_iter().zip(["The disk in the drive", "The disk in drive B"])
    {
        entries.extend(
            machine.disk(letter).map(|_| MenuEntry::new(label, "", Action::DownloadDisk(letter))),
        );
    }
    if !machine.paper().is_empty() {
        entries.push(MenuEntry::new(
            "The printout, as a picture",
            "PNG",
            Action::SavePrintout("png"),
        ));
        entries.push(MenuEntry::new("The printout, as text", "TXT", Action::SavePrintout("txt")));
    }
    for path in kept {
        let name = files::name(&path);
        let note = if CaptureKind::of_name(&name).is_some() { "a recording" } else { "from SAVE" };
        entries.push(MenuEntry::new(name, note, Action::Download(path)));
    }
    Panel::list("Download", entries, 0)
}

/// The menu of a music file's tracks, with the track that is playing selected.
pub fn tracks(playlist: &Playlist, emulator: &Emulator) -> Panel {
    let titles = info::track_titles(&playlist.music).enumerate();
    let entries = titles.map(|(index, (time, title))| {
        MenuEntry::new(format!("{} {title}", index + 1), time, Action::Track(index))
    });
    Panel::list("Tracks", entries.collect(), playlist.playing(emulator.machine().frame()).0)
}

/// The menu of the tape's parts, with the part that is playing, or would play next, selected.
pub fn tape_parts(emulator: &Emulator) -> Result<Panel> {
    let tape = emulator.tape().context("There is no tape in the deck")?;
    let next_block = emulator.machine().deck().past_gap().bookmark().route.block;
    let parts = info::tape_parts(&tape);
    let selected = parts.iter().rposition(|part| part.block <= next_block).unwrap_or(0);
    let entries =
        parts.into_iter().map(|it| MenuEntry::new(it.title, it.time, Action::WindTo(it.block)));
    Ok(Panel::list("Wind to", entries.collect(), selected))
}

/// A row with the action's name and its shortcut.
fn command(action: Action, host: Abilities) -> MenuEntry {
    match action.named() {
        Some(named) => {
            let keys = named.keys(host.keys).map(|keys| keys.to_string());
            MenuEntry::new(named.name, keys.unwrap_or_default(), action)
        }
        None => MenuEntry::new("", "", action),
    }
}

/// The rows of the Controls menu that apply to every game.
pub fn control_settings(settings: &Settings, host: Abilities) -> Vec<MenuEntry> {
    let rows = SETTINGS.iter().filter(|row| CONTROL_SETTINGS.contains(&row.setting));
    let mut entries = Vec::from_iter(rows.map(|row| setting_entry(row, settings, host)));
    let choose = MenuEntry::new("Choose your own PC keys...", "", Action::Show(Menu::DefinePcKeys));
    entries.push(choose.with_help("Press the keys that you want to play every game with."));
    entries
}

fn option_entries(settings: &Settings, host: Abilities) -> impl Iterator<Item = MenuEntry> {
    let rows = SETTINGS.iter().filter(|row| !CONTROL_SETTINGS.contains(&row.setting));
    let options = rows.map(move |row| setting_entry(row, settings, host));
    let full_screen =
        command(Action::FullScreen, host).with_help("Shows the game and nothing else.");
    options.chain([full_screen]).filter(move |entry| entry.action.is_offered(host))
}

fn setting_entry(row: &SettingRow, settings: &Settings, host: Abilities) -> MenuEntry {
    let entry = MenuEntry::new(row.label, settings.shown(row.setting), Action::Change(row.setting));
    let sideways = [-1, 1].map(|step| Action::Step(row.setting, step));
    let keys = |action: Action| action.reference(host.keys);
    let also = match row.setting {
        Setting::Mute if !host.has_buttons => {
            format!(" {} does this too.", keys(Action::Change(Setting::Mute)))
        }
        Setting::Machine => format!(" {} gives a game its own.", keys(Action::Show(Menu::Machine))),
        _ => String::new(),
    };
    entry.with_sideways(sideways).with_help(row.help.to_owned() + &also)
}
