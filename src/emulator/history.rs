//! The past, as states kept now and then and every command since. Any frame between them is had
//! by a replay, which is exact because nothing else decides the future.

use std::collections::VecDeque;

use super::redo::{Redo, Stamped};
use super::{Emulator, State};
use crate::firmware::transcript::Transcript;
use crate::machine::CompactMachine;

/// A state is kept each second for six minutes, and each minute for an hour. The hour is there
/// because loading a tape at top speed uses up minutes in a moment.
const SPACINGS: [(u64, u64); 2] = [(50, 6 * 3000), (3000, 60 * 3000)];

#[derive(Clone)]
struct Moment {
    state: State<CompactMachine>,
    transcript: Option<Transcript>,
}

impl Moment {
    fn frame(&self) -> u64 {
        self.state.machine.frame()
    }

    fn clock(&self) -> u64 {
        self.state.machine.clock()
    }
}

pub struct History {
    /// Oldest first, and never empty. Each is from before the commands of its frame.
    moments: VecDeque<Moment>,
    commands: VecDeque<Stamped>,
}

impl History {
    pub(super) fn note(&mut self, command: Stamped) {
        self.commands.push_back(command);
    }

    fn count_commands_before(&self, clock: u64) -> usize {
        self.commands.partition_point(|command| command.clock < clock)
    }

    /// The place of the last moment that is not after `clock`, or else of the first.
    fn place_of(&self, clock: u64) -> usize {
        self.moments.partition_point(|moment| moment.clock() <= clock).saturating_sub(1)
    }

    fn add(&mut self, moment: Moment) {
        let now = moment.frame();
        self.moments.push_back(moment);
        self.moments.retain(|kept| {
            let is_due = |(spacing, reach): (u64, u64)| {
                kept.frame() % spacing == 0 && now - kept.frame() <= reach
            };
            SPACINGS.into_iter().any(is_due)
        });
        let oldest = self.moments.front().map_or(0, Moment::clock);
        self.commands.drain(..self.count_commands_before(oldest));
    }
}

impl Emulator {
    /// To be called before the first frame or command. Until then the past costs nothing.
    pub fn keep_history(&mut self) {
        self.history = Some(History { moments: [self.moment()].into(), commands: VecDeque::new() });
    }

    fn moment(&self) -> Moment {
        let last = self.history.as_ref().and_then(|history| history.moments.back());
        let machine = self.machine().compact(last.map(|last| &last.state.machine));
        Moment { state: self.state.with_machine(machine), transcript: self.transcript.clone() }
    }

    /// To be called at the end of each frame.
    pub(super) fn add_to_history(&mut self) {
        if self.history.is_some() && self.machine().frame().is_multiple_of(SPACINGS[0].0) {
            let moment = self.moment();
            if let Some(history) = &mut self.history {
                history.add(moment);
            }
        }
    }

    /// The clock at each state that is kept.
    pub(super) fn kept_clocks(&self) -> impl DoubleEndedIterator<Item = u64> {
        self.history.iter().flat_map(|history| &history.moments).map(Moment::clock)
    }

    fn take_up(&mut self, moment: &Moment) {
        self.state = moment.state.with_machine(moment.state.machine.expand());
        self.transcript.clone_from(&moment.transcript);
        self.is_idle = false;
        self.outputs.video.start_again();
    }

    fn run_to(&mut self, clock: u64) {
        while self.machine().clock() < clock {
            self.run_until(clock);
        }
    }

    /// A copy as this was at `clock`, which will do again all that this has done since.
    pub(super) fn copy_at(&self, clock: u64) -> Self {
        let mut copy = self.fork();
        if let Some(history) = &self.history {
            let moment = &history.moments[history.place_of(clock)];
            let since = history.commands.range(history.count_commands_before(moment.clock())..);
            copy.redo.commands = since.cloned().collect();
            copy.take_up(moment);
            copy.run_to(clock);
        }
        copy
    }

    /// Takes up the moment at `place`, and replays from there.
    fn replay(&mut self, place: usize, run: impl FnOnce(&mut Self)) {
        let Some(history) = &mut self.history else { return };
        history.moments.truncate(place + 1);
        let moment = history.moments[place].clone();
        let mut undone = history.commands.split_off(history.count_commands_before(moment.clock()));
        undone.append(&mut self.redo.commands);
        self.redo.commands = undone;

        self.break_off_recording();
        let recorder = self.recorder.take();
        self.take_up(&moment);
        run(self);
        self.recorder = recorder;
        // All this has been said once.
        self.transcript.iter_mut().for_each(|transcript| _ = transcript.take());
    }

