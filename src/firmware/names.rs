//! The usual names of the system variables, and of the main routines in the BASIC ROM.

use std::ops::Range;

pub const SYSTEM_AREA: Range<u16> = 23552..23734;

/// As in the Spectrum's manual, in order.
#[rustfmt::skip]
pub static SYSTEM_VARIABLES: [(&str, u16); 68] = [
    ("KSTATE", 23552), ("LAST_K", 23560), ("REPDEL", 23561), ("REPPER", 23562),
    ("DEFADD", 23563), ("K_DATA", 23565), ("TVDATA", 23566), ("STRMS", 23568),
    ("CHARS", 23606), ("RASP", 23608), ("PIP", 23609), ("ERR_NR", 23610),
    ("FLAGS", 23611), ("TV_FLAG", 23612), ("ERR_SP", 23613), ("LIST_SP", 23615),
    ("MODE", 23617), ("NEWPPC", 23618), ("NSPPC", 23620), ("PPC", 23621),
    ("SUBPPC", 23623), ("BORDCR", 23624), ("E_PPC", 23625), ("VARS", 23627),
    ("DEST", 23629), ("CHANS", 23631), ("CURCHL", 23633), ("PROG", 23635),
    ("NXTLIN", 23637), ("DATADD", 23639), ("E_LINE", 23641), ("K_CUR", 23643),
    ("CH_ADD", 23645), ("X_PTR", 23647), ("WORKSP", 23649), ("STKBOT", 23651),
    ("STKEND", 23653), ("BREG", 23655), ("MEM", 23656), ("FLAGS2", 23658),
    ("DF_SZ", 23659), ("S_TOP", 23660), ("OLDPPC", 23662), ("OSPPC", 23664),
    ("FLAGX", 23665), ("STRLEN", 23666), ("T_ADDR", 23668), ("SEED", 23670),
    ("FRAMES", 23672), ("UDG", 23675), ("COORDS", 23677), ("P_POSN", 23679),
    ("PR_CC", 23680), ("ECHO_E", 23682), ("DF_CC", 23684), ("DF_CCL", 23686),
    ("S_POSN", 23688), ("SPOSNL", 23690), ("SCR_CT", 23692), ("ATTR_P", 23693),
    ("MASK_P", 23694), ("ATTR_T", 23695), ("MASK_T", 23696), ("P_FLAG", 23697),
    ("MEMBOT", 23698), ("NMIADD", 23728), ("RAMTOP", 23730), ("P_RAMT", 23732),
];

/// As Ian Logan and Frank O'Hara named them, in order.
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

/// In either case, and with a hyphen or an underscore.
pub fn address_of(name: &str) -> Option<u16> {
    let plain = |byte: u8| if byte == b'-' { b'_' } else { byte.to_ascii_uppercase() };
    let is_it = |(own, _): &&(&str, u16)| own.bytes().map(plain).eq(name.bytes().map(plain));
    SYSTEM_VARIABLES.iter().chain(&ROUTINES).find(is_it).map(|&(_, address)| address)
}
