//! The tapes that are built into the program.

use std::path::Path;
use std::sync::LazyLock;

use crate::formats::tap;

pub struct Bundled {
    pub name: &'static str,
    pub title: &'static str,
    pub bytes: &'static [u8],
    /// The command that starts the game, or `None` if it starts itself.
    pub command: Option<&'static str>,
    /// The phrases that describe the game's keys in the hint below the picture, if its keys are
    /// fixed. Each key's name is between asterisks.
    pub controls: &'static [&'static str],
    /// The address at which the running game keeps a table of the keys in use, for the hint.
    pub key_table: Option<u16>,
    /// The keys that a joystick presses for up, down, left, right and two buttons, or `None` if the
    /// game reads a joystick itself.
    pub joystick: Option<[u8; 6]>,
    /// The extra keys that a touch screen shows beside its joystick, for actions that a joystick
    /// cannot do.
    #[cfg_attr(not(feature = "web"), allow(dead_code))]
    pub touch_keys: Option<&'static [&'static str]>,
}

static TAPES: [Bundled; 2] = [
    Bundled {
        name: "tetris.tap",
        title: "Tetris",
        bytes: include_bytes!("../../../tapes/tetris.tap"),
        command: Some("RUN 30"),
        controls: &["*O*, *P* move", "*Q*, *S* rotate", "*SPACE* drops"],
        key_table: None,
        joystick: Some(*b"qsop s"),
        touch_keys: None,
    },
    Bundled {
        name: "tetris-modern.tap",
        title: "Modern Tetris",
        bytes: include_bytes!("../../../tapes/tetris-modern.tap"),
        command: None,
        controls: &[],
        key_table: Some(0x8003),
        joystick: None,
        touch_keys: Some(&["Q", "X", "ENTER"]),
    },
];

pub fn all() -> impl Iterator<Item = &'static Bundled> {
    TAPES.iter()
}

pub fn named(path: &Path) -> Option<&'static Bundled> {
    TAPES.iter().find(|tape| path.as_os_str().eq_ignore_ascii_case(tape.name))
}

/// The bundled tape whose BASIC program is exactly `program`, if any. This recognises a bundled
/// game whichever file it was loaded from.
pub fn holding(program: &[u8]) -> Option<&'static Bundled> {
    static PROGRAMS: LazyLock<Vec<(Vec<u8>, &Bundled)>> = LazyLock::new(|| {
        let program_of = |tape: &'static Bundled| {
            let parsed = tap::read(tape.bytes).ok()?.value;
            let [_flag, program @ .., _parity] = &parsed.blocks().get(1)?.data()?.bytes[..] else {
                return None;
            };
            Some((program.to_vec(), tape))
        };
        TAPES.iter().filter_map(program_of).collect()
    });
    PROGRAMS.iter().find(|(bytes, _)| bytes == program).map(|&(_, tape)| tape)
}
