//! The menus about one game of the library: its page, its instructions, its inlay and its cheats.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::Library;
use crate::app::calendar::Calendar;
use crate::app::cheats::{Cheats, pok_files};
use crate::emulator::GameFile;
use crate::formats::{has_extension, instructions};
use crate::session::Reports;
use crate::store::collection::{CollectedGame, Extra, may_be_game};
use crate::store::files::{self, Files};
use crate::store::{self, Store};
use crate::text::diagnostics::InFile;
use crate::ui::{Action, Beside, Document, Form, Menu, MenuEntry, Panel, Purpose, VersionList};

/// The most of a game's files that its page lists.
const MAX_FILES: usize = 200;

pub struct GamePages<'a> {
    pub library: &'a Library,
    pub calendar: Calendar,
}

impl GamePages<'_> {
    /// The page of the game that has the file at `path`. `running` is the game that is being played.
    pub fn page(&self, path: &Path, running: Option<&GameFile>) -> Panel {
        let game = self.library.game_with(path);
        let file = self.read(path).map(Arc::new);
        let catalogue = file.clone().map(|file| self.store().catalogue_of_file(Some(file)));
        let mut entries = Vec::new();
        if let Some(point) = catalogue.as_ref().and_then(|it| it.point_to_continue_from()) {
            entries.push(MenuEntry::new(
                "Continue",
                self.calendar.age(point.date),
                Action::Play(path.to_owned()),
            ));
        }
        entries.push(MenuEntry::new("Play from the start", "", Action::Open(path.to_owned())));
        if self.extra(Extra::Instructions, &game).is_some() {
            entries.push(MenuEntry::new(
                "Instructions",
                "",
                Action::Show(Menu::Instructions(Some(path.to_owned()))),
            ));
        }
        let inlay = self.extra(Extra::Inlay, &game);
        entries.extend(
            inlay.clone().map(|it| MenuEntry::new("Inlay", "", Action::Show(Menu::Inlay(it)))),
        );
        if let (Some(file), Some(catalogue)) = (&file, &catalogue) {
            let saves = Menu::Versions(VersionList {
                game: Some(file.id),
                purpose: Purpose::Load,
                skipped: 0,
            });
            let is_running = running.is_some_and(|it| it.id == file.id);
            let cheats = if is_running { Menu::Cheats } else { Menu::CheatList(path.to_owned()) };
            let counted = [
                ("Saves...", catalogue.versions().len(), saves),
                ("Cheats...", self.cheats(file).names().count(), cheats),
            ];
            let present = counted.into_iter().filter(|(_, count, _)| *count > 0);
            entries.extend(present.map(|(label, count, menu)| {
                MenuEntry::new(label, count.to_string(), Action::Show(menu))
            }));
        }
        let note = if self.favourite_files(path).is_empty() { "no" } else { "yes" };
        let toggle = Action::ToggleFavourite(path.to_owned());
        let favourite = MenuEntry::new("Favourite", note, toggle.clone());
        entries.push(favourite.with_sideways([toggle.clone(), toggle]));
        entries.extend(self.file_entries(&game));
        let mut panel =
            Panel::list(&game.title().name, entries, 0).with_subtitle(game.title().credits());
        panel.beside = Beside::Files([path.to_owned()].into_iter().chain(inlay).collect());
        panel
    }

    pub fn instructions(&self, path: &Path) -> Result<Panel> {
        let game = self.library.game_with(&self.store().as_listed(path));
        let file = self.extra(Extra::Instructions, &game).context(
            "This game has no instructions: put a .txt or an .html file with its name beside it",
        )?;
        let text =
            instructions::read(&files::name(&file), &files::read_bytes(self.files(), &file)?);
        let document = Document::new(&text.with_context(|| InFile::new(&file))?);
        Ok(Panel::titled(&game.title().name, Form::Text(document)))
    }

    pub fn inlay(&self, image: &Path) -> Panel {
        let mut panel = Panel::titled("Inlay", Form::Picture).with_subtitle(files::name(image));
        panel.beside = Beside::Files(vec![image.to_owned()]);
        panel
    }

    /// The names of the cheats of a game that is not running. `keys` opens the menu that turns them on.
    pub fn cheat_list(&self, path: &Path, keys: &str) -> Panel {
        let cheats = self.read(path).map(|file| self.cheats(&file));
        let names = cheats.iter().flat_map(Cheats::names);
        let entries = names.map(|name| MenuEntry::new(name, "", Action::Back)).collect();
        Panel::list("Cheats", entries, 0)
            .with_subtitle(format!("In the game, {keys} turns them on"))
    }

    pub fn toggle_favourite(&self, path: &Path) -> Result<()> {
        match &self.favourite_files(path)[..] {
            [] => self.store().add_favourite(path),
            favourites => self.store().remove_favourites(favourites),
        }
    }

    /// Those of the favourites that are files of the game at `path`.
    fn favourite_files(&self, path: &Path) -> Vec<PathBuf> {
        let game = self.library.game_with(&self.store().as_listed(path));
        let mut favourites = self.store().favourites();
        favourites.retain(|favourite| game.paths().any(|own| favourite.starts_with(own)));
        favourites
    }

    /// A row for each of a game's sides, versions and formats, if it has more than one.
    fn file_entries(&self, game: &CollectedGame) -> Vec<MenuEntry> {
        let mut paths = Vec::new();
        for path in game.paths().take(MAX_FILES) {
            let is_zip = has_extension(&files::name(path), "zip");
            let mut members =
                if is_zip { files::members_of_zip(self.files(), path) } else { Vec::new() };
            members.retain(|member| may_be_game(&files::name(member)));
            paths.extend(if members.len() > 1 { members } else { vec![path.to_owned()] });
        }
        if paths.len() < 2 {
            return Vec::new();
        }
        let entry = |path: PathBuf| {
            MenuEntry::new(files::name(&path), "", Action::Open(path.clone()))
                .with_help(path.to_string_lossy())
        };
        paths.into_iter().take(MAX_FILES).map(entry).collect()
    }

    fn extra(&self, extra: Extra, game: &CollectedGame) -> Option<PathBuf> {
        extra.find(self.files(), game, self.library.collection())
    }

    fn cheats(&self, file: &GameFile) -> Cheats {
        let reports = &mut Reports::default();
        let from_file = pok_files::read_beside(self.files(), &file.path, reports)
            .or_else(|| pok_files::read_by_title(self.store(), &file.path, reports));
        Cheats::new(from_file.unwrap_or_default(), &self.store().record_of(Some(file)))
    }

    fn read(&self, path: &Path) -> Option<GameFile> {
        let read = || store::read_game(self.files(), path, &mut Reports::default()).ok();
        Some(files::is_quick_to_read(self.files(), path).then(read)??.file)
    }

    fn store(&self) -> &Store {
        &self.library.store
    }

    fn files(&self) -> Files {
        self.store().files()
    }
}
