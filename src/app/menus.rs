//! The rows of the menus that need no files to be read.

use anyhow::{Context, Result, ensure};

use super::settings::{SETTINGS, Settings};
use crate::emulator::Emulator;
use crate::formats::Cheat;
use crate::info;
use crate::session::Playlist;
use crate::ui::{Action, COMMANDS, Entry, MUTE_KEYS, Menu, Panel, Setting};

pub fn main() -> Panel {
    let entry = |(action, name, keys): &(Action, &str, _)| {
        Entry::new(*name, format!("{keys}"), action.clone())
    };
    Panel::list("spectris", COMMANDS.iter().map(entry).collect(), 0)
}

/// The tracks of a file of music, open at the one that is playing.
pub fn tracks(playlist: &Playlist, emulator: &Emulator) -> Panel {
    let entry = |(track, (time, title))| {
        Entry::new(format!("{} {title}", track + 1), time, Action::Track(track))
    };
    let entries = info::track_titles(&playlist.music).enumerate().map(entry);
    Panel::list("Play", entries.collect(), playlist.playing(emulator.machine().frame()).0)
}

/// The tape's blocks, open at the one that would play next.
pub fn blocks(emulator: &Emulator) -> Result<Panel> {
    let tape = emulator.tape().context("There is no tape in the deck")?;
    let entry = |(block, (time, title))| {
        Entry::new(format!("{} {title}", block + 1), time, Action::WindTo(block))
    };
    let entries = info::block_titles(&tape).into_iter().enumerate().map(entry);
    let next = emulator.machine().deck().past_gap().bookmark().route.block;
    Ok(Panel::list("Wind to", entries.collect(), next))
}

pub fn cheats(cheats: &[Cheat]) -> Result<Panel> {
    ensure!(!cheats.is_empty(), "There is no .pok file beside this game");
    let entries = cheats.iter().enumerate().map(|(index, cheat)| {
        let asks = cheat.pokes.iter().any(|poke| poke.value.is_none());
        let action =
            if asks { Action::Show(Menu::CheatValue(index)) } else { Action::Cheat(index) };
        Entry::new(&cheat.name, "", action)
    });
    Ok(Panel::list("Cheats", entries.collect(), 0))
}

pub fn options(settings: &Settings) -> Panel {
    let entries = SETTINGS.map(|(setting, _, name)| {
        let keys = if setting == Setting::Mute { format!(" ({MUTE_KEYS})") } else { String::new() };
        Entry::new(format!("{name}{keys}"), settings.shown(setting), Action::Change(setting))
    });
    Panel::list("Options", entries.into(), 0)
}
