//! Two lines below the Spectrum's screen that say what to do next.

use std::borrow::Cow;

use super::area::Area;
use super::canvas::{Align, Canvas};
use super::colours::{BAR, QUIET_TEXT, STRESSED};
use super::font::Font;
use super::game_keys::GameKeys;
use super::phrase::{HintKeys, HintLine, Phrase};
use super::text::{self, Monospace, Ruler};
use crate::emulator::{Activity, Emulator};
use crate::firmware::sysvars;
use crate::hardware::machine::Memory;
use crate::store::files::bundled::{self, Bundled};

const COLUMNS: usize = 40;
const LINE_HEIGHT: usize = 9;
/// The width of the hint before scaling, in pixels of the ROM's 8x8 font. `HEIGHT` is its height.
pub const WIDTH: usize = 8 * COLUMNS;
pub const HEIGHT: usize = 2 * LINE_HEIGHT + 2;

/// The most characters of the last game's title, which must leave room for the machine's name.
const LONGEST_TITLE: usize = 18;

const PLAIN: u32 = 0xD7D7D7;

const LOAD_KEYS: &str = "*J*, *Alt+P*, *Alt+P*, *ENTER*";

/// The two lines of advice, and the machine that they are for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hint {
    lines: [HintLine; 2],
    /// The short name of the Spectrum model, which is shown at the right of the hint.
    pub machine: &'static str,
}

impl Hint {
    /// The hint while trials are running, and the emulator stands still.
    pub fn during_trials(progress: &str) -> Self {
        Self { lines: [words(progress.to_owned()), Phrase::OpenMenu.into()], machine: "" }
    }

    /// The first hint, which stays until the user types. `last_game` is the title of the game that was
    /// played last.
    pub fn of_welcome(emulator: &Emulator, last_game: Option<&str>) -> Self {
        let second = match last_game {
            Some(title) => {
                let title = text::tidied(&title.replace('*', ""));
                Phrase::ResumeLastGame(text::truncated(&title, Monospace, LONGEST_TITLE)).into()
            }
            None => words(prompt_advice(emulator)),
        };
        Self::of(
            emulator,
            [HintLine::fixed(&[Phrase::OpenLibrary, Phrase::PlayTetris, Phrase::OpenMenu]), second],
        )
    }

    pub fn of_music(emulator: &Emulator) -> Self {
        let tracks = Phrase::host_keys("*Left* and *Right* change the track");
        Self::of(
            emulator,
            [tracks.into(), HintLine::fixed(&[Phrase::OpenLibrary, Phrase::OpenMenu])],
        )
    }

    fn of(emulator: &Emulator, lines: [HintLine; 2]) -> Self {
        Self { lines, machine: emulator.machine().model().hardware.short_name() }
    }

    /// The hint for the emulator's current state. `joystick` says what the arrows and the fire key
    /// do, if they are controlling a joystick.
    pub fn new(emulator: &Emulator, joystick: Option<HintLine>) -> Self {
        let machine = emulator.machine();
        let game = bundled::holding(sysvars::program(machine.memory()));
        let lines = match emulator.activity() {
            Activity::Loading { percent } => {
                [words(format!("Loading the tape: *{percent}%*")), ways_to_stop()]
            }
            Activity::Playing { percent } => [
                words(format!("Playing a recording: *{percent}%*")),
                HintLine::new([Phrase::words("Any key takes over"), Phrase::OpenMenu]),
            ],
            Activity::AwaitingLoad => how_to_load(emulator),
            Activity::Running => while_running(machine.memory(), game, joystick),
            activity => match game.and_then(|game| Some((game, game.command?))) {
                Some((game, command)) => {
                    let start = Phrase::words(how_to_type(command, emulator));
                    [HintLine::new([start, Phrase::OpenMenu]), controls_of(game)]
                }
                None if matches!(activity, Activity::AwaitingRun) => {
                    [words(how_to_type("RUN", emulator) + " to start"), help()]
                }
                None if can_edit_line(emulator) => [how_to_edit(emulator), help()],
                None => [words(prompt_advice(emulator)), help()],
            },
        };
        Self::of(emulator, lines)
    }

    /// The text of each phrase of the hint that applies to a host with these keys. Each phrase can
    /// be shown on a line of its own.
    pub fn phrases(&self, keys: HintKeys) -> impl Iterator<Item = String> {
        let phrases = self.lines.iter().flat_map(|line| line.phrases.iter());
        phrases.filter_map(move |phrase| phrase.text(keys))
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, area: Area) {
        canvas.fill(area, BAR);
        let scale = area.height / HEIGHT;
        let font = Font::bold(3 + 5 * scale);
        let mut rows = area.inset(0, scale);
        let lengths = self.lines.each_ref().map(HintLine::columns);
        for (number, line) in self.lines.iter().enumerate() {
            let mut row = rows.cut_top(LINE_HEIGHT * scale);
            let width = 8 * scale * lengths[number];
            let mut cells = row.centred(width, 8 * scale);
            // Draw the machine's name at the right of the shorter line, and shift that line left if
            // they would overlap.
            let name_width = font.width(self.machine) + 3 * scale;
            let is_shorter = number == usize::from(lengths[1] <= lengths[0]);
            if is_shorter && scale > 0 && width + name_width <= row.width {
                let corner = row.cut_right(name_width);
                canvas.write(self.machine, corner, Align::Left, font, QUIET_TEXT);
                cells.left = cells.left.min(corner.left.saturating_sub(width + 2 * scale));
            }
            for (part, colour) in line.text().split('*').zip([PLAIN, STRESSED].into_iter().cycle())
            {
                for character in part.chars() {
                    canvas.rom_character(character, cells.cut_left(8 * scale), colour);
                }
            }
        }
    }
}

