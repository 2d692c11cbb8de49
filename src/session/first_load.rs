//! Follows a game from its opening to the end of its first load, so that the result can be remembered
//! and the next opening can go straight to it.

use std::sync::Arc;

use super::{Event, Session};
use crate::emulator::{Command, Emulator, LoadedMachine};
use crate::formats::digest;
use crate::trials::SECOND;
use crate::trials::machine::Verdict;

/// A load that takes fewer frames than this is as quick to repeat as to read from a file.
const SHORTEST_KEPT_LOAD: u64 = 10 * SECOND;
/// For how many frames a restored machine must run as the loaded one does, before it is trusted.
const CHECKED_FRAMES: u64 = SECOND / 2;

/// A digest of all that decides how a game loads: its bytes, the machine and the options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadKey(pub u64);

/// What opening a game has found so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LoadResult {
    pub verdict: Option<Verdict>,
    pub loaded: Option<Arc<LoadedMachine>>,
}

pub struct FirstLoad {
    key: LoadKey,
    result: LoadResult,
    /// Whether `result` has something that `take_load_result` has yet to return.
    is_new: bool,
    /// The load that is under way. It is `None` once that is over.
    load: Option<Load>,
}

struct Load {
    /// A copy of the machine from just before the load.
    start: Emulator,
    /// The emulator's counts of commands and of resets. They change if anything disturbs the load.
    counts: (u64, u64),
    /// The machine that the chosen trial has loaded already, if it played the tape.
    tried: Option<Emulator>,
    has_skipped: bool,
}

impl Load {
    fn starting_on(emulator: &Emulator, tried: Option<Emulator>) -> Self {
        Self { start: emulator.fork(), counts: counts_of(emulator), tried, has_skipped: false }
    }

    fn is_undisturbed(&self, emulator: &Emulator) -> bool {
        self.counts == counts_of(emulator)
    }

    /// The state of a machine that has `loaded`, if skipping to it is seen to give a machine that runs
    /// just the same.
    fn shortcut_to(&self, loaded: &Emulator) -> Option<Arc<LoadedMachine>> {
        if loaded.saved().count() > 0 || loaded.machine().deck().is_playing() {
            return None;
        }
        let state = Arc::new(LoadedMachine::of(loaded.machine()));
        let mut skipping = self.start.fork();
        skipping.apply(Command::SkipLoading(Arc::clone(&state)));
        let [skipped, plain] = [skipping, loaded.fork()].map(|mut copy| {
            (0..CHECKED_FRAMES).for_each(|_| copy.run_frame());
            (LoadedMachine::of(copy.machine()), copy.activity())
        });
        (skipped == plain).then_some(state)
    }

    fn is_worth_keeping(&self, loaded: &Emulator) -> bool {
        let frames = loaded.machine().frame().saturating_sub(self.start.machine().frame());
        loaded.options().fast_load && (self.has_skipped || frames >= SHORTEST_KEPT_LOAD)
    }
}

fn counts_of(emulator: &Emulator) -> (u64, u64) {
    (emulator.commands_given(), emulator.play().starts())
}

impl FirstLoad {
    /// Starts to follow the game that has just been opened in `emulator`.
    pub fn new(emulator: &Emulator) -> Self {
        let machine = emulator.machine();
        let conditions = (
            emulator.play().running_id(),
            emulator.machine_choice(),
            machine.model(),
            emulator.options(),
            digest(emulator.rom_48()),
        );
        Self {
            key: LoadKey(digest(format!("{conditions:?}").as_bytes())),
            result: LoadResult::default(),
            is_new: false,
            load: Some(Load::starting_on(emulator, None)),
        }
    }

    fn undisturbed_load(&mut self, emulator: &Emulator) -> Option<&mut Load> {
        self.load.as_mut().filter(|load| load.is_undisturbed(emulator))
    }
}

impl Session {
    /// The key under which the result of opening the game is remembered, if it has only just been opened.
    pub fn load_key(&self) -> Option<LoadKey> {
        let first = self.first_load.as_ref()?;
        let is_unstarted =
            first.load.as_ref()?.start.machine().clock() == self.emulator.machine().clock();
        (is_unstarted && first.result.verdict.is_none()).then_some(first.key)
    }

    /// Uses the result of an earlier opening in place of the trials and the load. Returns whether the
    /// game is now loaded.
    pub fn recall(&mut self, LoadResult { verdict, loaded }: LoadResult) -> bool {
        if let Some(verdict) = verdict {
            self.end_trials(verdict);
        }
        let Some(first) = &mut self.first_load else { return false };
        first.is_new = false;
        let may_skip = self.choosing.is_none() && first.undisturbed_load(&self.emulator).is_some();
        let Some(loaded) = loaded.filter(|_| may_skip) else { return false };
        self.first_load = None;
        self.emulator.apply(Command::SkipLoading(loaded));
        true
    }

    /// Switches to the machine that the trials have chosen, now or at an earlier opening.
    pub(super) fn end_trials(&mut self, verdict: Verdict) {
        let Some(mut choosing) = self.choosing.take() else { return };
        let load = self.first_load.as_mut().and_then(|it| it.undisturbed_load(&self.emulator));
        let was_undisturbed = load.is_some();
        if let Some(words) = choosing.finish(verdict, &mut self.emulator) {
            self.reports.emit(Event::MachineChosen(words));
        }
        if let Some(first) = &mut self.first_load {
            first.result.verdict = Some(verdict);
            first.is_new = true;
            let tried = choosing.into_load_like(&self.emulator);
            first.load = was_undisturbed.then(|| Load::starting_on(&self.emulator, tried));
        }
    }

    /// If the trials have just ended, skips as much of the load as the chosen trial has played.
    pub fn skip_what_was_tried(&mut self) {
        if let Some(first) = &mut self.first_load
            && let Some(load) = first.undisturbed_load(&self.emulator)
            && let Some(tried) = load.tried.take()
            && let Some(loaded) = load.shortcut_to(&tried)
        {
            self.emulator.apply(Command::SkipLoading(loaded));
            load.counts = counts_of(&self.emulator);
            load.has_skipped = true;
        }
    }

    /// Returns what opening the game has found, if that is more than at the last call. Call it after each
    /// frame. `is_hurrying` says whether the user is still being kept waiting.
    pub fn take_load_result(
        &mut self,
        is_hurrying: impl FnOnce(&Self) -> bool,
    ) -> Option<(LoadKey, LoadResult)> {
        let is_over = self.first_load.as_ref()?.load.is_some()
            && !self.emulator.machine().deck().is_unplayed()
            && !is_hurrying(self);
        let first = self.first_load.as_mut()?;
        if let Some(load) = first.load.take_if(|_| is_over)
            && load.is_undisturbed(&self.emulator)
            && load.is_worth_keeping(&self.emulator)
        {
            first.result.loaded = load.shortcut_to(&self.emulator);
            first.is_new |= first.result.loaded.is_some();
        }
        std::mem::take(&mut first.is_new).then(|| (first.key, first.result.clone()))
    }
}