    /// Goes back to the end of an earlier frame, and forgets what came after. Returns how many
    /// frames back that is, which is fewer than asked if the history does not reach.
    pub fn rewind(&mut self, frames: u64) -> u64 {
        let now = self.machine().frame();
        let Some(History { moments, .. }) = &self.history else { return 0 };
        // At least one frame is replayed, for its picture.
        let target = now.saturating_sub(frames).max(moments[0].frame() + 1);
        if target >= now {
            return 0;
        }
        self.replay(moments.partition_point(|moment| moment.frame() < target) - 1, |emulator| {
            while emulator.machine().frame() < target {
                emulator.run_frame();
            }
        });
        self.redo = Redo::default();
        now - target
    }

    /// Goes back to just after any commands of that moment. The later ones wait to be given again.
    pub(super) fn go_back_to(&mut self, clock: u64) {
        let now = self.machine().clock();
        let Some(history) = self.history.as_ref().filter(|_| clock < now) else { return };
        let picture_start = clock.saturating_sub(self.machine().model().frame_length().into());
        self.replay(history.place_of(picture_start), |emulator| {
            emulator.run_to(clock);
            emulator.redo_what_is_due();
        });
        self.redo.heard_until = self.redo.heard_until.max(now);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;

    use super::*;
    use crate::emulator::{Command, Options, Source, Stroke, Transport};
    use crate::firmware::rom::AMSTRAD_48;
    use crate::machine::{Key, Model, Switch};
    use crate::testing::{seeded, tetris_tape};

    fn emulator(options: Options) -> Emulator {
        let mut emulator = Emulator::new(Model::SPECTRUM_48K, AMSTRAD_48, options);
        emulator.keep_history();
        emulator
    }

    fn command() -> impl Strategy<Value = Command> {
        let key = || prop::sample::select(Key::all().collect::<Vec<_>>());
        let program =
            crate::basic::listing::read("#autostart 1\n1 PRINT RND;INKEY$;IN 31: RUN").unwrap().0;
        prop_oneof![
            4 => key().prop_map(|key| Command::KeyDown(Source::Script(key), Stroke::keys(key))),
            4 => key().prop_map(|key| Command::KeyUp(Source::Script(key))),
            1 => any::<bool>().prop_map(|is_closed| Command::Joystick(Switch::Fire, is_closed)),
            1 => any::<u8>().prop_map(|byte| Command::Poke { address: 0x5800, bytes: vec![byte] }),
            1 => Just(Command::Reset),
            1 => Just(Command::OpenProgram(Arc::new(program))),
            2 => Just(Command::OpenTape(Arc::new(tetris_tape()))),
            1 => prop::sample::select(vec![Transport::Play, Transport::Stop, Transport::WindTo(1)]).prop_map(Command::Tape),
        ]
    }

    #[test]
    fn it_reaches_back_an_hour_with_a_bounded_number_of_states() {
        let mut emulator = emulator(Options::default());
        // Halted, so that frames cost next to nothing.
        emulator.state.machine = crate::machine::Machine::new(
            Model::SPECTRUM_48K,
            crate::machine::Roms { basic: &[0x76; _], editor: None },
        );
        (0..200_000).for_each(|_| emulator.run_frame());
        assert!(emulator.history.as_ref().unwrap().moments.len() <= 421);
        assert_eq!(emulator.rewind(170_000), 170_000);
        assert!(emulator.rewind(u64::MAX) < 10_000);
        assert_eq!(emulator.rewind(1), 0);
    }

    proptest! {
        #![proptest_config(seeded(24))]

        #[test]
        fn it_returns_to_the_very_same_state_and_picture_again_and_again(
            turns in prop::collection::vec((prop::collection::vec(command(), 0..3), 1u64..120, prop::option::weighted(0.3, 1u64..150)), 4..12),
            traps: bool,
        ) {
            let mut emulator = emulator(Options { traps, ..Options::default() });
            let mut past = Vec::new();
            for (commands, frames, back) in turns {
                commands.into_iter().for_each(|command| emulator.apply(command));
                for _ in 0..frames {
                    emulator.run_frame();
                    past.push((emulator.state.clone(), emulator.picture().clone()));
                }
                let back = back.unwrap_or(0).min(past.len() as u64 - 1);
                prop_assert_eq!(emulator.rewind(back), back);
                past.truncate(past.len() - back as usize);
                let (state, picture) = past.last().unwrap();
                prop_assert!(emulator.state == *state && emulator.picture() == picture);
            }
        }
    }
}
