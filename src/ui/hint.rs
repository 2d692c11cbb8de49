//! Two lines below the Spectrum's screen that say what to do next.

use super::area::Area;
use super::canvas::{Align, Canvas};
use super::colours::{BAR, QUIET_TEXT, STRESSED};
use super::font::Font;
use super::game_keys::GameKeys;
use super::text::Ruler;
use crate::emulator::{Activity, Emulator};
use crate::firmware::sysvars;
use crate::store::files::bundled::{self, Bundled};

const COLUMNS: usize = 40;
const LINE_HEIGHT: usize = 9;
/// The room that a hint needs, in pixels of its font.
pub const WIDTH: usize = 8 * COLUMNS;
pub const HEIGHT: usize = 2 * LINE_HEIGHT + 2;

const PLAIN: u32 = 0xD7D7D7;

pub const MENU_KEY: &str = "*F1* menu";
const HELP: &str = "*F1* menu   *Shift+F1* shows the keyboard";
const LOAD_KEYS: &str = "*J*, *Alt+P*, *Alt+P*, *ENTER*";
const STOPPING: &str = "*Esc* is BREAK   *F1* menu   *F12* rewinds";
const MAPPING: &str = "*Ctrl+F1* controls   *Shift+F1* keyboard";
const CONTROLS_KEY: &str = "*Ctrl+F1* controls";
const CONTROLS_IN_A_PAGE: &str = "*Menu*, *Controls* gives the joystick a game's keys";
const PAUSING: &str = "*ENTER* pauses   *F1* menu   *F12* rewinds";
const CHOOSING: [&str; 2] = ["Press a yellow key   *F1* menu", "*Arrows* and *ENTER* also choose"];

/// The two lines of text. What is between stars is stressed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hint {
    lines: [String; 2],
    /// The name of the machine, for the corner.
    pub machine: &'static str,
}

impl Hint {
    /// `joystick` is a line on what the arrows and Tab do, if they are working a joystick.
    pub fn new(emulator: &Emulator, joystick: Option<String>) -> Self {
        let game = bundled::holding(sysvars::program(emulator.machine().memory()));
        let is_128_basic = sysvars::is_128_basic(emulator.machine().memory());
        let typing = |command: &str| {
            if emulator.spells_keywords() || is_128_basic {
                return format!("Type *{command}* and press *ENTER*");
            }
            // RUN is the R key, and spelling it out would go wrong.
            let keys = command.replace("RUN", "R").replace(' ', "");
            format!(
                "Press {}*ENTER*",
                keys.chars().map(|key| format!("*{key}*, ")).collect::<String>()
            )
        };
        let lines: [String; 2] = match (emulator.activity(), game) {
            (Activity::Loading { percent }, _) => {
                [format!("Loading the tape: *{percent}%*"), STOPPING.into()]
            }
            (Activity::Playing { percent }, _) => [
                format!("Playing a recording: *{percent}%*"),
                "Any key takes over   *F1* menu".into(),
            ],
            (Activity::AwaitingLoad, _) if emulator.is_at_128_menu() => {
                let has_disk_rom = emulator.machine().model().hardware.has_gate_array();
                [
                    format!(
                        "Choose *{}Loader* with *ENTER*",
                        if has_disk_rom { "" } else { "Tape " }
                    ),
                    HELP.into(),
                ]
            }
            (Activity::AtPrompt, None) if emulator.is_at_128_menu() => {
                ["Choose with the *arrows* and *ENTER*".into(), HELP.into()]
            }
            (Activity::AtPrompt, None) if is_128_basic => {
                ["Spell keywords out".into(), HELP.into()]
            }
            (Activity::AwaitingLoad, _) if is_128_basic => [typing("LOAD \"\""), HELP.into()],
            (Activity::AwaitingLoad, _) if emulator.spells_keywords() => {
                [typing("LOAD \"\""), format!("or {LOAD_KEYS}")]
            }
            (Activity::AwaitingLoad, _) => ["To load the tape, press".into(), LOAD_KEYS.into()],
            (Activity::Running, Some(Bundled { command: None, controls, key_table, .. })) => {
                let memory = emulator.machine().memory();
                match key_table.and_then(|address| GameKeys::read(memory, address, COLUMNS)) {
                    Some(GameKeys::InMenu) => {
                        [CHOOSING[0].into(), joystick.unwrap_or(CHOOSING[1].into())]
                    }
                    Some(GameKeys::OnePerson(keys)) => [PAUSING.into(), joystick.unwrap_or(keys)],
                    Some(GameKeys::TwoPeople(lines)) => lines,
                    None => [PAUSING.into(), joystick.unwrap_or((*controls).into())],
                }
            }
            (Activity::Running, Some(game)) => {
                [STOPPING.into(), joystick.unwrap_or(game.controls.into())]
            }
            (_, Some(game)) => {
                [typing(game.command.unwrap_or("RUN")) + "   *F1* menu", game.controls.into()]
            }
            (Activity::AwaitingRun, None) => [typing("RUN") + " to start", HELP.into()],
            (Activity::AtPrompt, None) if emulator.spells_keywords() => {
                ["Spell keywords out, or use their keys".into(), HELP.into()]
            }
            (Activity::AtPrompt, None) => ["Each keyword has its key".into(), HELP.into()],
            (Activity::Running, None) => [STOPPING.into(), joystick.unwrap_or(MAPPING.into())],
        };
        Self { lines, machine: emulator.machine().model().hardware.short_name() }
    }

