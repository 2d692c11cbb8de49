//! Small games of our own, one for each kind whose keys are hard to find. Each is a listing.

use crate::hardware::machine::Key;

const CODE: u16 = 32768;
/// The player's cell in the middle third of the screen, as 32 times the row plus the column.
pub const PLACE: u16 = 40000;
const START: u8 = 4 * 32 + 16;
/// The byte that each line of the player is drawn with. It shows which way the player faces.
const FACE: u16 = 40001;
const FACING_LEFT: u8 = 0xF8;
const FACING_RIGHT: u8 = 0x1F;
const IS_FIRING: u16 = 40002;
/// Memory that is empty, and a stretch of the ROM that serves as scenery.
const BLANK: u16 = 0xA000;
const SCENERY: u16 = 0x1000;

/// A BASIC game that takes over half a second to come round its loop. Z and X move, and M fires.
pub const SLOW_BASIC: &str = "#autostart 10
10 LET x=16
20 PRINT AT 15,x;\"A\"
30 FOR n=1 TO 70: NEXT n
40 LET k$=INKEY$: LET o=x
50 LET x=x+(k$=\"x\" AND x<31)-(k$=\"z\" AND x>0)
60 IF k$=\"m\" THEN FOR y=14 TO 6 STEP -1: PRINT AT y,x;\"|\": NEXT y
70 IF o<>x THEN PRINT AT 15,o;\" \"
80 GO TO 20";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A sprite on an empty screen.
    Plain,
    /// The sprite stays where it is, and the scenery scrolls the other way.
    Scrolling,
    /// The sprite turns round before it takes a step.
    Turning,
    /// The sprite is a hole in the scenery.
    Masked,
    /// There is no sprite, only a gauge that changes in one place, as a cockpit's compass does.
    Cockpit,
    /// The game is over when the sprite has gone three steps down.
    Cliff,
    /// A corner of the screen shows a number that depends on the game's timing, and so on any key.
    Noisy,
}

#[derive(Clone, Copy)]
pub enum Act {
    Left,
    Right,
    Up,
    Down,
    Fire,
    /// Stops the game until ENTER is pressed.
    Pause,
    /// Puts the player back where the game began.
    Restart,
}

/// The listing of a game in machine code. Each act has its keys' legends, or `None` for the Kempston.
pub fn game(kind: Kind, acts: &[(Act, Option<&str>)]) -> String {
    format!("#autostart 1\n{}\n30 RANDOMIZE USR 32768", loader(kind, acts))
}

/// The lines 1 to 20 of a program, which put the game at 32768.
pub fn loader(kind: Kind, acts: &[(Act, Option<&str>)]) -> String {
    let code = machine_code(kind, acts);
    let data = Vec::from_iter(code.iter().map(u8::to_string)).join(",");
    format!(
        "1 CLEAR 32767: POKE {PLACE},{}: POKE {FACE},{FACING_RIGHT}\n\
         10 FOR a={CODE} TO {}: READ b: POKE a,b: NEXT a\n20 DATA {data}",
        START + 1,
        usize::from(CODE) + code.len() - 1
    )
}

fn machine_code(kind: Kind, acts: &[(Act, Option<&str>)]) -> Vec<u8> {
    // HALT six times, and clear the sign of firing: XOR A; LD (IS_FIRING),A
    let mut code = [&[0x76; 6][..], &[0xAF], &with_word(0x32, IS_FIRING)].concat();
    for &(act, legends) in acts {
        let routine = routine(kind, act);
        // JR past the routine
        let mut testing = vec![0x18, routine.len() as u8];
        for test in tests(act, legends).into_iter().rev() {
            // JR NZ, to the routine
            testing = [test, vec![0x20, testing.len() as u8], testing].concat();
        }
        code.extend([testing, routine].concat());
    }
    match kind {
        // LD A,(PLACE); CP the last row; again: JR NC,again
        Kind::Cliff => {
            code.extend([with_word(0x3A, PLACE), vec![0xFE, 7 * 32, 0x30, 0xFE]].concat())
        }
        // LD A,R; LD (0x4000),A
        Kind::Noisy => code.extend([vec![0xED, 0x5F], with_word(0x32, 0x4000)].concat()),
        _ => {}
    }
    code.extend(drawing(kind));
    // JP CODE
    code.extend(with_word(0xC3, CODE));
    code
}

