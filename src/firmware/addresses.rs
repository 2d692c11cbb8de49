//! The addresses in Amstrad's ROMs that the emulator relies on. An address is in the BASIC ROM
//! unless its comment says otherwise.

use std::ops::Range;

use super::landmark::Landmark::{self, *};
use crate::hardware::machine::RomId;

/// The addresses in one ROM that matter to the emulator and to the debugger.
pub struct RomMap {
    /// Where the interpreter starts each statement.
    pub statement: Option<u16>,
    /// Where a program or a command ends, and its report is made.
    pub report: Option<u16>,
    /// Where the start-up code for a reset joins the code for NEW.
    pub restart: Option<u16>,
    pub landmarks: &'static [LandmarkGroup],
}

/// A group of landmarks (ROM addresses at which the emulator stops the CPU), after the ranges of
/// ROM code that they rely on. A BASIC ROM that the user supplies gets these landmarks only if its
/// code in those ranges is the same as Amstrad's.
pub type LandmarkGroup = (&'static [Range<u16>], &'static [(u16, Landmark)]);

impl RomMap {
    pub const ALL: [&Self; 5] =
        [&BASIC, &EDITOR_128, &EDITOR_PLUS_2, &PLUS_3_EDITOR, &PLUS_3_SYNTAX];
    const EMPTY: Self = Self { statement: None, report: None, restart: None, landmarks: &[] };

    pub fn of(rom: RomId) -> &'static Self {
        match rom {
            RomId::Basic => &BASIC,
            RomId::Editor128 => &EDITOR_128,
            RomId::EditorPlus2 => &EDITOR_PLUS_2,
            RomId::Plus3Editor => &PLUS_3_EDITOR,
            RomId::Plus3Syntax => &PLUS_3_SYNTAX,
            RomId::Plus3Dos | RomId::TrDos | RomId::Cartridge => &Self::EMPTY,
        }
    }
}

/// Where the CPU starts after a reset, in any ROM.
pub const RESET: u16 = 0x0000;

const KEY_SCAN: Range<u16> = 0x028E..0x02BF;
pub const SA_BYTES: Range<u16> = 0x04C2..0x053F;
pub const LD_BYTES: Range<u16> = 0x0556..0x0605;
const LOAD_HEADER: Range<u16> = 0x0761..0x07B8;
const COPY_LINE: Range<u16> = 0x0EF4..0x0F2C;
const EDITOR: Range<u16> = 0x0F2C..0x1190;
const START_NEW: u16 = 0x11CB;
const MAIN_LOOP: Range<u16> = 0x12A9..0x1304;
pub const MAIN_REPORT: u16 = 0x1303;
const WAIT_KEY: Range<u16> = 0x15D4..0x1601;

const BASIC: RomMap = RomMap {
    statement: Some(0x1B3D),
    report: Some(MAIN_REPORT),
    restart: Some(START_NEW),
    landmarks: &[
        (
            &[KEY_SCAN, EDITOR, MAIN_LOOP, WAIT_KEY],
            &[
                (KEY_SCAN.start, KeyScan),
                (0x0296, KeyScanRead),
                (0x0970, MessageStart), // "Start tape, then press any key."
                (0x0984, MessageEnd),
                (0x09F4, Print),
                (0x0C93, MessageStart), // "scroll?"
                (0x0CC5, MessageEnd),
                (0x0DAF, ClearScreen),
                (0x1026, LineEntered),
                (0x10A8, KeyWanted),
                (0x10B5, KeyTaken),
                (START_NEW, MessageStart), // the copyright
                (0x1300, CommandStart),
                (MAIN_REPORT, Report),
                (0x155D, LineStoreStart),
                (0x15AB, EditEnd),
                (0x1F4F, PauseEnd),
                (0x1F56, BreakSpaceRead),
                (0x1F5C, BreakShiftRead),
                (0x2174, MessageEnd), // after INPUT has shown its answer
                (0x34A8, PortRead),
                (0x34AF, Peek),
            ],
        ),
        (
            &[LD_BYTES, LOAD_HEADER],
            &[
                (0x0562, LoadRequest),
                (0x056B, LoadBytes),
                (LOAD_HEADER.start, LoadCommand),
                (0x07B7, MessageEnd), // after "Program: name"
            ],
        ),
        (
            &[SA_BYTES],
            &[
                (0x04E0, SavePilot),
                (0x04FB, SaveSynced),
                (0x04FE, SaveNext),
                (0x0507, SaveByte),
                (0x053E, SaveEnd),
            ],
        ),
        (&[COPY_LINE], &[(COPY_LINE.start, CopyLine)]),
    ],
};

