//! Searches the past for a step or a break, by running copies through it.

use super::Emulator;
use super::running::Pause;
use crate::debug::{Debugger, Hit, Move, Observer, Pace, Stop};
use crate::machine::{Access, Machine};

/// How many copies the time between two kept states is cut into, at most.
const MOST_PIECES: u64 = 50;

/// The clock at the end of each step.
struct StepEnds(Vec<u64>);

impl Observer for StepEnds {
    fn pace(&self) -> Pace<'_> {
        Pace::EveryStep
    }

    fn stops_after(&mut self, machine: &Machine, moved: Move, _: u64, _: &[Access]) -> bool {
        self.0.extend(moved.is_step().then(|| machine.clock()));
        false
    }
}

impl Emulator {
    /// Copies with the clock that each is to run to, which cover all the past, latest first.
    fn past(&self) -> impl Iterator<Item = (Self, u64)> {
        let mut later = self.machine().clock();
        self.kept_clocks().rev().flat_map(move |start| {
            let end = std::mem::replace(&mut later, start);
            let frames = (end - start) / u64::from(self.machine().model().frame_length());
            let (mut copy, mut pieces) = (self.copy_at(start), Vec::new());
            while copy.machine().clock() < end {
                let piece = copy.fork();
                (0..=frames / MOST_PIECES).for_each(|_| _ = copy.run_until(end));
                pieces.push((piece, copy.machine().clock()));
            }
            pieces.into_iter().rev()
        })
    }

    /// Returns how many steps it has undone, which is fewer if the history does not reach, or if
    /// `may_go_on` calls it off.
    pub fn step_back(&mut self, count: u64, may_go_on: fn() -> bool) -> u64 {
        let (mut undone, mut target) = (0, self.machine().clock());
        let mut past = self.past().take_while(|_| may_go_on());
        while undone < count
            && let Some((mut copy, end)) = past.next()
        {
            let mut starts = StepEnds(vec![copy.machine().clock()]);
            while copy.run_observed(end, &mut starts) != Pause::Time {}
            for &start in starts.0.iter().rev().filter(|&&start| start < end) {
                if undone < count {
                    (undone, target) = (undone + 1, start);
                }
            }
        }
        drop(past);
        self.go_back_to(target);
        undone
    }

    /// Runs to the next hit before `end`, and returns it with the clock.
    fn next_hit(&mut self, end: u64, searcher: &mut Debugger) -> Option<(Hit, u64)> {
        while self.run_observed(end, searcher) != Pause::Time {
            if let Some(Stop::Hit(hit)) = searcher.take_stop() {
                return Some((hit, self.machine().clock()));
            }
        }
        None
    }

    /// Goes back to the latest hit, if there is one. For a watchpoint, that is just before the
    /// instruction that set it off.
    pub fn return_to_last_hit(
        &mut self,
        searcher: &mut Debugger,
        may_go_on: fn() -> bool,
    ) -> Option<Hit> {
        let (hit, clock) =
            self.past().take_while(|_| may_go_on()).find_map(|(mut copy, end)| {
                std::iter::from_fn(|| copy.next_hit(end, searcher)).last()
            })?;
        self.go_back_to(clock);
        self.step_back(hit.access.is_some().into(), || true);
        Some(hit)
    }

