//! Landmarks: the kinds of place in a ROM at which the emulator stops the CPU.
//!
//! At some it only takes note, as of a character being printed. At others it does the ROM's work
//! for it, such as loading a block from tape.
//!
//! Names in capitals, such as KEY-SCAN, are the usual names of the BASIC ROM's routines.

/// A point in a ROM's code at which the emulator stops the CPU. A `match` on a landmark has no
/// catch-all arm, so that adding one shows every place to update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landmark {
    /// KEY-SCAN, which reads the whole keyboard, is starting.
    KeyScan,
    /// KEY-SCAN is about to read a half-row of keys.
    KeyScanRead,
    /// After a statement, BREAK-KEY is about to read the SPACE key.
    BreakSpaceRead,
    /// BREAK-KEY has found SPACE down, and is about to read CAPS SHIFT.
    BreakShiftRead,
    /// KEY-INPUT is starting: the editor, or a prompt such as "scroll?", is asking for a key.
    KeyWanted,
    /// KEY-INPUT is accepting a key. An interrupt may have delivered that key since the CPU passed
    /// `KeyWanted`.
    KeyTaken,
    /// The 128K's menu or its screen editor is asking for a key.
    ScreenKeyWanted,
    /// The 128K is showing a report, and is asking for a key to clear it.
    ReportKeyWanted,
    /// The 128K's editor has found a syntax error.
    LineRejected,
    /// ED-END: the editor is handing over the line that was typed.
    LineEntered,
    /// MAIN-ADD: a numbered line is about to be stored in the program.
    LineStoreStart,
    /// The 128K's editor is about to renumber the program.
    RenumberStart,
    /// A line has been stored, or the program has been renumbered.
    EditEnd,
    /// A command typed at the prompt has passed its syntax check, and is about to run.
    CommandStart,
    /// The command is over. Next comes its report, such as "0 OK".
    Report,
    /// BASIC's PAUSE has ended, because its time is up or a key was pressed.
    PauseEnd,
    /// BASIC's IN function is reading a port.
    PortRead,
    /// BASIC's PEEK function is reading the address in BC.
    Peek,
    /// LOAD, VERIFY or MERGE is starting to look for a file's header on the tape.
    LoadCommand,
    /// In +3 BASIC, LOAD, VERIFY or MERGE is about to choose between the tape and a disk.
    Plus3LoadCommand,
    /// LD-BYTES, which loads one block from tape, has been entered at its first instruction or
    /// shortly after.
    LoadRequest,
    /// LD-BREAK: LD-BYTES is about to look for a signal from the tape. A loader that jumps past the
    /// start of LD-BYTES also reaches this point.
    LoadBytes,
    /// SA-BYTES, which saves one block, has sent a pulse of the pilot tone that starts the block.
    SavePilot,
    /// SA-BYTES has sent the sync pulses that end the pilot tone.
    SaveSynced,
    /// SA-LOOP: SA-BYTES is about to fetch a byte of the data, or the parity byte.
    SaveNext,
    /// SA-START: SA-BYTES is about to send a byte.
    SaveByte,
    /// SA-BYTES has sent the whole block.
    SaveEnd,
    /// PRINT-OUT is about to print the character in A.
    Print,
    /// 128 BASIC is sending the character in A to its serial printer.
    SerialPrint,
    /// 128 BASIC or +3 BASIC is about to send the byte in A through a printer's port.
    PrinterByte,
    /// +3 BASIC is about to read whether the printer on its parallel port is busy.
    PrinterCheck,
    /// COPY-LINE is about to send the row of dots at HL to a ZX Printer.
    CopyLine,
    /// CL-ALL is about to clear the screen.
    ClearScreen,
    /// The ROM is about to print a message of its own.
    MessageStart,
    /// The ROM has finished its message, and what is printed next is the program's.
    MessageEnd,
}
