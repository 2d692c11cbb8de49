//! The steps that find a game's keys, its delay and its lives. They run copies of the machine, and change nothing.

use crate::emulator::{Emulator, Input, names};
use crate::trials::delay;
use crate::trials::keys::{self, ActiveKeys, Control, Findings, Guess};
use crate::trials::lives::{self, HeldCounter, Sought};
use crate::trials::task::Task;

/// The line that `find-keys` prints.
pub fn keys(emulator: &Emulator) -> String {
    match search(emulator).active {
        ActiveKeys::None => "none\n".to_owned(),
        ActiveKeys::Any | ActiveKeys::Text => "any\n".to_owned(),
        ActiveKeys::These(inputs) => Vec::from_iter(inputs.into_iter().map(name)).join(" ") + "\n",
    }
}

/// The lines that `find-controls` prints.
pub fn controls(emulator: &Emulator) -> String {
    let controls = search(emulator).controls.unwrap_or_default();
    let line =
        |control| Some(format!("{} {}\n", control_name(control), name(controls.get(control)?)));
    Control::ALL.into_iter().filter_map(line).collect()
}

/// The line that `find-delay` prints.
pub fn delay(emulator: &Emulator) -> String {
    let delay = Task::new(delay::measure(emulator.fork())).finish();
    delay.map_or("none\n".to_owned(), |frames| format!("{frames}\n"))
}

/// The lines that `find-lives` prints.
pub fn lives(emulator: &Emulator) -> String {
    let line = |held: HeldCounter| {
        let pokes =
            held.pokes.iter().map(|it| format!(" {},{}", it.address, it.value.unwrap_or(0)));
        format!("{}{}\n", held.address, String::from_iter(pokes))
    };
    let search = |past| Task::new(lives::search(past, Sought::Lives)).finish();
    emulator.past().into_iter().flat_map(search).map(line).collect()
}

/// The lines that `find-controls why` prints: each guess, with its chance and its clues.
pub fn guesses(emulator: &Emulator) -> String {
    let line = |guess: &Guess| {
        let keys = guess
            .assignments
            .iter()
            .map(|it| format!("{}={}", control_name(it.control), name(Input::Key(it.key))));
        let clues = guess.clues.iter().map(|(clue, strength)| format!("{clue:?}={strength:.2}"));
        let [keys, clues] = [Vec::from_iter(keys), Vec::from_iter(clues)].map(|it| it.join(" "));
        format!("{:?}: {:.2}: {keys}: {clues}\n", guess.question, guess.chance)
    };
    search(emulator).guesses.iter().map(line).collect()
}

fn search(emulator: &Emulator) -> Findings {
    Task::new(keys::search(emulator.fork())).finish()
}

fn name(input: Input) -> String {
    names::input_name(input).to_ascii_lowercase()
}

fn control_name(control: Control) -> String {
    name(Input::Joystick(control.switch()))
}
