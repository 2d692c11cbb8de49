//! Searches the past for the start of a step or for a breakpoint's hit, and goes back there.
//!
//! The machine can only run forwards. So copies are run forwards through short stretches of the
//! past, latest first, until one meets what we are looking for. The timeline then goes back to that
//! clock.

use super::runner::RunEnd;
use super::timeline::Timeline;
use crate::debug::{
    Breakpoint, Breakpoints, CallStack, Debugger, Hit, LastJump, Move, Observer, Pace, Stop, Target,
};
use crate::firmware::interpreter;
use crate::hardware::machine::{Access, Machine};

/// The most stretches into which the time between two checkpoints is divided. A backward search
/// replays one stretch at a time.
const MAX_STRETCHES: u64 = 50;

/// An observer that lists the T-state count at each place where a debugger's single step would stop.
struct StepEnds(Vec<u64>);

impl Observer for StepEnds {
    fn pace(&self) -> Pace {
        Pace::EveryStep
    }

    fn stops_after(&mut self, machine: &Machine, moved: Move, _: u64, _: &[Access]) -> bool {
        self.0.extend(moved.is_step().then(|| machine.clock()));
        false
    }
}

/// Divides the whole history into stretches, latest first. Each item is a copy of the emulator at
/// the start of a stretch, and the clock at its end.
fn stretches(timeline: &Timeline) -> impl Iterator<Item = (Timeline, u64)> {
    let mut later = timeline.machine().clock();
    let frame_length = u64::from(timeline.machine().model().frame_length());
    let copies = timeline.checkpoint_clocks().rev().filter_map(|clock| timeline.copy_at(clock));
    copies.flat_map(move |mut copy| {
        let start = copy.machine().clock();
        let end = std::mem::replace(&mut later, start);
        let mut stretches = Vec::new();
        while copy.machine().clock() < end {
            let at_start = copy.fork();
            for _ in 0..=(end - start) / frame_length / MAX_STRETCHES {
                copy.run(end, &mut ());
            }
            stretches.push((at_start, copy.machine().clock()));
        }
        stretches.into_iter().rev()
    })
}

/// Runs up to the clock `end`, yielding each of the searcher's hits with its clock.
fn hits(
    timeline: &mut Timeline,
    end: u64,
    searcher: &mut Debugger,
) -> impl Iterator<Item = (Hit, u64)> {
    std::iter::from_fn(move || {
        while timeline.run(end, searcher) != RunEnd::Time {
            if let Some(Stop::Hit(hit)) = searcher.take_stop() {
                return Some((hit, timeline.machine().clock()));
            }
        }
        None
    })
}

/// Undoes up to `count` instructions, and returns how many it has undone.
pub fn step_back(timeline: &mut Timeline, count: u64, may_go_on: &dyn Fn() -> bool) -> u64 {
    let step_starts = |(mut copy, end): (Timeline, u64)| {
        let mut starts = StepEnds(vec![copy.machine().clock()]);
        while copy.run(end, &mut starts) != RunEnd::Time {}
        starts.0.into_iter().rev().filter(move |&start| start < end)
    };
    let past = stretches(timeline).take_while(|_| may_go_on()).flat_map(step_starts);
    let Some((undone, clock)) = (1..=count).zip(past).last() else { return 0 };
    timeline.go_back_to(clock);
    undone
}

/// Runs `copy` up to the clock `end`, and returns the searcher's last hit with its clock. A sampled
/// breakpoint detects a change only at the next sample, so the run continues to the first sample
/// after `end`, unless `now` comes first.
fn last_hit(mut copy: Timeline, end: u64, now: u64, searcher: &mut Debugger) -> Option<(Hit, u64)> {
    searcher.breakpoints.forget_samples();
    searcher.stopped_at = None;
    let within = hits(&mut copy, end, searcher).last();
    if !searcher.breakpoints.has_samples() {
        return within;
    }
    searcher.stop_at_next_sample(true, copy.machine());
    while copy.machine().clock() < now && copy.run(now, searcher) != RunEnd::Asked {}
    let mut stop = searcher.take_stop();
    // The statement that has just ended may have changed a variable.
    if stop.is_none()
        && interpreter::event(copy.machine()).is_some()
        && searcher.stops_before(copy.machine())
    {
        stop = searcher.take_stop().filter(
            |stop| matches!(stop, Stop::Hit(hit) if searcher.breakpoints.watched_variable(hit.number).is_some()),
        );
    }
    searcher.stop_at_next_sample(false, copy.machine());
    if let Some(Stop::Hit(hit)) = stop { Some((hit, copy.machine().clock())) } else { within }
}

