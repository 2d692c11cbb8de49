//! Opening a game again, from what its first opening found.

use std::fs;

use super::machines::tape_of;
use super::*;
use crate::emulator::LoadedMachine;
use crate::hardware::tape::saved_block;

/// Loads one block after a long wait, plays the AY, and loads another when a key is pressed.
const GAME: &str = "#autostart 10
10 CLEAR 39999: OUT 65533,8: OUT 49149,15: PAUSE 550: LOAD \"\" CODE
20 OUT 65533,7: PAUSE 2: OUT 49149,62: PRINT \"menu\": PAUSE 0: LOAD \"\" CODE: PRINT PEEK 40000: PAUSE 0";

fn code_file(byte: u8) -> Vec<u8> {
    let header = [&b"\x03code      "[..], &[1, 0, 0x40, 0x9C, 0, 0]].concat();
    let blocks = [saved_block(0x00, &header), saved_block(0xFF, &[byte])];
    blocks.iter().flat_map(|block| [&[block.len() as u8, 0], &block[..]].concat()).collect()
}

impl User {
    fn with_slow_game() -> Self {
        let user = Self::new();
        user.put("game.tap", [tape_of(GAME), code_file(11), code_file(22)].concat());
        user
    }

    /// Opens the game, and returns the turns that pass before it runs at the true speed.
    fn turns_to_load(&mut self) -> usize {
        self.perform(Action::Open(self.path("game.tap")));
        let mut turns = 0;
        while self.app.actions.pacer.is_hurrying(&self.session) {
            self.app.tick(self.now, &[], &mut self.session);
            turns += 1;
        }
        turns
    }

    fn loaded_machine(&self) -> (LoadedMachine, Model) {
        let machine = self.session.emulator().machine();
        (LoadedMachine::of(machine), *machine.model())
    }

    fn cached_loads(&self) -> Vec<PathBuf> {
        fs::read_dir(self.path(".cache/loads")).unwrap().map(|it| it.unwrap().path()).collect()
    }
}

#[test]
fn a_second_opening_gives_the_loaded_machine_at_once_and_the_rest_of_the_tape_still_loads() {
    let mut user = User::with_slow_game();
    assert!(user.turns_to_load() > 1000);
    let loaded = user.loaded_machine();
    assert!(loaded.1.usr_0);
    assert_eq!(user.peek(40000), 11);

    let mut user = user.killed();
    assert_eq!(user.turns_to_load(), 0);
    assert!(user.loaded_machine() == loaded);
    assert_eq!(user.notice(), "Chose a 128K in USR 0 mode, for its sound; F9 changes it");
    user.run("wait-for menu; wait 5; press m 5; wait-for 22");
}

#[test]
fn a_damaged_or_deleted_cache_only_costs_the_time() {
    let mut user = User::with_slow_game();
    let turns = user.turns_to_load();
    let loaded = user.loaded_machine();
    let [file] = &user.cached_loads()[..] else { panic!("one game has one file") };
    let mut bytes = fs::read(file).unwrap();
    bytes[300] ^= 1;
    for contents in [Some(bytes), Some(Vec::new()), None] {
        contents.map_or_else(|| fs::remove_file(file), |it| fs::write(file, it)).unwrap();
        user = user.killed();
        assert_eq!(user.turns_to_load(), turns);
        assert!(user.loaded_machine() == loaded);
    }
}

#[test]
fn a_load_that_was_interfered_with_is_not_remembered_but_its_machine_is() {
    let mut user = User::with_slow_game();
    user.perform(Action::Open(user.path("game.tap")));
    while user.session.is_running_trials() || user.session.emulator().is_starting() {
        user.app.tick(user.now, &[], &mut user.session);
    }
    user.session.apply(Command::Poke { address: 50000, bytes: vec![7] });
    user.frames_in(&[], TURN);

    let mut user = user.killed();
    user.perform(Action::Open(user.path("game.tap")));
    assert!(!user.session.is_running_trials() && user.session.emulator().is_booting());
    user.frames_in(&[], TURN);
    assert_eq!([user.peek(40000), user.peek(50000)], [11, 0]);
}

#[test]
fn another_machine_another_way_of_loading_and_a_changed_file_load_for_themselves() {
    let mut user = User::with_slow_game();
    user.turns_to_load();
    for setting in ["machine = 48", "loading = 'screen'"] {
        user.put(".config/settings.toml", setting);
        user = user.killed();
        assert!(user.turns_to_load() > 500, "{setting}");
    }
    user.put(".config/settings.toml", "");
    user.put("game.tap", [tape_of(GAME), code_file(33)].concat());
    let mut user = user.killed();
    user.turns_to_load();
    assert_eq!(user.peek(40000), 33);
}

#[test]
fn a_load_from_pulses_is_played_only_by_the_trial_and_gives_what_plain_loading_does() {
    // A copy of the ROM's loader at 0x9556, which no trap serves. Its calls go on to the ROM's own edges.
    const LOADER: &str = "#autostart 10
10 CLEAR 32767: FOR n=0 TO 140: POKE 38230+n,PEEK (1366+n): NEXT n
20 FOR n=0 TO 9: READ b: POKE 38220+n,b: NEXT n: DATA 221,33,64,156,17,200,0,62,255,55
30 RANDOMIZE USR 38220: PRINT PEEK 40199: PAUSE 0";
    let tape = [tape_of(LOADER), vec![202, 0], saved_block(0xFF, &[77; 200]).to_vec()].concat();
    let mut plain = User::set_up(TempDir::new().unwrap(), |setup| setup.load_cache = None);
    let mut user = User::new();
    let [plain_turns, turns] = [&mut plain, &mut user].map(|user| {
        user.put("game.tap", &tape);
        // A machine that has only just been switched on starts each frame just as a trial's does.
        user.session = Session::new(Config { has_player: true, ..Config::default() });
        user.turns_to_load()
    });
    assert!(turns + 300 < plain_turns, "{turns} {plain_turns}");
    assert_eq!(user.peek(40199), 77);
    assert!(user.loaded_machine() == plain.loaded_machine());
    let mut user = user.killed();
    assert_eq!(user.turns_to_load(), 0);
    assert!(user.loaded_machine() == plain.loaded_machine());
}