/// For each half-row that has one of the keys, code that sets Z unless one of them is down.
fn tests(act: Act, legends: Option<&str>) -> Vec<Vec<u8>> {
    let Some(legends) = legends else {
        let bit = match act {
            Act::Right => 1,
            Act::Left => 2,
            Act::Down => 4,
            Act::Up => 8,
            _ => 16,
        };
        // IN A,(31); AND bit
        return vec![vec![0xDB, 31, 0xE6, bit]];
    };
    let mut masks = [0; 8];
    for (index, key) in Key::all().enumerate() {
        masks[index / 5] |= u8::from(legends.as_bytes().contains(&key.legend())) << (index % 5);
    }
    let half_rows = masks.into_iter().enumerate().filter(|(_, mask)| *mask != 0);
    // LD A,half-row; IN A,(254); CPL; AND mask
    half_rows.map(|(row, mask)| vec![0x3E, !(1 << row), 0xDB, 254, 0x2F, 0xE6, mask]).collect()
}

fn routine(kind: Kind, act: Act) -> Vec<u8> {
    // LD A,(PLACE); ADD A,cells; LD (PLACE),A
    let step = |cells: i8| {
        [with_word(0x3A, PLACE), vec![0xC6, cells as u8], with_word(0x32, PLACE)].concat()
    };
    // LD HL,FACE; LD A,face; CP (HL); LD (HL),A; JR NZ, past the step
    let turn_or_step = |face, cells| {
        [with_word(0x21, FACE), vec![0x3E, face, 0xBE, 0x77, 0x20, 8], step(cells)].concat()
    };
    // LD A,value; LD (address),A
    let set = |address, value| [vec![0x3E, value], with_word(0x32, address)].concat();
    match act {
        Act::Left if kind == Kind::Turning => turn_or_step(FACING_LEFT, -1),
        Act::Right if kind == Kind::Turning => turn_or_step(FACING_RIGHT, 1),
        Act::Left => step(-1),
        Act::Right => step(1),
        Act::Up => step(-32),
        Act::Down => step(32),
        Act::Fire => set(IS_FIRING, 0x18),
        // again: LD A,0xBF; IN A,(254); RRA; JR C,again
        Act::Pause => vec![0x3E, 0xBF, 0xDB, 254, 0x1F, 0x38, 0xF9],
        Act::Restart => set(PLACE, START),
    }
}

/// Code that draws the background, the player, and a shot in the two cells above the player.
fn drawing(kind: Kind) -> Vec<u8> {
    if kind == Kind::Cockpit {
        // LD A,(PLACE); LD (0x4810),A
        return [with_word(0x3A, PLACE), with_word(0x32, 0x4810)].concat();
    }
    // LD A,(PLACE); LD L,A
    let at_place = [with_word(0x3A, PLACE), vec![0x6F]].concat();
    let background = if matches!(kind, Kind::Scrolling | Kind::Masked) { SCENERY } else { BLANK };
    // LD HL,background
    let mut code = with_word(0x21, background);
    if kind == Kind::Scrolling {
        code.extend(&at_place);
    }
    // LD DE,0x4800; LD BC,2048; LDIR
    code.extend([with_word(0x11, 0x4800), with_word(0x01, 2048), vec![0xED, 0xB0]].concat());
    // LD L,START
    code.extend(if kind == Kind::Scrolling { vec![0x2E, START] } else { at_place });
    // XOR A, or LD A,(FACE)
    code.extend(if kind == Kind::Masked { vec![0xAF] } else { with_word(0x3A, FACE) });
    // LD H,0x48; LD B,8; again: LD (HL),A; INC H; DJNZ again
    code.extend([0x26, 0x48, 0x06, 8, 0x77, 0x24, 0x10, 0xFC]);
    for _ in 0..2 {
        // LD A,L; SUB 32; LD L,A; LD H,0x48; LD B,8
        code.extend([0x7D, 0xD6, 32, 0x6F, 0x26, 0x48, 0x06, 8]);
        // again: LD A,(IS_FIRING); XOR (HL); LD (HL),A; INC H; DJNZ again
        code.extend([with_word(0x3A, IS_FIRING), vec![0xAE, 0x77, 0x24, 0x10, 0xF8]].concat());
    }
    code
}

/// An instruction that takes a 16-bit operand.
fn with_word(opcode: u8, word: u16) -> Vec<u8> {
    let [low, high] = word.to_le_bytes();
    vec![opcode, low, high]
}