/// Goes back to the searcher's last hit. For a watchpoint, it goes to just before the instruction
/// or the statement that caused the hit.
pub fn return_to_last_hit(
    timeline: &mut Timeline,
    searcher: &mut Debugger,
    may_go_on: &dyn Fn() -> bool,
) -> Option<Hit> {
    let now = timeline.machine().clock();
    let (hit, clock) = stretches(timeline)
        .take_while(|_| may_go_on())
        .find_map(|(copy, end)| last_hit(copy, end, now, searcher))?;
    timeline.go_back_to(clock);
    if hit.access.is_some() {
        step_back(timeline, 1, &|| true);
    }
    if searcher.breakpoints.watched_variable(hit.number).is_some() {
        statements_back(timeline, 1, &|| true);
    }
    Some(hit)
}

/// Undoes up to `count` BASIC statements, and returns how many it has undone.
pub fn statements_back(timeline: &mut Timeline, count: u64, may_go_on: &dyn Fn() -> bool) -> u64 {
    let mut breakpoints = Breakpoints::default();
    let blank = Debugger::default();
    // Adding this breakpoint cannot fail, because it has no labels to look up.
    let _ = breakpoints.add(Breakpoint::from(Target::Statement), timeline.machine(), &blank.labels);
    let mut searcher = blank.searching_for(breakpoints, timeline.machine());
    let starts = |(mut copy, end): (Timeline, u64)| {
        searcher.stopped_at = None;
        Vec::from_iter(hits(&mut copy, end, &mut searcher).map(|(_, clock)| clock))
            .into_iter()
            .rev()
    };
    let past = stretches(timeline).take_while(|_| may_go_on()).flat_map(starts);
    let Some((undone, clock)) = (1..=count).zip(past).last() else { return 0 };
    timeline.go_back_to(clock);
    undone
}

/// Goes back to just before the last jump, call or return. Returns whether there was one.
pub fn return_to_last_jump(timeline: &mut Timeline, may_go_on: &dyn Fn() -> bool) -> bool {
    let last_in = |(mut copy, end): (Timeline, u64)| {
        let mut jump = LastJump::default();
        while copy.run(end, &mut jump) != RunEnd::Time {}
        jump.clock
    };
    let found = stretches(timeline).take_while(|_| may_go_on()).find_map(last_in);
    found.inspect(|&clock| timeline.go_back_to(clock)).is_some()
}

/// Finds the calls that have yet to return, by replaying the last `frames` frames. Older calls are
/// guessed from the stack.
pub fn calls(timeline: &Timeline, frames: u64) -> CallStack {
    let machine = timeline.machine();
    let now = timeline.machine().clock();
    let limit = now.saturating_sub(frames * u64::from(machine.model().frame_length()));
    let start = timeline.checkpoint_clocks().find(|&clock| clock >= limit);
    let Some(mut copy) = start.and_then(|start| timeline.copy_at(start)) else {
        return CallStack::guessed(machine);
    };
    let mut stack = CallStack::guessed(copy.machine());
    while copy.run(now, &mut stack) != RunEnd::Time {}
    stack.catch_up(machine);
    stack
}

