//! What each menu shows.

use std::io::Write;

use anyhow::{Context, Result, ensure};

use super::browser::Shortcuts;
use super::settings::SETTINGS;
use super::{App, browser, machines};
use crate::info;
use crate::script::Session;
use crate::ui::{Action, COMMANDS, Entry, MUTE_KEYS, Menu, Panel, Setting};

impl App {
    pub(super) fn panel_for(&self, menu: &Menu, session: &Session<impl Write>) -> Result<Panel> {
        let emulator = &session.emulator;
        Ok(match menu {
            Menu::Main => {
                let entries = COMMANDS
                    .iter()
                    .map(|(action, name, keys)| Entry::new(*name, *keys, action.clone()));
                Panel::list("spectris", entries.collect(), 0)
            }
            Menu::Files { folder: Some(folder), only_tapes } => {
                browser::panel(folder, None, *only_tapes)?
            }
            Menu::Files { folder: None, only_tapes } => {
                let tape = self.tape.as_deref().filter(|_| *only_tapes);
                let other_sides = tape.map(browser::other_sides).unwrap_or_default();
                let shortcuts = Shortcuts { other_sides, recent: self.home.recent() };
                browser::panel(&self.folder, Some(shortcuts), *only_tapes)?
            }
            Menu::Unsaved => self.unsaved_panel()?,
            Menu::Blocks => {
                let tape = emulator.tape().context("There is no tape in the deck")?;
                let entry = |(block, (time, title))| {
                    Entry::new(format!("{} {title}", block + 1), time, Action::WindTo(block))
                };
                let entries = info::block_titles(&tape).into_iter().enumerate().map(entry);
                Panel::list(
                    "Wind to",
                    entries.collect(),
                    emulator.machine().deck().past_gap().bookmark().route.block,
                )
            }
            Menu::Cheats => {
                ensure!(!self.cheats.is_empty(), "There is no .pok file beside this game");
                let entries = self.cheats.iter().enumerate().map(|(place, cheat)| {
                    let asks = cheat.pokes.iter().any(|poke| poke.value.is_none());
                    Entry::new(
                        &cheat.name,
                        "",
                        if asks {
                            Action::Show(Menu::CheatValue(place))
                        } else {
                            Action::Cheat(place)
                        },
                    )
                });
                Panel::list("Cheats", entries.collect(), 0)
            }
            Menu::CheatValue(_) => {
                Panel::asking("Cheat", "What value, from 0 to 255?", String::new())
            }
            Menu::Options => {
                let entries = SETTINGS.map(|(setting, _, name)| {
                    let label = if setting == Setting::Mute {
                        format!("{name} ({MUTE_KEYS})")
                    } else {
                        name.to_owned()
                    };
                    Entry::new(label, self.settings.shown(setting), Action::Change(setting))
                });
                Panel::list("Options", entries.into(), 0)
            }
            Menu::Machine => machines::panel(*emulator.machine().model()),
            Menu::SaveSnapshot => Panel::asking(
                "Save snapshot",
                "As .szx, .z80, .sna, .scr or .bas:",
                self.free_name("szx"),
            ),
            Menu::WriteTape => {
                ensure!(emulator.saved().count() > 0, "SAVE has not written anything yet");
                Panel::asking("Write tape", "All that SAVE has written, as:", self.free_name("tap"))
            }
        })
    }
}