/// The address at which a reset joins NEW in the editor ROMs of the 128K and the +2. Those ROMs
/// share `EDITOR_REPORT` too.
const EDITOR_RESTART: u16 = 0x019D;
const EDITOR_REPORT: u16 = 0x0321;

const EDITOR_128: RomMap = RomMap {
    statement: Some(0x17D6),
    report: Some(EDITOR_REPORT),
    restart: Some(EDITOR_RESTART),
    landmarks: &[(
        &[],
        &[
            (EDITOR_RESTART, MessageStart),
            (0x031E, CommandStart),
            (EDITOR_REPORT, Report),
            (0x03F7, LineStoreStart),
            (0x046A, EditEnd),
            (0x05D8, BreakSpaceRead),
            (0x05DE, BreakShiftRead),
            (0x07FD, SerialPrint),
            (0x08A3, PrinterByte),
            (0x25E3, ReportKeyWanted),
            (0x2851, RenumberStart),
            (0x2854, EditEnd),
            (0x2CEF, LineRejected),
            (0x3683, ScreenKeyWanted),
        ],
    )],
};

const EDITOR_PLUS_2: RomMap = RomMap {
    statement: Some(0x17F5),
    report: Some(EDITOR_REPORT),
    restart: Some(EDITOR_RESTART),
    landmarks: &[(
        &[],
        &[
            (EDITOR_RESTART, MessageStart),
            (0x031E, CommandStart),
            (EDITOR_REPORT, Report),
            (0x03F7, LineStoreStart),
            (0x046A, EditEnd),
            (0x05F7, BreakSpaceRead),
            (0x05FD, BreakShiftRead),
            (0x081C, SerialPrint),
            (0x08C2, PrinterByte),
            (0x2602, ReportKeyWanted),
            (0x2877, RenumberStart),
            (0x287A, EditEnd),
            (0x2D15, LineRejected),
            (0x36A9, ScreenKeyWanted),
        ],
    )],
};

const PLUS_3_RESTART: u16 = 0x01B0;
const PLUS_3_REPORT: u16 = 0x25CB;

const PLUS_3_EDITOR: RomMap = RomMap {
    restart: Some(PLUS_3_RESTART),
    landmarks: &[(
        &[],
        &[
            (PLUS_3_RESTART, MessageStart),
            (0x0693, ReportKeyWanted),
            (0x0917, RenumberStart),
            (0x091A, EditEnd),
            (0x0DBD, LineRejected),
            (0x1875, ScreenKeyWanted),
        ],
    )],
    ..RomMap::EMPTY
};

const PLUS_3_SYNTAX: RomMap = RomMap {
    statement: Some(0x0FE6),
    report: Some(PLUS_3_REPORT),
    restart: None,
    landmarks: &[(
        &[],
        &[
            (0x0AE7, Plus3LoadCommand),
            (0x0BA6, MessageEnd),   // after "Program: name"
            (0x0E10, MessageStart), // "Press REC & PLAY, then any key."
            (0x0E25, MessageEnd),
            (0x1048, CommandStart),
            (0x12E8, CommandStart), // the Loader, which may run a boot sector
            (0x1524, MessageStart), // "Insert tape and press PLAY"
            (0x1FAB, SerialPrint),
            (0x2051, PrinterByte),
            (0x20AF, PrinterCheck),
            (PLUS_3_REPORT, Report),
            (0x268E, LineStoreStart),
            (0x2703, EditEnd),
            (0x2AFB, BreakSpaceRead),
            (0x2B01, BreakShiftRead),
        ],
    )],
};

