//! Finds the picture that the browser shows for a file.
//!
//! A snapshot holds a screen, and most tapes have theirs as a plain block. A protected tape or a
//! disk has to be loaded, on a machine of its own, until a full picture stays on the screen. That
//! is done a little at each tick, so that the browser never waits for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::emulator::MachineChoice;
use crate::formats::Media;
use crate::hardware::machine::Model;
use crate::hardware::machine::{Picture, SCREEN};
use crate::session::{Config, OpenMode, Reports, Session};
use crate::store;
use crate::store::files::Files;
use crate::ui::{Action, Panel, Preview, Thumbnail};

/// A file is read only once the selection has rested on it for this long.
const READ_DELAY: Duration = Duration::from_millis(60);
/// The size of the largest file that is previewed. A larger file is an audio recording, and reading
/// it would cause a noticeable delay.
const LARGEST_FILE: u64 = 4 << 20;
const SCREEN_LENGTH: usize = (SCREEN.end - SCREEN.start) as usize;
/// A tape block counts as a loading screen only if it is less than this many bytes longer than a
/// screen.
const MAX_EXTRA_BYTES: usize = 300;
/// The number of frames that a preview's machine runs in each tick, before its screen is checked
/// for a picture.
const FRAMES_PER_CHECK: usize = 100;
const MAX_CHECKS: u32 = 100;
/// A screen has settled if no more than this many bytes changed between two checks.
const MAX_SETTLED_CHANGES: usize = 64;
/// A screen that shows something in at least this many of its 768 character cells counts as a
/// picture, and not just text, so the preview stops loading.
const MIN_PICTURE_CELLS: usize = 250;

#[derive(Default)]
pub struct Previewer {
    /// The selected file, and the time at which to read it. The time is `None` once the file has
    /// been read.
    file: Option<(PathBuf, Option<Duration>)>,
    loading: Option<Box<Loading>>,
}

struct Loading {
    session: Session,
    checks: u32,
    last_screen: Vec<u8>,
    best_detail: usize,
}

impl Previewer {
    /// Works on the preview for the top panel, if that panel is a file browser.
    pub fn tick(&mut self, now: Duration, files: Files, panel: Option<&mut Panel>) {
        let Some(panel) = panel.filter(|panel| panel.preview != Preview::None) else {
            return *self = Self::default();
        };
        let selected = match panel.selection().map(|entry| &entry.action) {
            Some(Action::Open(path) | Action::Insert(path)) => Some(path.clone()),
            _ => None,
        };
        if selected.as_ref() != self.file.as_ref().map(|(path, _)| path) {
            *self =
                Self { file: selected.map(|path| (path, Some(now + READ_DELAY))), loading: None };
            panel.preview = Preview::Blank;
        }
        let Some((path, due)) = &mut self.file else { return };
        let found = match &mut self.loading {
            Some(loading) => loading.run_to_next_check(),
            None if due.take_if(|due| now >= *due).is_some() => {
                start(files, path, &mut self.loading)
            }
            None => None,
        };
        self.loading.take_if(|loading| {
            loading.best_detail >= MIN_PICTURE_CELLS || loading.checks >= MAX_CHECKS
        });
        if let Some(thumbnail) = found {
            panel.preview = Preview::Of(thumbnail);
        }
    }
}

