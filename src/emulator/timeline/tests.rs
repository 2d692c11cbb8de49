use std::sync::Arc;

use proptest::prelude::*;

use crate::emulator::{Command, Emulator, Options, Source, Stroke, Transport};
use crate::firmware::rom::AMSTRAD_48;
use crate::hardware::machine::{Key, Model, Switch};
use crate::testing::{seeded, tetris_tape};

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
    // The ROM is all HALTs, so that frames cost next to nothing.
    let mut emulator = Emulator::new(Model::SPECTRUM_48K, &[0x76; _], Options::default());
    emulator.keep_history();
    (0..200_000).for_each(|_| emulator.run_frame());
    assert!(emulator.timeline.checkpoint_clocks().count() <= 541);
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
        let mut emulator = Emulator::new(Model::SPECTRUM_48K, AMSTRAD_48, Options { traps, ..Options::default() });
        emulator.keep_history();
        let mut past = Vec::new();
        for (commands, frames, back) in turns {
            commands.into_iter().for_each(|command| emulator.apply(command));
            for _ in 0..frames {
                emulator.run_frame();
                past.push((emulator.timeline.state().clone(), emulator.picture().clone()));
            }
            let back = back.unwrap_or(0).min(past.len() as u64 - 1);
            prop_assert_eq!(emulator.rewind(back), back);
            past.truncate(past.len() - back as usize);
            let (state, picture) = past.last().unwrap();
            prop_assert!(emulator.timeline.state() == state && emulator.picture() == picture);
        }
    }
}
