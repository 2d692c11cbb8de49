//! Finds the pictures that a menu wants: games' loading screens, and inlays.
//!
//! The work goes on in the background, so that a menu never waits for it. All the pictures that can be
//! read at once come first, and then those whose games have to be loaded.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::emulator::MachineChoice;
use crate::formats::{Image, Media, Screen};
use crate::hardware::machine::Model;
use crate::session::{Config, OpenMode, Reports, Session};
use crate::store::collection::Extra;
use crate::store::files::{self, Files};
use crate::store::{self, ScreenCache};
use crate::trials::Spawn;
use crate::trials::background::Background;
use crate::trials::screen::{self, ScreenTrial};
use crate::ui::{Layout, Panel, Thumbnail};

/// The most pixels that are kept in memory, which is about fifty screens. Those in view are kept
/// whatever their size.
const MAX_PIXELS: usize = 2_500_000;
/// The largest size at which an inlay is kept.
const INLAY_SIZE: (usize, usize) = (1400, 1000);

/// A file, and its picture if it has one.
type Found = (PathBuf, Option<Thumbnail>);

pub struct Pictures {
    files: Files,
    spawn: Spawn,
    cache: Option<ScreenCache>,
    /// The pictures that have been found, the oldest first.
    known: VecDeque<Found>,
    /// The files that the menu wants, and the work on those of them that are not known.
    wanted: Vec<PathBuf>,
    search: Option<Background<Found>>,
    shown: Arc<BTreeMap<PathBuf, Thumbnail>>,
}

impl Pictures {
    pub fn new(files: Files, spawn: Spawn, cache: Option<ScreenCache>) -> Self {
        Self {
            files,
            spawn,
            cache,
            known: VecDeque::new(),
            wanted: Vec::new(),
            search: None,
            shown: Arc::default(),
        }
    }

    /// Gives a panel the pictures that it has in view, and starts to look for any that are not known.
    pub fn serve(&mut self, panel: &mut Panel, layout: &Layout) {
        let found = self.search.as_mut().map(Background::take_results).unwrap_or_default();
        let in_view = panel.files_in_view(layout);
        let has_view_changed = in_view != self.wanted;
        if has_view_changed || !found.is_empty() {
            self.wanted = in_view.into_iter().map(Path::to_owned).collect();
            self.known.extend(found);
            self.forget_oldest();
            let wanted = self.known.iter().filter(|(path, _)| self.wanted.contains(path));
            self.shown = Arc::new(
                wanted.filter_map(|(path, it)| Some((path.clone(), it.clone()?))).collect(),
            );
        }
        if has_view_changed {
            self.start_search();
        }
        panel.set_pictures(Arc::clone(&self.shown));
    }

    /// Does a step of the work, if no other thread is doing it. Returns whether there is more.
    pub fn step(&mut self) -> bool {
        self.search.as_mut().is_some_and(Background::step)
    }

    /// Stops any work, and forgets the pictures, whose files may change before they are next wanted.
    pub fn clear(&mut self) {
        self.search = None;
        self.known.clear();
        self.wanted.clear();
    }

    fn start_search(&mut self) {
        let mut unread = VecDeque::new();
        for path in &self.wanted {
            if !unread.contains(path) && self.known.iter().all(|(known, _)| known != path) {
                unread.push_back(path.clone());
            }
        }
        self.search = (!unread.is_empty()).then(|| {
            let search = Search {
                files: self.files,
                cache: self.cache.clone(),
                unread,
                unloaded: VecDeque::new(),
                trial: None,
            };
            Background::start(self.spawn, || search)
        });
    }

    fn forget_oldest(&mut self) {
        // A file that has no picture counts too, so that the list stays short.
        let size = |(_, picture): &Found| {
            picture.as_ref().map_or(MAX_PIXELS / 1000, |it| it.image().pixels().len())
        };
        let mut excess = self.known.iter().map(size).sum::<usize>().saturating_sub(MAX_PIXELS);
        self.known.retain(|found| {
            let is_kept = excess == 0 || self.wanted.contains(&found.0);
            if !is_kept {
                excess = excess.saturating_sub(size(found));
            }
            is_kept
        });
    }
}