/// The address of the table that describes the main menu, in the editor ROMs of the 128K, the +2
/// and the +3, in that order.
pub const MAIN_MENU_TABLES: [u16; 3] = [0x2744, 0x2763, 0x07F2];

/// The address in LD-BYTES just after a byte has been read into L. H then has the parity so far.
pub const BYTE_READ: u16 = 0x05DB;

/// Return addresses. Finding one on the stack tells us who has called the routine that is running.
pub mod returns {
    /// The return addresses from WAIT-KEY to the editor, and to the "scroll?" prompt.
    pub const TO_EDITOR: u16 = 0x0F3B;
    pub const TO_SCROLL: u16 = 0x0CB6;
    /// The return address from the editor to the main loop, which runs or stores the line.
    pub const TO_MAIN_LOOP: u16 = 0x12B4;
    /// The return address from KEY-SCAN to INKEY$, in the BASIC ROMs of a 48K, a 128K and a +3.
    pub const TO_INKEY: [u16; 3] = [0x2649, 0x3B6F, 0x3A5D];
    /// The return addresses on the stack when LOAD, VERIFY or MERGE calls LD-BYTES: for a header,
    /// for the data, and on a +3. The +3 returns in both cases to a routine in RAM, which pages
    /// those commands' ROM back in.
    pub const TO_LOAD_COMMAND: [u16; 3] = [0x0771, 0x0805, 0x5B2A];
    /// The two return addresses that reading a bit from the tape leaves below the stack pointer,
    /// lowest first.
    pub const FROM_READING_BIT: [u16; 2] = [0x05E6, 0x05CD];
}

/// Tables of data, as offsets into the ROM's image.
pub mod tables {
    /// The table of the codes that the letter keys give in extended mode. This table and the next
    /// four are in the order of the alphabet, or of the digits.
    pub const EXTENDED_LETTERS: usize = 0x022C;
    pub const EXTENDED_SHIFTED_LETTERS: usize = 0x0246;
    pub const CAPS_DIGITS: usize = 0x0260;
    pub const SYMBOL_LETTERS: usize = 0x026A;
    pub const EXTENDED_SYMBOL_DIGITS: usize = 0x0284;
    /// The texts of the reports, one after another. The last character of each has its top bit set.
    pub const REPORT_TEXTS: std::ops::Range<usize> = 0x1392..0x1537;
    /// The font, which has eight bytes for each printable character, starting with the space.
    pub const FONT: usize = 0x3D00;
}

