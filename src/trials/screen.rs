//! Finds a game's loading screen.
//!
//! A snapshot holds a screen, and most tapes have theirs as a plain block. A protected tape or a disk
//! has to be loaded, until a full picture stays on the screen.

use crate::emulator::Emulator;
use crate::formats::{Media, Screen};
use crate::hardware::machine::{COLUMNS, Machine, Picture, ROWS, SCREEN};
use crate::hardware::tape::{Header, Tape};

const SCREEN_LENGTH: usize = (SCREEN.end - SCREEN.start) as usize;
/// A tape block counts as a loading screen only if it is less than this many bytes longer than a
/// screen.
const MAX_EXTRA_BYTES: usize = 300;
/// The frames from one look at a loading screen to the next.
const LOOK_INTERVAL: u64 = 100;
/// The most frames for which a game is run to find its screen.
const LONGEST_LOAD: u64 = 200 * LOOK_INTERVAL;
/// How long a game that is not loading is watched for a better picture.
const LONGEST_WAIT: u64 = 8 * LOOK_INTERVAL;
const FRAMES_IN_A_STEP: usize = 20;
/// A screen has settled if no more than this many bytes changed between two looks.
const MAX_SETTLED_CHANGES: usize = 64;
/// A screen that shows something in at least this many of its 768 character cells counts as a
/// picture, and not just text.
const MIN_PICTURE_CELLS: usize = 250;
/// A screen with no more cells than this may have only a report or a copyright line from the ROM.
const ROM_MESSAGE_CELLS: usize = COLUMNS;

/// The screen that can be read directly from a file, without running it.
pub fn stored_in(media: &Media) -> Option<Screen> {
    match media {
        Media::Screen(screen) => Some(screen.clone()),
        Media::Snapshot(snapshot) if snapshot.is_whole() => Some(Screen::of_snapshot(snapshot)),
        Media::Tape(tape) => stored_on(tape),
        _ => None,
    }
}

/// The first file on a tape that is a picture. A block with no header is not trusted, since a
/// protected loader may scramble it.
pub fn stored_on(tape: &Tape) -> Option<Screen> {
    let blocks =
        Vec::from_iter(tape.blocks().iter().filter_map(|block| Some(&block.data()?.bytes[..])));
    let files = blocks.windows(2).filter(|pair| Header::in_block(pair[0]).is_some());
    let lengths = SCREEN_LENGTH..SCREEN_LENGTH + MAX_EXTRA_BYTES;
    let mut screens =
        files.filter_map(|pair| pair[1].get(1..)).filter(|bytes| lengths.contains(&bytes.len()));
    screens.find(|bytes| detail(bytes) >= MIN_PICTURE_CELLS / 2).map(Screen::at_start_of)
}

/// Watches a machine as it loads, for the first full picture that stays on its screen.
#[derive(Default)]
pub struct ScreenWatcher {
    last_seen: Vec<u8>,
    /// The fullest screen that has stayed from one look to the next, and its `detail`.
    best: Option<(Screen, usize)>,
}

impl ScreenWatcher {
    /// Looks at the screen, if a look is due. Call it after each frame.
    pub fn watch(&mut self, machine: &Machine) {
        if !machine.frame().is_multiple_of(LOOK_INTERVAL) || self.picture().is_some() {
            return;
        }
        let screen = &machine.memory().screen_from(SCREEN.start)[..SCREEN_LENGTH];
        let last = std::mem::replace(&mut self.last_seen, screen.to_vec());
        let unchanged = screen.iter().zip(last).filter(|&(&now, last)| now == last).count();
        if unchanged + MAX_SETTLED_CHANGES >= SCREEN_LENGTH {
            self.consider(screen);
        }
    }

    /// The screen that was found, if it is a picture and not just some text.
    pub fn picture(&self) -> Option<&Screen> {
        self.best.as_ref().filter(|(_, detail)| *detail >= MIN_PICTURE_CELLS).map(|best| &best.0)
    }

    fn consider(&mut self, screen: &[u8]) {
        let detail = detail(screen);
        if detail > self.best.as_ref().map_or(ROM_MESSAGE_CELLS, |best| best.1) {
            self.best = Some((Screen::at_start_of(screen), detail));
        }
    }
}

/// A game that is being loaded out of sight, to find its screen.
pub struct ScreenTrial {
    emulator: Emulator,
    watcher: ScreenWatcher,
    frames_waited: u64,
}

impl ScreenTrial {
    /// `emulator` has just been given the game.
    pub fn new(emulator: Emulator) -> Self {
        Self { emulator, watcher: ScreenWatcher::default(), frames_waited: 0 }
    }

    /// Runs a few frames. Once the trial is over, returns the best screen, if there was any.
    pub fn step(&mut self) -> Option<Option<Screen>> {
        for _ in 0..FRAMES_IN_A_STEP {
            self.emulator.run_frame();
            self.watcher.watch(self.emulator.machine());
            self.frames_waited += u64::from(!self.emulator.is_keeping_user_waiting());
        }
        let machine = self.emulator.machine();
        if self.watcher.picture().is_none() {
            if self.frames_waited < LONGEST_WAIT && machine.frame() < LONGEST_LOAD {
                return None;
            }
            // A title screen that is still changing is better than none.
            self.watcher.consider(&machine.memory().screen_from(SCREEN.start)[..SCREEN_LENGTH]);
        }
        Some(self.watcher.best.take().map(|best| best.0))
    }
}

/// Whether a screen is a picture, and not just some text.
pub fn is_picture(screen: &Screen) -> bool {
    detail(screen.bytes()) >= MIN_PICTURE_CELLS
}

/// The number of a screen's character cells that show something other than the background. Returns
/// zero for data that is not a picture, which is recognised by attributes that change at nearly
/// every cell.
fn detail(screen: &[u8]) -> usize {
    let picture = Picture::still(screen, 0, None);
    let attributes = &screen[SCREEN_LENGTH - COLUMNS * ROWS..SCREEN_LENGTH];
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
