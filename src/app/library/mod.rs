//! The library: every game in the user's folder, with those that were played lately and the
//! favourites first. `page` has the menus about one game.

mod page;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use page::GamePages;

use crate::store::Store;
use crate::store::collection::{
    CollectedGame, Collection, Progress, Scan, ScanFolder, may_be_game,
};
use crate::store::files::{self, bundled};
use crate::trials::Spawn;
use crate::trials::background::Background;
use crate::ui::{Abilities, Action, Browsing, Form, Menu, MenuEntry, Panel, Visibility};

const RECENT: &str = "Continue playing";
const FAVOURITES: &str = "Favourites";
const EVERYTHING: &str = "All games";
const OTHERS: &str = "More";

/// A collection, with an entry for each of its games. There may be many thousands, so the entries
/// are made in the background too.
#[derive(Default)]
struct Listing {
    collection: Collection,
    entries: Vec<Arc<MenuEntry>>,
}

pub struct Library {
    store: Store,
    spawn: Spawn,
    host: Abilities,
    /// The folder in which the host keeps the files that the user has opened, if it has no others.
    hosts_folder: Option<PathBuf>,
    /// The folder that the user has chosen in this run. Another instance may have stored another since.
    chosen_folder: Option<PathBuf>,
    /// The folders that `listing` is of.
    folders: Vec<ScanFolder>,
    listing: Listing,
    scan: Option<Background<Listing>>,
}

impl Library {
    pub fn new(store: Store, spawn: Spawn, host: Abilities, hosts_folder: Option<PathBuf>) -> Self {
        Self {
            store,
            spawn,
            host,
            hosts_folder,
            chosen_folder: None,
            folders: Vec::new(),
            listing: Listing::default(),
            scan: None,
        }
    }

    /// The files that the user has opened, on a host that keeps them in a folder of its own.
    pub fn opened_files(&self) -> Vec<PathBuf> {
        let listed =
            self.hosts_folder.as_ref().and_then(|folder| self.store.files().list(folder).ok());
        listed.unwrap_or_default()
    }

    pub fn collection(&self) -> &Collection {
        &self.listing.collection
    }

    pub fn set_folder(&mut self, folder: &Path) {
        self.chosen_folder = Some(folder.to_owned());
    }

    pub fn is_scanning(&self) -> bool {
        self.scan.is_some()
    }

    /// Starts to scan the library's folder afresh. Until the user has named one, the library has the
    /// games that are directly in `nearby`.
    pub fn start_scan(&mut self, nearby: &Path) {
        let tree = |path| ScanFolder { path, includes_subfolders: true };
        let folders = match self.chosen_folder.clone().or_else(|| self.store.library_folder()) {
            Some(folder) => vec![tree(folder)],
            None => {
                let nearby = ScanFolder { path: nearby.to_owned(), includes_subfolders: false };
                [nearby].into_iter().chain(self.hosts_folder.clone().map(tree)).collect()
            }
        };
        if folders != self.folders {
            self.listing = Listing::default();
            self.folders.clone_from(&folders);
        }
        let listing = |collection: Collection| {
            let entries = collection
                .games()
                .iter()
                .map(|game| Arc::new(entry(game, game.path(), EVERYTHING)))
                .collect();
            Listing { collection, entries }
        };
        let steps = Scan::new(self.store.files(), folders).map(move |found| found.map(listing));
        self.scan = Some(Background::start(self.spawn, || steps));
    }

    pub fn stop_scan(&mut self) {
        self.scan = None;
    }

    /// Does a step of the scan, if no other thread is doing it. Returns whether there is more.
    pub fn step(&mut self) -> bool {
        self.scan.as_mut().is_some_and(Background::step)
    }

    /// Takes in what the scan has found, and brings the library's panel up to date if it is open.
    pub fn follow_scan(&mut self, panel: Option<&mut Panel>) {
        let Some(scan) = &mut self.scan else { return };
        let mut unused = scan.take_results();
        self.scan.take_if(|scan| scan.is_done());
        let Some(newest) = unused.last_mut() else { return };
        // The whole result of an earlier scan is better than part of a new one.
        let is_partial = |listing: &Listing| listing.collection.progress() == Progress::Scanning;
        if is_partial(&self.listing) || !is_partial(newest) {
            std::mem::swap(&mut self.listing, newest);
            panel.into_iter().for_each(|panel| panel.renew_by_action(self.panel()));
        }
        // Freeing a large listing takes longer than a frame.
        (self.spawn)(Box::new(move || drop(unused)));
    }