/// The name and address of each main routine of the BASIC ROM, sorted by address. The names are
/// those that Ian Logan and Frank O'Hara gave them.
#[rustfmt::skip]
pub static ROUTINES: [(&str, u16); 131] = [
    ("START", 0x0000), ("ERROR-1", 0x0008), ("PRINT-A-1", 0x0010), ("GET-CHAR", 0x0018),
    ("NEXT-CHAR", 0x0020), ("FP-CALC", 0x0028), ("BC-SPACES", 0x0030), ("MASK-INT", 0x0038),
    ("ERROR-2", 0x0053), ("ERROR-3", 0x0055), ("RESET", 0x0066), ("SKIP-OVER", 0x007D),
    ("KEY-SCAN", 0x028E), ("KEYBOARD", 0x02BF), ("K-TEST", 0x031E), ("K-DECODE", 0x0333),
    ("BEEPER", 0x03B5), ("BEEP", 0x03F8), ("SA-BYTES", 0x04C2), ("LD-BYTES", 0x0556),
    ("LD-BREAK", 0x056B), ("LD-EDGE-2", 0x05E3), ("LD-EDGE-1", 0x05E7), ("SAVE-ETC", 0x0605),
    ("LD-BLOCK", 0x0802), ("PRINT-OUT", 0x09F4), ("PO-CHAR", 0x0B65), ("PR-ALL", 0x0B7F),
    ("PO-ATTR", 0x0BDB), ("PO-MSG", 0x0C0A), ("PO-SCR", 0x0C55), ("TEMPS", 0x0D4D),
    ("CLS", 0x0D6B), ("CLS-LOWER", 0x0D6E), ("CL-ALL", 0x0DAF), ("CL-SET", 0x0DD9),
    ("CL-SC-ALL", 0x0DFE), ("CL-SCROLL", 0x0E00), ("CL-LINE", 0x0E44), ("CL-ATTR", 0x0E88),
    ("CL-ADDR", 0x0E9B), ("COPY", 0x0EAC), ("EDITOR", 0x0F2C), ("ADD-CHAR", 0x0F81),
    ("KEY-INPUT", 0x10A8), ("ED-COPY", 0x111D), ("NEW", 0x11B7), ("START-NEW", 0x11CB),
    ("MAIN-EXEC", 0x12A2), ("MAIN-1", 0x12A9), ("MAIN-2", 0x12AC), ("MAIN-4", 0x1303),
    ("MAIN-ADD", 0x155D), ("WAIT-KEY", 0x15D4), ("INPUT-AD", 0x15E6), ("OUT-CODE", 0x15EF),
    ("PRINT-A-2", 0x15F2), ("CHAN-OPEN", 0x1601), ("MAKE-ROOM", 0x1655), ("POINTERS", 0x1664),
    ("SET-MIN", 0x16B0), ("SET-WORK", 0x16BF), ("SET-STK", 0x16C5), ("INDEXER", 0x16DC),
    ("AUTO-LIST", 0x1795), ("LIST", 0x17F9), ("OUT-LINE", 0x1855), ("LINE-ADDR", 0x196E),
    ("CP-LINES", 0x1980), ("EACH-STMT", 0x198B), ("NEXT-ONE", 0x19B8), ("RECLAIM-1", 0x19E5),
    ("RECLAIM-2", 0x19E8), ("OUT-NUM-1", 0x1A1B), ("LINE-SCAN", 0x1B17), ("STMT-LOOP", 0x1B28),
    ("STMT-RET", 0x1B76), ("LINE-RUN", 0x1B8A), ("LINE-NEW", 0x1B9E), ("STMT-NEXT", 0x1BF4),
    ("IF", 0x1CF0), ("FOR", 0x1D03), ("NEXT", 0x1DAB), ("READ", 0x1DED),
    ("RANDOMIZE", 0x1E4F), ("GO-TO", 0x1E67), ("POKE", 0x1E80), ("FIND-INT1", 0x1E94),
    ("FIND-INT2", 0x1E99), ("RUN", 0x1EA1), ("CLEAR", 0x1EAC), ("GO-SUB", 0x1EED),
    ("TEST-ROOM", 0x1F05), ("FREE-MEM", 0x1F1A), ("RETURN", 0x1F23), ("PAUSE", 0x1F3A),
    ("BREAK-KEY", 0x1F54), ("PRINT", 0x1FCD), ("PR-STRING", 0x203C), ("INPUT", 0x2089),
    ("BORDER", 0x2294), ("PIXEL-ADD", 0x22AA), ("POINT-SUB", 0x22CB), ("PLOT", 0x22DC),
    ("PLOT-SUB", 0x22E5), ("CIRCLE", 0x2320), ("DRAW", 0x2382), ("DRAW-LINE", 0x24B7),
    ("SCANNING", 0x24FB), ("LOOK-VARS", 0x28B2), ("STK-VAR", 0x2996), ("SLICING", 0x2A52),
    ("STK-STORE", 0x2AB6), ("LET", 0x2AFF), ("STK-FETCH", 0x2BF1), ("DIM", 0x2C02),
    ("ALPHANUM", 0x2C88), ("DEC-TO-FP", 0x2C9B), ("NUMERIC", 0x2D1B), ("STACK-A", 0x2D28),
    ("STACK-BC", 0x2D2B), ("FP-TO-BC", 0x2DA2), ("FP-TO-A", 0x2DD5), ("PRINT-FP", 0x2DE3),
    ("SUBTRACT", 0x300F), ("ADDITION", 0x3014), ("MULTIPLY", 0x30CA), ("DIVISION", 0x31AF),
    ("TRUNCATE", 0x3214), ("CALCULATE", 0x335B), ("USR-NO", 0x34B3),
];
