//! Follows a run for the points, the goal, the profile, the stopwatch and the trace at once.

use std::sync::Arc;

use super::goal::{Goal, Progress};
use super::labels::Labels;
use super::observer::{Move, Observer, Pace};
use super::points::{Hit, Points};
use super::profile::Profile;
use super::stopwatch::Stopwatch;
use super::view;
use crate::cpu::AddressSet;
use crate::firmware::{interpreter, landmarks};
use crate::machine::{Access, Machine, Watch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Goal,
    Hit(Hit),
}

#[derive(Default)]
pub struct Debugger {
    pub labels: Arc<Labels>,
    pub points: Points,
    pub profile: Option<Profile>,
    /// Lines of the trace that have yet to be taken, if there is one.
    pub trace: Option<String>,
    stopwatch: Option<Stopwatch>,
    /// The clock at the last stop, where a breakpoint has had its turn.
    pub stopped_at: Option<u64>,
    progress: Option<Progress>,
    stop: Option<Stop>,
    /// What the run is to stop for, as of the last `aim`.
    addresses: Option<[Box<AddressSet>; 2]>,
    watch: Option<Arc<Watch>>,
}

impl Debugger {
    /// One with the same labels and only these points, for a search of the past.
    pub fn searching_for(&self, points: Points, machine: &Machine) -> Self {
        let mut searcher = Self { labels: Arc::clone(&self.labels), points, ..Self::default() };
        searcher.aim(Some(Goal::Break), machine);
        searcher
    }

    pub fn stopwatch(&self) -> Option<&Stopwatch> {
        self.stopwatch.as_ref()
    }

    pub fn set_stopwatch(&mut self, stopwatch: Stopwatch, machine: &Machine) {
        self.stopwatch = Some(stopwatch);
        self.aim(None, machine);
    }

    /// With no goal, nothing stops a run.
    pub fn aim(&mut self, goal: Option<Goal>, machine: &Machine) {
        let heeds_breaks = goal.is_some_and(Goal::heeds_breaks);
        let mut own = if heeds_breaks { self.points.addresses() } else { Vec::new() };
        own.extend(self.stopwatch.iter().flat_map(Stopwatch::addresses));
        if let Some(Goal::Statements(_)) = goal {
            own.extend(interpreter::addresses());
        }
        self.addresses = (!own.is_empty()).then(|| {
            let own = own.iter().copied();
            [AddressSet::of(own.clone()), AddressSet::of(own.chain(landmarks::addresses()))]
        });
        self.watch = heeds_breaks.then(|| self.points.watch()).flatten().map(Arc::new);
        self.progress = goal.map(|goal| Progress::new(goal, machine));
    }

    pub fn take_stop(&mut self) -> Option<Stop> {
        self.stop.take()
    }

    fn heeds_breaks(&self) -> bool {
        self.progress.as_ref().is_some_and(|progress| progress.goal.heeds_breaks())
    }

    fn running_profile(&mut self) -> Option<&mut Profile> {
        self.profile.as_mut().filter(|profile| profile.is_running)
    }
}

impl Observer for Debugger {
    fn pace(&self) -> Pace<'_> {
        let needs_every_step = self.trace.is_some()
            || self.profile.as_ref().is_some_and(|profile| profile.is_running)
            || self.progress.as_ref().is_some_and(Progress::needs_every_step);
        match &self.addresses {
            _ if needs_every_step => Pace::EveryStep,
            Some([alone, with_landmarks]) => Pace::At { alone, with_landmarks },
            None => Pace::Never,
        }
    }

    fn watch(&self) -> Option<Arc<Watch>> {
        self.watch.clone()
    }

    fn stops_before(&mut self, machine: &Machine) -> bool {
        self.stopwatch.iter_mut().for_each(|stopwatch| stopwatch.visit(machine));
        let is_new = self.stopped_at != Some(machine.clock());
        let hit =
            (is_new && self.heeds_breaks()).then(|| self.points.reached(machine, &self.labels));
        let is_at_goal =
            self.progress.as_mut().is_some_and(|it| it.is_reached_before(machine, is_new));
        self.stop = hit.flatten().map(Stop::Hit).or(is_at_goal.then_some(Stop::Goal));
        if self.stop.is_some() {
            self.stopped_at = Some(machine.clock());
            return true;
        }
        self.running_profile().into_iter().for_each(|profile| profile.start_instruction(machine));
        if let Some(trace) = &mut self.trace {
            view::add_trace_line(machine, &self.labels, trace);
        }
        false
    }

    fn stops_after(
        &mut self,
        machine: &Machine,
        moved: Move,
        t_states: u64,
        accesses: &[Access],
    ) -> bool {
        self.running_profile()
            .into_iter()
            .for_each(|profile| profile.charge(machine, moved, t_states));
        let is_at_goal =
            self.progress.as_mut().is_some_and(|it| it.is_reached_after(machine, moved));
        if is_at_goal {
            self.stopped_at = Some(machine.clock());
        }
        let hit =
            accesses.iter().find_map(|&access| self.points.touched(access, machine, &self.labels));
        self.stop = hit.map(Stop::Hit).or(is_at_goal.then_some(Stop::Goal));
        self.stop.is_some()
    }
}