/// Goes back to the searcher's first hit since the clock `start`, leaving out any for which
/// `counts` is false.
pub fn return_to_first_hit(
    timeline: &mut Timeline,
    start: u64,
    searcher: &mut Debugger,
    counts: &dyn Fn(Hit, u64) -> bool,
) -> Option<Hit> {
    let mut copy = timeline.copy_at(start)?;
    let end = timeline.machine().clock();
    let (hit, clock) = hits(&mut copy, end, searcher).find(|&(hit, clock)| counts(hit, clock))?;
    timeline.go_back_to(clock);
    Some(hit)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;

    use super::*;
    use crate::debug::{Breakpoint, Expression, Goal, Target};
    use crate::emulator::{Command, Emulator, Options, Source, Stroke};
    use crate::firmware::rom::AMSTRAD_48;
    use crate::hardware::machine::{AccessKind, Key, Model};
    use crate::testing::{seeded, tetris_tape};

    /// Makes an emulator that is loading Tetris, or running a program that reads keys, pauses and
    /// draws.
    fn started(model: Model, is_loading: bool) -> Emulator {
        let mut emulator =
            Emulator::new(model, AMSTRAD_48, Options { traps: false, ..Options::default() });
        emulator.keep_history();
        let listing = "#autostart 1\n1 PRINT INKEY$;RND: PAUSE 2: BEEP .01,9: CLS: RUN";
        emulator.apply(if is_loading {
            Command::OpenTape(Arc::new(tetris_tape()))
        } else {
            Command::OpenProgram(Arc::new(crate::basic::listing::read(listing).unwrap().0))
        });
        (0..95).for_each(|_| emulator.run_frame());
        emulator
    }

    fn step(emulator: &mut Emulator, count: u64) {
        let mut debugger = Debugger::default();
        debugger.set_goal(Some(Goal::Steps(count)), emulator.machine());
        while emulator.run_observed(u64::MAX, &mut debugger) != RunEnd::Asked {}
    }

    fn model() -> impl Strategy<Value = Model> {
        prop::sample::select(vec![Model::SPECTRUM_48K, Model::SPECTRUM_128K])
    }

    fn target() -> impl Strategy<Value = Target> {
        let number = |address: u16| Expression::Number(address.into());
        let busy = prop::sample::select(vec![0x38, 0x10, 0x0E5C, 0x05ED, 0x4000, 0x5C78, 0xFF40]);
        prop_oneof![
            busy.clone().prop_map(move |address| Target::Address(number(address))),
            busy.prop_map(move |address| Target::Access(
                &[AccessKind::Read, AccessKind::Write],
                number(address),
                24
            )),
            Just(Target::Access(&[AccessKind::In, AccessKind::Out], number(0xFE), 1)),
            Just(Target::Line(1, Some(3))),
        ]
    }

    proptest! {
        #![proptest_config(seeded(12))]

        #[test]
        fn back_undoes_step_exactly_and_step_does_it_again(
            model in model(),
            is_loading: bool,
            turns in prop::collection::vec((1u64..30_000, prop::option::of(any::<bool>())), 1..5),
        ) {
            let mut emulator = started(model, is_loading);
            let key = Key::SPACE;
            let mut past = Vec::new();
            for (count, is_down) in turns {
                match is_down {
                    Some(true) => emulator.apply(Command::KeyDown(Source::Script(key), Stroke::keys(key))),
                    Some(false) => emulator.apply(Command::KeyUp(Source::Script(key))),
                    None => {}
                }
                past.push((emulator.timeline.state().clone(), count));
                step(&mut emulator, count);
            }
            let end = (emulator.timeline.state().clone(), emulator.unfinished_picture());
            for (state, count) in past.iter().rev() {
                prop_assert_eq!(emulator.step_back(*count, || true), *count);
                prop_assert!(emulator.timeline.state() == state);
            }
            step(&mut emulator, past.iter().map(|(_, count)| count).sum());
            prop_assert!((emulator.timeline.state().clone(), emulator.unfinished_picture()) == end);
        }

        #[test]
        fn stopping_changes_nothing_and_the_same_stops_are_found_stepwise_and_backwards(
            model in model(),
            is_loading: bool,
            targets in prop::collection::vec(target(), 1..4),
        ) {
            let mut emulator = started(model, is_loading);
            let mut plain = emulator.fork();
            let mut stepped = emulator.fork();
            let mut debugger = Debugger::default();
            for target in targets {
                let breakpoint = Breakpoint::from(target);
                debugger.breakpoints.add(breakpoint, emulator.machine(), &debugger.labels).unwrap();
            }
            (0..8).for_each(|_| plain.run_frame());
            let end = plain.machine().clock();
            let searcher = || debugger.searching_for(debugger.breakpoints.clone(), plain.machine());
            let mut quick = searcher();
            let mut slow = searcher();
            slow.start_profile(None, stepped.machine());
            let found: Vec<_> = hits(&mut emulator.timeline, end, &mut quick).collect();
            prop_assert_eq!(&found, &Vec::from_iter(hits(&mut stepped.timeline, end, &mut slow)));
            for looked_at in [&emulator, &stepped] {
                prop_assert!(looked_at.timeline.state() == plain.timeline.state() && looked_at.picture() == plain.picture());
                prop_assert!(looked_at.sound().steps == plain.sound().steps);
            }
            for &(hit, clock) in found.iter().rev().take(3) {
                prop_assert_eq!(emulator.return_to_last_hit(&mut searcher(), || true), Some(hit));
                if hit.access.is_some() {
                    // The same instruction may have a break of its own.
                    step(&mut emulator, 1);
                    prop_assert_eq!(emulator.machine().clock(), clock);
                    break;
                }
                prop_assert_eq!(emulator.machine().clock(), clock);
            }
        }
    }
}