/// Returns the picture that is stored in a file. If there is none, starts to load the file on a
/// separate machine, which is put in `loading`.
fn start(files: Files, path: &Path, loading: &mut Option<Box<Loading>>) -> Option<Thumbnail> {
    let metadata = files.metadata(files.container(path));
    if metadata.is_some_and(|it| !it.is_file || it.length > LARGEST_FILE) {
        return None;
    }
    let file = store::read_game(files, path, &mut Reports::default()).ok()?;
    let media = &file.media;
    let stored = stored_in(media);
    if stored.is_none() && !matches!(media, Media::Music(_) | Media::Cheats(_) | Media::Code(_)) {
        // A preview cannot wait for trials, and nearly every loading screen appears on a 48K.
        let machine = MachineChoice::fixed(match media {
            Media::Program(program) if program.uses_128_basic() => Model::SPECTRUM_128K,
            _ => Model::SPECTRUM_48K,
        });
        let mut session = Session::new(Config { machine, ..Config::default() });
        let is_listing = matches!(media, Media::Program(_));
        session.open(file, OpenMode::Afresh).ok()?;
        if is_listing {
            session.run_when_loaded(None);
        }
        *loading =
            Some(Box::new(Loading { session, checks: 0, last_screen: Vec::new(), best_detail: 0 }));
    }
    stored
}

/// The picture that can be read directly from a file, without running it.
pub fn stored_in(media: &Media) -> Option<Thumbnail> {
    let picture = match media {
        Media::Screen(screen) => Picture::still(screen.bytes(), 0, screen.ula_plus.as_ref()),
        Media::Snapshot(snapshot) if snapshot.is_whole() => {
            Picture::still(snapshot.screen_bank(), 0, snapshot.add_ons.ula_plus.as_ref())
        }
        Media::Tape(tape) => {
            let blocks = tape.blocks().iter().filter_map(|block| block.data()?.bytes.get(1..));
            let lengths = SCREEN_LENGTH..SCREEN_LENGTH + MAX_EXTRA_BYTES;
            let mut screens = blocks.filter(|bytes| lengths.contains(&bytes.len()));
            Picture::still(screens.find(|bytes| detail(bytes) >= MIN_PICTURE_CELLS / 2)?, 0, None)
        }
        _ => return None,
    };
    Some(Thumbnail(Arc::new(picture)))
}

impl Loading {
    /// Runs the preview's machine for `FRAMES_PER_CHECK` frames. Returns its picture if the screen
    /// has settled and shows more than any earlier one did.
    fn run_to_next_check(&mut self) -> Option<Thumbnail> {
        (0..FRAMES_PER_CHECK).try_for_each(|_| self.session.run_frame()).ok()?;
        let emulator = self.session.emulator();
        self.checks += 1;
        let screen = &emulator.machine().memory().screen_from(SCREEN.start)[..SCREEN_LENGTH];
        let last = std::mem::replace(&mut self.last_screen, screen.to_vec());
        let unchanged = screen.iter().zip(last).filter(|&(&now, last)| now == last).count();
        // At the last check, a title screen that is still changing is better than no preview.
        let has_settled =
            unchanged + MAX_SETTLED_CHANGES >= SCREEN_LENGTH || self.checks == MAX_CHECKS;
        let detail = detail(screen);
        (has_settled && detail > self.best_detail).then(|| {
            self.best_detail = detail;
            Thumbnail(Arc::new(emulator.picture().clone()))
        })
    }
}

/// The number of a screen's character cells that show something other than the background. Returns
/// zero for data that is not a picture, which is recognised by attributes that change at nearly
/// every cell.
fn detail(screen: &[u8]) -> usize {
    let picture = Picture::still(screen, 0, None);
    let attributes = &screen[SCREEN_LENGTH - SCREEN_LENGTH / 9..SCREEN_LENGTH];
    if attributes.windows(2).filter(|pair| pair[0] == pair[1]).count() < attributes.len() / 4 {
        return 0;
    }
    let [columns, lines] = Picture::PAPER;
    let pixels: Vec<_> = lines.map(|y| picture.line(y)).collect();
    let background = pixels[0][columns.start];
    let shows = |rows: &[[u32; Picture::WIDTH]], x: usize| {
        rows.iter().any(|row| row[x..x + 8].iter().any(|&pixel| pixel != background))
    };
    pixels
        .chunks(8)
        .map(|rows| columns.clone().step_by(8).filter(|&x| shows(rows, x)).count())
        .sum()
}
