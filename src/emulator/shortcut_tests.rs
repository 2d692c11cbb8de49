//! Holds the runner's shortcuts to the plain path, which stops after every instruction.

use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::debug::{Goal, Grouping, Pace};
use crate::firmware::rom::AMSTRAD_48;
use crate::hardware::machine::{Key, Keys};
use crate::testing::seeded;

/// Between them these pass every landmark that is ever filtered out.
const PROGRAMS: [&str; 5] = [
    "1 PRINT INKEY$;RND: PAUSE 2: BEEP .01,9: CLS: RUN",
    "1 IF INKEY$=\"\" THEN GO TO 1\n2 PRINT IN 32766: RUN",
    "1 INPUT LINE a$: PRINT a$: RUN",
    "1 PRINT RND: RUN",
    "1 PRINT 1/0",
];

struct EveryStep;

impl Observer for EveryStep {
    fn pace(&self) -> Pace {
        Pace::EveryStep
    }
}

fn started() -> impl Strategy<Value = (Model, &'static str)> {
    let models = vec![Model::SPECTRUM_48K, Model::SPECTRUM_128K];
    (prop::sample::select(models), prop::sample::select(&PROGRAMS))
}

fn start((model, program): (Model, &str), options: Options) -> Emulator {
    let mut emulator = Emulator::new(model, AMSTRAD_48, options);
    let program = crate::basic::listing::read(&format!("#autostart 1\n{program}")).unwrap().0;
    emulator.apply(Command::OpenProgram(Arc::new(program)));
    (0..120).for_each(|_| emulator.run_frame());
    emulator
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn passing_idle_landmarks_by_gives_what_visiting_each_does(
        started in started(),
        has_transcript: bool,
        presses in prop::collection::vec((0..4usize, 0..4u32, 0..8u32), 1..8),
    ) {
        let space = Keys::from(Key::SPACE);
        let enter = Keys::from(Key::ENTER);
        let chords = [space, enter, Key::SYMBOL_SHIFT.into(), Keys::BREAK];
        let mut quick = start(started, Options { transcript: has_transcript, ..Options::default() });
        let mut plain = quick.fork();
        for (chord, frames_down, frames_up) in presses {
            let source = Source::Script(Key::SPACE);
            let stroke = Stroke::keys(chords[chord]);
            let down = (Command::KeyDown(source, stroke), frames_down);
            for (command, frames) in [down, (Command::KeyUp(source), frames_up)] {
                quick.apply(command.clone());
                plain.apply(command);
                for _ in 0..frames {
                    quick.run_frame();
                    plain.run_observed(u64::MAX, &mut EveryStep);
                    prop_assert!(quick.timeline.state() == plain.timeline.state());
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn following_finds_the_goals_and_the_profile_that_stepping_does(
        started in started(),
        goals in prop::collection::vec(
            prop_oneof![(1..20_000u64).prop_map(Goal::Steps), Just(Goal::Over), Just(Goal::Out)],
            1..12,
        ),
    ) {
        let emulator = start(started, Options::default());
        // A trace makes the debugger ask for every step.
        let [quick, plain] = [None, Some(String::new())].map(|trace| {
            let mut emulator = emulator.fork();
            let mut debugger = Debugger::default();
            debugger.trace = trace;
            debugger.start_profile(None, emulator.machine());
            let mut stops = Vec::new();
            for &goal in &goals {
                debugger.set_goal(Some(goal), emulator.machine());
                let asked = (0..4).any(|_| emulator.run_observed(u64::MAX, &mut debugger) == RunEnd::Asked);
                stops.push((asked, emulator.machine().clock(), emulator.machine().cpu.registers()));
            }
            let profile = debugger.profile.as_ref().unwrap();
            let rows = [Grouping::Labels, Grouping::Statements]
                .into_iter()
                .flat_map(|grouping| profile.rows(grouping, emulator.machine(), &debugger.labels));
            (stops, Vec::from_iter(rows.map(|row| (row.name, row.tally.t_states, row.tally.count))))
        });
        prop_assert!(!plain.1.is_empty());
        prop_assert_eq!(quick, plain);
    }
}