    /// Goes back to where a run from `start` would have stopped, if it would have.
    pub fn return_to_first_hit(
        &mut self,
        start: u64,
        searcher: &mut Debugger,
        counts: impl Fn(Hit, u64) -> bool,
    ) -> Option<Hit> {
        self.history.as_ref()?;
        let (mut copy, end) = (self.copy_at(start), self.machine().clock());
        let (hit, clock) = std::iter::from_fn(|| copy.next_hit(end, searcher))
            .find(|&(hit, clock)| counts(hit, clock))?;
        self.go_back_to(clock);
        Some(hit)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;

    use super::*;
    use crate::debug::{Expression, Goal, Place, Point, Profile};
    use crate::emulator::{Command, Options, Source, Stroke};
    use crate::firmware::rom::AMSTRAD_48;
    use crate::machine::{AccessKind, Key, Model};
    use crate::testing::{seeded, tetris_tape};

    /// It is loading Tetris, or running a program that reads keys, pauses and draws.
    fn started(model: Model, is_loading: bool) -> Emulator {
        let mut emulator =
            Emulator::new(model, AMSTRAD_48, Options { traps: false, ..Options::default() });
        emulator.keep_history();
        let listing = "#autostart 1\n1 PRINT INKEY$;RND: PAUSE 2: BEEP .01,9: CLS: RUN";
        emulator.apply(match is_loading {
            true => Command::OpenTape(Arc::new(tetris_tape())),
            false => {
                Command::OpenProgram(Arc::new(crate::basic::listing::read(listing).unwrap().0))
            }
        });
        (0..95).for_each(|_| emulator.run_frame());
        emulator
    }

    fn step(emulator: &mut Emulator, count: u64) {
        let mut debugger = Debugger::default();
        debugger.aim(Some(Goal::Steps(count)), emulator.machine());
        while emulator.run_observed(u64::MAX, &mut debugger) != Pause::Asked {}
    }

    fn model() -> impl Strategy<Value = Model> {
        prop::sample::select(vec![Model::SPECTRUM_48K, Model::SPECTRUM_128K])
    }

    fn place() -> impl Strategy<Value = Place> {
        let number = |address: u16| Expression::Number(address.into());
        let busy = prop::sample::select(vec![0x38, 0x10, 0x0E5C, 0x05ED, 0x4000, 0x5C78, 0xFF40]);
        prop_oneof![
            busy.clone().prop_map(move |address| Place::Address(number(address))),
            busy.prop_map(move |address| Place::Access(
                &[AccessKind::Read, AccessKind::Write],
                number(address),
                24
            )),
            Just(Place::Access(&[AccessKind::In, AccessKind::Out], number(0xFE), 1)),
            Just(Place::Line(1, Some(3))),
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
            let (mut emulator, key) = (started(model, is_loading), Key::SPACE);
            let mut past = Vec::new();
            for (count, is_down) in turns {
                match is_down {
                    Some(true) => emulator.apply(Command::KeyDown(Source::Script(key), Stroke::keys(key))),
                    Some(false) => emulator.apply(Command::KeyUp(Source::Script(key))),
                    None => {}
                }
                past.push((emulator.state.clone(), count));
                step(&mut emulator, count);
            }
            let end = (emulator.state.clone(), emulator.unfinished_picture());
            for (state, count) in past.iter().rev() {
                prop_assert_eq!(emulator.step_back(*count, || true), *count);
                prop_assert!(emulator.state == *state);
            }
            step(&mut emulator, past.iter().map(|(_, count)| count).sum());
            prop_assert!((emulator.state.clone(), emulator.unfinished_picture()) == end);
        }

        #[test]
        fn stopping_changes_nothing_and_the_same_stops_are_found_stepwise_and_backwards(
            model in model(),
            is_loading: bool,
            places in prop::collection::vec(place(), 1..4),
        ) {
            let mut emulator = started(model, is_loading);
            let (mut plain, mut stepped, mut debugger) = (emulator.fork(), emulator.fork(), Debugger::default());
            for place in places {
                let point = Point { place, condition: None, text: String::new() };
                debugger.points.add(point, emulator.machine(), &debugger.labels).unwrap();
            }
            (0..8).for_each(|_| plain.run_frame());
            let end = plain.machine().clock();
            let searcher = || debugger.searching_for(debugger.points.clone(), plain.machine());
            let (mut quick, mut slow) = (searcher(), searcher());
            slow.profile = Some(Profile::new(None));
            let hits: Vec<_> = std::iter::from_fn(|| emulator.next_hit(end, &mut quick)).collect();
            prop_assert_eq!(&hits, &Vec::from_iter(std::iter::from_fn(|| stepped.next_hit(end, &mut slow))));
            for looked_at in [&emulator, &stepped] {
                prop_assert!(looked_at.state == plain.state && looked_at.picture() == plain.picture());
                prop_assert!(looked_at.sound().steps == plain.sound().steps);
            }
            for &(hit, clock) in hits.iter().rev().take(3) {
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