struct Search {
    files: Files,
    cache: Option<ScreenCache>,
    unread: VecDeque<PathBuf>,
    /// The games that have been read, and whose screens can be found only by loading them.
    unloaded: VecDeque<Load>,
    trial: Option<(Load, Box<ScreenTrial>)>,
}

/// A game that is to be loaded. Choosing its machine would take too long, and nearly every loading
/// screen appears on a 48K. So a 128K is tried only if a 48K has shown no picture.
struct Load {
    path: PathBuf,
    model: Model,
    /// The text that the 48K showed, if it has been tried and showed any.
    best_so_far: Option<Screen>,
}

impl Search {
    /// A file's picture or lack of one, if that can be told without loading a game.
    fn read(&self, path: &Path) -> Option<Option<Thumbnail>> {
        if Extra::of_name(&files::name(path)) == Some(Extra::Inlay) {
            return Some(self.read_inlay(path));
        }
        if !files::is_quick_to_read(self.files, path) {
            return Some(None);
        }
        let screen = match self.cache.as_ref().and_then(|cache| cache.get(path)) {
            Some(cached) => cached,
            None => match files::read_media(self.files, path, &mut Reports::default())
                .map(|it| it.media)
            {
                Ok(Media::Music(_) | Media::Cheats(_) | Media::Code(_)) | Err(_) => None,
                Ok(media) => Some(screen::stored_in(&media)?),
            },
        };
        Some(screen.as_ref().map(Thumbnail::of_screen))
    }

    fn read_inlay(&self, path: &Path) -> Option<Thumbnail> {
        let image = Image::read(&files::read_bytes(self.files, path).ok()?).ok()?;
        let size = image.size_within(INLAY_SIZE);
        Some(Thumbnail::new(if size < image.size() { image.resized(size) } else { image }))
    }

    fn start_trial(&self, load: &Load) -> Option<ScreenTrial> {
        let mut session =
            Session::new(Config { machine: MachineChoice::fixed(load.model), ..Config::default() });
        store::open(self.files, &load.path, OpenMode::Afresh, &mut session).ok()?;
        session.run_when_loaded(None);
        Some(ScreenTrial::new(session.emulator().fork()))
    }

    /// Returns what is now known of a game's screen, and queues the game again if a 128K may do better.
    fn finish(&mut self, Load { path, model, best_so_far }: Load, screen: Option<Screen>) -> Found {
        let is_picture = screen.as_ref().is_some_and(screen::is_picture);
        let best = if is_picture { screen } else { best_so_far.or(screen) };
        let found = (path.clone(), best.as_ref().map(Thumbnail::of_screen));
        if !is_picture && model == Model::SPECTRUM_48K {
            self.unloaded.push_back(Load { path, model: Model::SPECTRUM_128K, best_so_far: best });
        } else if let Some(cache) = &self.cache {
            cache.put(&path, best.as_ref());
        }
        found
    }
}

impl Iterator for Search {
    type Item = Option<Found>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(path) = self.unread.pop_front() {
            let picture = self.read(&path);
            if picture.is_none() {
                self.unloaded.push_back(Load {
                    path: path.clone(),
                    model: Model::SPECTRUM_48K,
                    best_so_far: None,
                });
            }
            return Some(picture.map(|picture| (path, picture)));
        }
        let Some((load, mut trial)) = self.trial.take() else {
            let load = self.unloaded.pop_front()?;
            match self.start_trial(&load) {
                Some(trial) => self.trial = Some((load, Box::new(trial))),
                // A listing may need a 128K.
                None if load.model == Model::SPECTRUM_48K => {
                    self.unloaded.push_back(Load { model: Model::SPECTRUM_128K, ..load })
                }
                // A disk may open once the TR-DOS ROM has been given, so this is not cached.
                None => return Some(Some((load.path, None))),
            }
            return Some(None);
        };
        match trial.step() {
            Some(screen) => return Some(Some(self.finish(load, screen))),
            None => self.trial = Some((load, trial)),
        }
        Some(None)
    }
}