fn words(text: impl Into<Cow<'static, str>>) -> HintLine {
    Phrase::words(text).into()
}

fn help() -> HintLine {
    HintLine::fixed(&[
        Phrase::OpenMenu,
        Phrase::ShowKeyboard("shows the keyboard"),
        Phrase::ExtendedMode,
    ])
}

fn ways_to_stop() -> HintLine {
    HintLine::fixed(&[Phrase::Break, Phrase::OpenMenu, Phrase::Rewind])
}

fn controls_of(game: &Bundled) -> HintLine {
    HintLine::new(game.controls.iter().copied().map(Phrase::words))
}

fn is_128_basic(emulator: &Emulator) -> bool {
    sysvars::is_128_basic(emulator.machine().memory())
}

fn how_to_type(command: &str, emulator: &Emulator) -> String {
    if emulator.spells_keywords() || is_128_basic(emulator) {
        return format!("Type *{command}* and press *ENTER*");
    }
    // With keyword entry, the R key types RUN, and typing R, U and N would go wrong. So list the
    // keys to press.
    let keys = command.replace("RUN", "R").replace(' ', "");
    let keys: String = keys.chars().map(|key| format!("*{key}*, ")).collect();
    format!("Press {keys}*ENTER*")
}

fn how_to_load(emulator: &Emulator) -> [HintLine; 2] {
    let typing = words(how_to_type("LOAD \"\"", emulator));
    if emulator.is_at_128_menu() {
        let has_disk_rom = emulator.machine().model().hardware.has_gate_array();
        let row = if has_disk_rom { "Loader" } else { "Tape Loader" };
        [words(format!("Choose *{row}* with *ENTER*")), help()]
    } else if is_128_basic(emulator) {
        [typing, help()]
    } else if emulator.spells_keywords() {
        [typing, Phrase::host_keys(format!("or {LOAD_KEYS}")).into()]
    } else {
        [words("To load the tape, press"), Phrase::host_keys(LOAD_KEYS).into()]
    }
}

fn can_edit_line(emulator: &Emulator) -> bool {
    !sysvars::program(emulator.machine().memory()).is_empty() && !emulator.is_at_128_menu()
}

fn how_to_edit(emulator: &Emulator) -> HintLine {
    if is_128_basic(emulator) {
        return words("Move to a line, change it, press *ENTER*");
    }
    Phrase::EditLine.into()
}

fn prompt_advice(emulator: &Emulator) -> &'static str {
    if emulator.is_at_128_menu() {
        "Choose with the *arrows* and *ENTER*"
    } else if is_128_basic(emulator) {
        "Spell keywords out"
    } else if emulator.spells_keywords() {
        "Spell keywords out, or use their keys"
    } else {
        "Each keyword has its key"
    }
}