    pub fn panel(&self) -> Panel {
        let mut recent = self.store.recent();
        recent.retain(|path| may_be_game(&files::name(path)));
        let mut entries = self.shortcuts(&recent, RECENT, &[]);
        let mut favourites = self.shortcuts(&self.store.favourites(), FAVOURITES, &recent);
        favourites.sort_by(|one, other| one.label.cmp(&other.label));
        entries.extend(favourites);
        let mut entries = Vec::from_iter(entries.into_iter().map(Arc::new));
        let first_game = entries.len();
        entries.extend_from_slice(&self.listing.entries);
        // A game with several files goes on with the one that was played last.
        for path in recent.into_iter().rev() {
            if let Some(position) = self.collection().position_of(&path) {
                Arc::make_mut(&mut entries[first_game + position]).action = Action::Play(path);
            }
        }
        entries.extend(self.other_entries().map(Arc::new));
        let form = if self.host.has_grid { Form::Grid } else { Form::List };
        Panel::of_games("Library", form, entries).with_subtitle(self.subtitle())
    }

    /// The entries of a section that comes before all the games. A search finds such an entry only if
    /// its game is in neither the collection nor the list `earlier`.
    fn shortcuts(
        &self,
        paths: &[PathBuf],
        section: &'static str,
        earlier: &[PathBuf],
    ) -> Vec<MenuEntry> {
        let mut positions = Vec::new();
        let mut entries = Vec::new();
        for path in paths {
            let position = self.collection().position_of(path);
            if position.is_some() && positions.contains(&position) {
                continue;
            }
            positions.push(position);
            let mut entry = entry(&self.game_with(path), path, section);
            if position.is_some() || earlier.contains(path) || bundled::named(path).is_some() {
                entry.visibility = Visibility::NotInSearch;
            }
            if !self.host.has_grid {
                entry.note = section.to_owned();
            }
            entries.push(entry);
        }
        entries
    }

    fn game_with(&self, path: &Path) -> CollectedGame {
        self.collection().game_with(path).cloned().unwrap_or_else(|| CollectedGame::alone(path))
    }

    /// The built-in tapes, and the ways into the folders.
    fn other_entries(&self) -> impl Iterator<Item = MenuEntry> {
        let tapes = bundled::all().map(|tape| {
            MenuEntry::new(tape.title, "Built in", Action::Play(tape.name.into()))
                .with_keywords(tape.name)
        });
        let browse = |label, note, browsing| {
            MenuEntry::new(label, note, Action::Show(Menu::files(browsing)))
        };
        let folders = [
            browse("Open a file...", "Browse the folders", Browsing::ToOpen)
                .with_keywords("browse folders"),
            browse("Choose the folder...", "Where your games are", Browsing::ForLibrary)
                .with_keywords("library"),
        ];
        let offered = tapes.chain(folders).filter(|entry| entry.action.is_offered(self.host));
        offered.map(|entry| MenuEntry { section: OTHERS, ..entry })
    }

    fn subtitle(&self) -> String {
        let count = match self.collection().games().len() {
            1 => "1 game".to_owned(),
            count => format!("{count} games"),
        };
        let count = match self.collection().progress() {
            Progress::Scanning => format!("{count} so far"),
            Progress::Whole => count,
            Progress::CutShort => format!("{count}, and too many files to list the rest"),
        };
        match self.folders.first().filter(|_| self.host.has_folders) {
            Some(folder) if !self.store.files().is_folder(&folder.path) => {
                format!("{}: this folder is not there", folder.path.display())
            }
            Some(folder) => format!("{}: {count}", folder.path.display()),
            None => count,
        }
    }
}

/// The entry that plays `game` from its file at `path`.
fn entry(game: &CollectedGame, path: &Path, section: &'static str) -> MenuEntry {
    let title = game.title();
    let entry = MenuEntry::new(&title.name, title.credits(), Action::Play(path.to_owned()));
    MenuEntry { section, ..entry.with_keywords(&game.keywords()) }
}
