//! The system variables, in which the ROM keeps its state. They are in RAM just after the screen.
//!
//! Some of them divide up the memory that follows. In order, that holds the BASIC program (from
//! PROG), its variables (VARS), the line being typed (E_LINE), a workspace (WORKSP) and the
//! calculator's stack (STKBOT). The machine's stack grows down towards them from RAMTOP.

use std::ops::Range;

use crate::hardware::machine::{Machine, Memory};

pub const SYSTEM_AREA: Range<u16> = KSTATE..P_RAMT + 2;

/// Makes a constant for each variable, and one table of them all.
macro_rules! system_variables {
    ($($name:ident = $address:literal,)*) => {
        $(pub const $name: u16 = $address;)*
        /// Every variable in order of address, by its name in the Spectrum's manual.
        pub static SYSTEM_VARIABLES: [(&str, u16); 68] = [$((stringify!($name), $name)),*];
    };
}

system_variables! {
    KSTATE = 23552, LAST_K = 23560, REPDEL = 23561, REPPER = 23562,
    DEFADD = 23563, K_DATA = 23565, TVDATA = 23566, STRMS = 23568,
    CHARS = 23606, RASP = 23608, PIP = 23609, ERR_NR = 23610,
    FLAGS = 23611, TV_FLAG = 23612, ERR_SP = 23613, LIST_SP = 23615,
    MODE = 23617, NEWPPC = 23618, NSPPC = 23620, PPC = 23621,
    SUBPPC = 23623, BORDCR = 23624, E_PPC = 23625, VARS = 23627,
    DEST = 23629, CHANS = 23631, CURCHL = 23633, PROG = 23635,
    NXTLIN = 23637, DATADD = 23639, E_LINE = 23641, K_CUR = 23643,
    CH_ADD = 23645, X_PTR = 23647, WORKSP = 23649, STKBOT = 23651,
    STKEND = 23653, BREG = 23655, MEM = 23656, FLAGS2 = 23658,
    DF_SZ = 23659, S_TOP = 23660, OLDPPC = 23662, OSPPC = 23664,
    FLAGX = 23665, STRLEN = 23666, T_ADDR = 23668, SEED = 23670,
    FRAMES = 23672, UDG = 23675, COORDS = 23677, P_POSN = 23679,
    PR_CC = 23680, ECHO_E = 23682, DF_CC = 23684, DF_CCL = 23686,
    S_POSN = 23688, SPOSNL = 23690, SCR_CT = 23692, ATTR_P = 23693,
    MASK_P = 23694, ATTR_T = 23695, MASK_T = 23696, P_FLAG = 23697,
    MEMBOT = 23698, NMIADD = 23728, RAMTOP = 23730, P_RAMT = 23732,
}

/// The further variables and routines that a 128K's ROMs keep in RAM.
pub mod on_128k {
    /// The routines through which the two ROMs call each other.
    pub const ROM_SWAPPING: std::ops::Range<u16> = 0x5B00..0x5B58;
    /// The address of the ROM-paging routine in RAM that 128 BASIC uses as its error handler.
    pub const ERROR_HANDLER: u16 = 0x5B1D;
    pub const PLUS_3_ERROR_HANDLER: u16 = 0x5B3A;
    /// The flags of +3 BASIC.
    pub const FLAGS3: u16 = 0x5B66;
    /// The address of the highlighted menu row's index. This and the 128K editor's other variables
    /// below are in bank 7, which is paged in whenever the editor waits for a key.
    pub const MENU_CHOICE: u16 = 0xEC0C;
    pub const EDITOR_FLAGS: u16 = 0xEC0D;
    pub const EDITOR_MODE: u16 = 0xEC0E;
    pub const MENU_TABLE: u16 = 0xF6EA;
}

/// One bit of a system variable: the variable's address, and the bit's number.
#[derive(Clone, Copy)]
pub struct Flag(u16, u8);

pub const PRINTER_IN_USE: Flag = Flag(FLAGS, 1);
const IN_128_BASIC: Flag = Flag(FLAGS, 4);
pub const KEY_WAITING: Flag = Flag(FLAGS, 5);
/// Set while BASIC is running a line, and clear while it is only checking the syntax.
pub const IS_RUNNING: Flag = Flag(FLAGS, 7);
pub const LOWER_SCREEN_IN_USE: Flag = Flag(TV_FLAG, 0);
pub const REDRAW_DUE: Flag = Flag(TV_FLAG, 3);
pub const CAPS_LOCK: Flag = Flag(FLAGS2, 3);
pub const IN_INPUT: Flag = Flag(FLAGX, 5);
pub const INPUT_IS_NUMBER: Flag = Flag(FLAGX, 6);
pub const INPUT_IS_LINE: Flag = Flag(FLAGX, 7);
pub const HAS_DRIVE_B: Flag = Flag(on_128k::FLAGS3, 5);

impl Flag {
    pub fn is_set(self, memory: &Memory) -> bool {
        memory.byte(self.0) & 1 << self.1 != 0
    }

    pub fn set(self, machine: &mut Machine, on: bool) {
        let others = machine.memory().byte(self.0) & !(1 << self.1);
        machine.poke(self.0, &[others | u8::from(on) << self.1]);
    }
}

/// The value of PPC, the current line number, during and after a command typed at the prompt.
pub const DIRECT_COMMAND: u16 = 0xFFFE;
/// The value of ERR_NR for the report "0 OK". ERR_NR holds one less than a report's number.
const NO_ERROR: u8 = 0xFF;
const STOP_STATEMENT: u8 = 0x08;
const BREAKS: [u8; 2] = [0x0C, 0x14];

/// Whether the last statement to start was typed at the prompt, and not a program's.
pub fn is_direct_command(memory: &Memory) -> bool {
    memory.word(PPC) == DIRECT_COMMAND
}

/// Whether 128 BASIC is the active BASIC. A 128K leaves it for 48 BASIC by the command SPECTRUM,
/// which locks the paging, or by `USR 0`, which does not.
pub fn is_128_basic(memory: &Memory) -> bool {
    !memory.is_in_48k_mode() && IN_128_BASIC.is_set(memory)
}

pub fn report_is_ok(memory: &Memory) -> bool {
    memory.byte(ERR_NR) == NO_ERROR
}

/// Whether the current report is an error, which is any report but "0 OK", "9 STOP statement" and
/// the two for BREAK.
pub fn report_is_error(memory: &Memory) -> bool {
    let code = memory.byte(ERR_NR);
    code != NO_ERROR && code != STOP_STATEMENT && !BREAKS.contains(&code)
}

/// Whether the report is anything but "0 OK" and "9 STOP statement".
pub fn report_is_failure(memory: &Memory) -> bool {
    ![NO_ERROR, STOP_STATEMENT].contains(&memory.byte(ERR_NR))
}

/// The BASIC program's lines, without its variables.
pub fn program(memory: &Memory) -> &[u8] {
    between(memory, memory.word(PROG), memory.word(VARS))
}

pub fn variables(memory: &Memory) -> &[u8] {
    between(memory, memory.word(VARS), memory.word(E_LINE).saturating_sub(1))
}

/// The command that was typed at the prompt.
pub fn edit_line(memory: &Memory) -> &[u8] {
    between(memory, memory.word(E_LINE), memory.word(WORKSP))
}

/// The bytes of memory from `start` up to `end`. The slice is empty if `end` is before `start`, as
/// it may be if a program has overwritten the system variables.
pub fn between(memory: &Memory, start: u16, end: u16) -> &[u8] {
    memory.unpaged(start, end.saturating_sub(start).into())
}