fn while_running(
    memory: &Memory,
    game: Option<&Bundled>,
    joystick: Option<HintLine>,
) -> [HintLine; 2] {
    let table = game.and_then(|game| GameKeys::read(memory, game.key_table?, COLUMNS));
    let (first, second) = match (table, game) {
        (Some(GameKeys::TwoPeople(lines)), _) => return lines,
        (Some(GameKeys::InMenu), _) => (
            HintLine::new([Phrase::words("Press a yellow key"), Phrase::OpenMenu]),
            Phrase::host_keys("*Arrows* and *ENTER* also choose").into(),
        ),
        (Some(GameKeys::OnePerson(keys)), _) => {
            let pause = Phrase::words("*ENTER* pauses");
            (HintLine::new([pause, Phrase::OpenMenu, Phrase::Rewind]), keys)
        }
        (None, Some(game)) if !game.controls.is_empty() => (ways_to_stop(), controls_of(game)),
        (None, _) => (
            ways_to_stop(),
            HintLine::fixed(&[Phrase::OpenControls, Phrase::ShowKeyboard("keyboard")]),
        ),
    };
    [first, joystick.unwrap_or(second)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::emulator::Options;
    use crate::testing::{Spectrum, program_tape, tetris_tape};

    fn hint(spectrum: &Spectrum) -> String {
        let lines =
            Hint::new(spectrum.emulator(), None).lines.map(|line| line.text().replace('*', ""));
        assert!(lines.concat().matches("F1 menu").count() <= 1, "{lines:?}");
        assert!(lines.iter().all(|line| line.len() <= COLUMNS), "{lines:?}");
        lines.join("\n")
    }

    #[test]
    fn tetris_has_its_command_and_keeps_its_controls_in_view() {
        let mut spectrum = Spectrum::with_tetris();
        let controls = "O, P move   Q, S rotate   SPACE drops";
        assert_eq!(hint(&spectrum), format!("Type RUN 30 and press ENTER   F1 menu\n{controls}"));
        spectrum.run("type RUN 30");
        assert!(hint(&spectrum).ends_with(controls) && !hint(&spectrum).contains("RUN"));
        spectrum.run("press caps+space; wait-for BREAK; wait 5");
        assert!(hint(&spectrum).contains("RUN 30"));
        spectrum.run("type NEW; wait-for 1982; wait 5");
        assert!(!hint(&spectrum).contains("RUN"));
    }

    fn at_modern_title() -> Spectrum {
        let tape =
            crate::formats::tap::read(bundled::named("tetris-modern.tap".as_ref()).unwrap().bytes);
        let mut spectrum = Spectrum::loading(tape.unwrap().value, Options::default());
        spectrum.run("wait-for ONE PLAYER; wait 10");
        spectrum
    }

    const SOLO_HINT: &str =
        "ENTER pauses   F1 menu   F12 rewinds\nO P move  Q S turn  L SPACE drop  X hold";

    #[test]
    fn the_modern_one_has_the_keys_of_whoever_is_playing() {
        let title = at_modern_title();
        assert!(hint(&title).starts_with("Press a yellow key"));
        let duel = "Left: Q E move  C F turn  W 2 drop\nRight: Y I move  M K turn  U 7 drop";
        for (key, expected) in [(1, SOLO_HINT), (2, duel), (3, SOLO_HINT), (4, SOLO_HINT)] {
            let mut spectrum = title.fork();
            spectrum.run(&format!("press {key}"));
            assert_eq!(hint(&spectrum), expected);
        }
    }

    #[test]
    fn keys_that_are_defined_in_the_modern_one_reach_the_hint_and_fit_it() {
        let mut spectrum = at_modern_title();
        let keys = "k 1 a d caps sym z space 5 0 1".split(' ');
        keys.for_each(|key| drop(spectrum.run(&format!("press {key}; wait 10"))));
        assert!(hint(&spectrum).ends_with("\nA D move  CA SY turn  Z SP drop  5 hold"));
    }

    #[test]
    fn each_host_is_told_only_of_the_keys_that_it_has() {
        let mut spectrum = Spectrum::new();
        spectrum.run("type PAUSE 0");
        let phrases = |keys| Vec::from_iter(Hint::new(spectrum.emulator(), None).phrases(keys));
        let controls = "*Menu*, *Controls* gives the joystick a game's keys";
        assert_eq!(phrases(HintKeys::Touch), ["*BREAK* is on the picture", controls]);
        assert_eq!(phrases(HintKeys::Browser), ["*Esc* is BREAK", controls]);
        assert_eq!(phrases(HintKeys::Terminal)[..2], ["*Esc* is BREAK", "*F12* rewinds"]);
        assert_eq!(phrases(HintKeys::Window)[..2], ["*Esc* is BREAK", "*F1* menu"]);
    }

    #[test]
    fn a_listing_says_run() {
        let mut spectrum = Spectrum::new();
        let program = crate::basic::listing::read("10 PRINT 1").unwrap().0;
        spectrum.emulator_mut().apply(crate::emulator::Command::OpenProgram(program.into()));
        spectrum.run("wait 9");
        assert!(hint(&spectrum).starts_with("Type RUN and press ENTER"));
    }

    #[test]
    fn without_key_assist_it_gives_the_1982_keys() {
        let options = Options { key_assist: false, ..Options::default() };
        assert!(
            hint(&Spectrum::loading(tetris_tape(), options)).starts_with("Press R, 3, 0, ENTER ")
        );
    }

    #[test]
    fn another_tape_says_run_only_until_it_has_started() {
        let mut spectrum = Spectrum::loading(program_tape(None), Options::default());
        spectrum.run("wait-for 0 OK; type LIST");
        assert!(hint(&spectrum).starts_with("Type RUN and press ENTER"));
        spectrum.run("type RUN; wait-for hello");
        assert!(!hint(&spectrum).contains("RUN"));

        let mut spectrum = Spectrum::loading(program_tape(Some(10)), Options::default());
        spectrum.run("wait-for hello; wait 10");
        assert!(!hint(&spectrum).contains("RUN"));
    }

    #[test]
    fn a_tape_left_to_the_user_says_how_to_load_and_then_how_far_it_is() {
        let options = Options { auto_load: false, traps: false, ..Options::default() };
        let mut spectrum = Spectrum::loading(tetris_tape(), options);
        assert!(hint(&spectrum).starts_with("Type LOAD \"\""));
        // tzxlist gives 18.11 s for this tape.
        spectrum.run("type LOAD \"\"; wait 12.5s");
        let percent: u32 = hint(&spectrum)["Loading the tape: ".len()..][..2].parse().unwrap();
        assert!((67..71).contains(&percent), "{percent}");
    }
}