    /// The parts of the hint that can each be given a line of their own.
    pub(super) fn phrases(&self) -> impl Iterator<Item = &str> {
        self.lines
            .iter()
            .flat_map(|line| line.split("  "))
            .map(str::trim)
            .filter(|it| !it.is_empty())
    }

    /// The same for a browser, which keeps the function keys and Tab for itself. A touch screen has
    /// none of a PC's keys.
    pub fn phrases_for_browser(&self, is_touch: bool) -> impl Iterator<Item = String> {
        let missing: &[&str] = match is_touch {
            true => &["F1*", "F12*", "*Esc*", "*Alt+", "*Tab*", "*Arrows*"],
            false => &["F1*", "F12*"],
        };
        let phrases = self.phrases().map(|it| it.replace(CONTROLS_KEY, CONTROLS_IN_A_PAGE));
        let phrases = phrases.filter(move |phrase| !missing.iter().any(|key| phrase.contains(key)));
        phrases.map(|phrase| phrase.replace("*Tab*", "*`* or *right Ctrl*"))
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, area: Area) {
        canvas.fill(area, BAR);
        let scale = area.height / HEIGHT;
        let (font, mut rows) = (Font::bold(3 + 5 * scale), area.inset(0, scale));
        let lengths =
            self.lines.each_ref().map(|line| line.chars().filter(|&it| it != '*').count());
        for (number, line) in self.lines.iter().enumerate() {
            let (mut row, width) = (rows.cut_top(LINE_HEIGHT * scale), 8 * scale * lengths[number]);
            let mut cells = row.centred(width, 8 * scale);
            // The machine's name goes beside the shorter line, and moves that over if it must.
            let name_width = font.width(self.machine) + 3 * scale;
            let is_shorter = number == usize::from(lengths[1] <= lengths[0]);
            if is_shorter && scale > 0 && width + name_width <= row.width {
                let corner = row.cut_right(name_width);
                canvas.write(self.machine, corner, Align::Left, font, QUIET_TEXT);
                cells.left = cells.left.min(corner.left.saturating_sub(width + 2 * scale));
            }
            for (part, colour) in line.split('*').zip([PLAIN, STRESSED].into_iter().cycle()) {
                for character in part.chars() {
                    canvas.rom_character(character, cells.cut_left(8 * scale), colour);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::emulator::Options;
    use crate::testing::{Spectrum, program_tape, tetris_tape};

    fn hint(spectrum: &Spectrum) -> String {
        let lines = Hint::new(spectrum.emulator(), None).lines.map(|line| line.replace('*', ""));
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
    fn a_save_of_the_modern_one_from_before_it_had_a_table_gets_the_usual_keys() {
        let mut spectrum = at_modern_title();
        spectrum.run("poke 0x8003 0");
        assert_eq!(hint(&spectrum), SOLO_HINT);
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
