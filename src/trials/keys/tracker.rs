//! Follows a game as it is played, and keeps an up-to-date answer about its keys.
//!
//! A search is costly, so it is made only when the answer may have changed. Once the controls are
//! known, a cheap check that they still move the player takes its place.

use super::cells::{CELLS, Shot};
use super::experiment::Moment;
use super::game_loop::GameLoop;
use super::{ActiveKeys, Control, Controls, Findings, harm};
use crate::emulator::{Emulator, Input};
use crate::trials::SECOND;
use crate::trials::task::Task;

/// How long a program is given to act on a press, or to finish a new screen, before a search.
const SETTLING: u64 = 12;
/// How often the screen is compared with the one that was last searched.
const LOOK_INTERVAL: u64 = 10;
/// The number of changed cells that makes a screen a new one.
const NEW_SCREEN: usize = CELLS / 12;
/// The time between two searches that nothing prompted. It doubles each time, up to the limit.
const FIRST_DELAY: u64 = SECOND / 2;
const LONGEST_DELAY: u64 = 32 * SECOND;
const CHECK_INTERVAL: u64 = SECOND;
/// The most searches that are made a second apart while a game seems to be bringing its player on.
const OPENING_SEARCHES: u32 = 8;
/// The most searches that are made for controls that are still missing, such as a ladder's.
const FURTHER_SEARCHES: u32 = 5;

/// How much the next piece of work matters. The caller does it only if it has time enough to spare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    /// The answer is probably still right.
    Routine,
    /// The game has changed, or its controls have stopped working.
    Prompted,
}

enum Work {
    Search {
        task: Task<Findings>,
        /// Whether the search is being made because the last answer may be out of date.
        is_prompted: bool,
    },
    /// A check of whether the known controls still move the player.
    Check(Task<bool>),
}

#[derive(Default)]
pub struct KeyTracker {
    /// The controls that were last found, or were remembered from an earlier day.
    controls: Option<Controls>,
    /// What the game was running when the controls were last found.
    game_loop: GameLoop,
    /// Whether the controls have been seen to work, and no menu has been seen since.
    is_in_play: bool,
    active: ActiveKeys,
    work: Option<Work>,
    /// The frame from which `active` may be out of date, because of a press or a new screen.
    changed_at: Option<u64>,
    /// The frame from which the work in hand, or the last work, started.
    started_at: u64,
    /// The frame from which the last search that has finished started.
    searched_at: u64,
    next_routine_work: u64,
    delay: u64,
    further_searches: u32,
    opening_searches: u32,
    /// The screen, and the number of the player's presses, when the last search started.
    searched_screen: Option<Shot>,
    presses: u64,
    /// Whether the player has tried a control that has no key, since the last search started.
    is_search_wanted: bool,
}

impl KeyTracker {
    pub fn new(remembered: Option<Controls>) -> Self {
        Self { controls: remembered, changed_at: Some(0), ..Self::default() }
    }

    pub fn controls(&self) -> Option<Controls> {
        self.controls
    }

    pub fn is_in_play(&self) -> bool {
        self.is_in_play
    }

    /// The keys that the program acted on at the last search.
    pub fn active(&self) -> &ActiveKeys {
        &self.active
    }

    /// Whether nothing has happened to put `active` in doubt, and no search is bringing it up to date.
    pub fn is_up_to_date(&self) -> bool {
        self.changed_at.is_none()
            && !matches!(self.work, Some(Work::Search { is_prompted: true, .. }))
    }

    pub fn is_working(&self) -> bool {
        self.work.is_some()
    }

    /// Drops any work, because the program is not one that is waiting for a player just now.
    pub fn stand_down(&mut self, emulator: &Emulator) {
        self.work = None;
        self.is_in_play = false;
        self.active = ActiveKeys::None;
        self.changed_at = Some(emulator.machine().frame());
    }

    /// Notices a press, a new screen or a jump in time. Call it after each frame.
    pub fn watch(&mut self, emulator: &Emulator) {
        let now = emulator.machine().frame();
        if now < self.started_at {
            self.work = None;
            self.started_at = now;
            self.searched_at = now;
            self.next_routine_work = now;
            self.changed_at = (!self.is_in_play).then_some(now);
        }
        let presses = emulator.play().inputs();
        let has_pressed = std::mem::replace(&mut self.presses, presses) != presses;
        if self.is_in_play || self.changed_at.is_some() {
            return;
        }
        let is_new = |old: &Shot| {
            old.cells_unlike(&Shot::of(emulator.machine().memory())).len() >= NEW_SCREEN
        };
        let is_time_to_look = now.is_multiple_of(LOOK_INTERVAL);
        if has_pressed || is_time_to_look && self.searched_screen.as_ref().is_some_and(is_new) {
            self.changed_at = Some(now);
        }
    }

    /// Makes a search due, because the player has tried a control that has no key. The game may read
    /// that key only just now, as it reads up only at a ladder.
    pub fn look_for_missing_control(&mut self) {
        if self.is_in_play && !matches!(self.work, Some(Work::Search { .. })) {
            self.work = None;
            self.is_search_wanted = true;
            self.next_routine_work = 0;
        }
    }

    /// How much the work that is due matters, or `None` if none is due.
    pub fn due(&self, emulator: &Emulator) -> Option<Urgency> {
        let now = emulator.machine().frame();
        match self.changed_at {
            Some(frame) => (now >= frame + SETTLING || now < frame).then_some(Urgency::Prompted),
            None => (now >= self.next_routine_work).then_some(Urgency::Routine),
        }
    }

    /// Starts a search or a check from the present moment.
    pub fn start(&mut self, emulator: &Emulator) {
        let is_prompted = self.changed_at.take().is_some();
        self.started_at = emulator.machine().frame();
        let is_wanted = std::mem::take(&mut self.is_search_wanted);
        let opposites = self.controls.and_then(|controls| controls.opposites());
        if let Some(opposites) = opposites
            && self.is_in_play
            && !(is_prompted || is_wanted)
            && !self.wants_further_search()
        {
            let check = is_still_in_play(opposites, self.game_loop.clone(), emulator.fork());
            self.work = Some(Work::Check(Task::new(check)));
            return;
        }
        if is_prompted {
            self.delay = FIRST_DELAY;
            self.opening_searches = 0;
        }
        self.searched_screen = Some(Shot::of(emulator.machine().memory()));
        self.work =
            Some(Work::Search { task: Task::new(super::search(emulator.fork())), is_prompted });
    }

    /// Does about one frame's worth of the work in hand.
    pub fn step(&mut self) {
        match &mut self.work {
            Some(Work::Search { task, is_prompted }) => {
                let is_prompted = *is_prompted;
                if let Some(findings) = task.step() {
                    self.work = None;
                    self.accept(findings, is_prompted);
                }
            }
            Some(Work::Check(task)) => {
                if let Some(still_work) = task.step() {
                    self.work = None;
                    self.next_routine_work = self.started_at + CHECK_INTERVAL;
                    self.changed_at = (!still_work).then_some(self.started_at);
                }
            }
            None => {}
        }
    }

    fn wants_further_search(&self) -> bool {
        let lacks =
            |controls: Controls| Control::ALL[..5].iter().any(|&it| controls.get(it).is_none());
        // The searches come after 1, 2, 4, 8 and 16 checks.
        self.further_searches < FURTHER_SEARCHES
            && self.started_at >= self.searched_at + (CHECK_INTERVAL << self.further_searches)
            && self.controls.is_some_and(lacks)
    }

    fn accept(&mut self, findings: Findings, is_prompted: bool) {
        let Findings { active, controls, game_loop, .. } = findings;
        self.searched_at = self.started_at;
        let known = self.controls.unwrap_or_default();
        let is_same_loop = self.game_loop.goes_on_in(&game_loop);
        let known_acts = is_same_loop
            && known.opposites().is_some_and(|pair| pair.iter().any(|&it| active.lists(it)));
        // While the player dies, a game ignores all its keys, or all but a few such as pause.
        let is_interlude = match &active {
            ActiveKeys::None => true,
            ActiveKeys::These(keys) => is_same_loop && keys.iter().all(|&it| self.active.lists(it)),
            ActiveKeys::Any | ActiveKeys::Text => false,
        };
        if controls.is_some() {
            self.game_loop = game_loop;
        }
        match controls {
            Some(found) if known.agree_with(found) => {
                self.controls = Some(known.completed_by(found));
                self.further_searches += 1;
                self.is_in_play = true;
            }
            // One odd moment must not change controls that are working. In play, a search is prompted
            // only when they have failed a check.
            Some(_) if self.is_in_play && known_acts && !is_prompted => self.further_searches += 1,
            Some(found) => {
                self.controls = Some(found);
                self.further_searches = 0;
                self.is_in_play = true;
            }
            None if is_interlude || known_acts => self.further_searches += 1,
            None => self.is_in_play = false,
        }
        self.active = active;
        self.next_routine_work =
            self.started_at + if self.is_in_play { CHECK_INTERVAL } else { self.delay };
        // Until its player is on the screen, a game heeds at most a key or two, such as pause.
        let is_opening = self.active != ActiveKeys::Any
            && self.active.listed().len() <= 2
            && self.opening_searches < OPENING_SEARCHES;
        self.opening_searches += u32::from(is_opening);
        self.delay =
            if is_opening { SECOND } else { (2 * self.delay).clamp(FIRST_DELAY, LONGEST_DELAY) };
    }
}

/// Whether a game still runs its loop, and two inputs that used to move the player still do anything.
async fn is_still_in_play(opposites: [Input; 2], game_loop: GameLoop, emulator: Emulator) -> bool {
    let moment = Moment::now(emulator);
    game_loop.runs_at(&moment).await && harm::controls_differ(opposites, &moment).await
}
