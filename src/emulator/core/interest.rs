//! Says which landmarks have nothing to do just now, so that the CPU need not stop at them.
//!
//! A program can pass some landmarks thousands of times in a frame, as a game that calls KEY-SCAN
//! does. Each test here mirrors one in `assistance` or in the transcript. A landmark that is
//! accepted needlessly costs only time.

use super::state::State;
use crate::firmware::editor::{self, Asker};
use crate::firmware::{Landmark, remembered_keys};
use crate::hardware::machine::Memory;

/// The facts that decide which landmarks need the CPU to stop. They stay valid until the next
/// landmark, command or frame.
#[derive(Clone, Copy)]
pub struct Interest {
    is_editor_served: bool,
    has_transcript: bool,
    has_keys_for_scan: bool,
    has_break: bool,
    has_noted_printing: bool,
}

impl Interest {
    /// Reads the facts from `state`. `is_editor_served` says that the editor has asked for a key,
    /// and that there is none to give it in this frame.
    pub(super) fn of(state: &State, is_editor_served: bool) -> Self {
        let remembered = &state.keyboard.remembered;
        Self {
            is_editor_served,
            has_transcript: state.transcript.is_some(),
            has_keys_for_scan: remembered.for_scan().is_some(),
            has_break: remembered.for_break_check(state.machine.frame()).is_some(),
            has_noted_printing: remembered.has_noted_printing(),
        }
    }

    /// Whether anything may have to be done at `landmark`, with the stack at `sp`.
    pub fn includes(self, landmark: Landmark, sp: u16, memory: &Memory) -> bool {
        use Landmark::*;
        match landmark {
            KeyScan => remembered_keys::is_scan_for_inkey(sp, memory),
            KeyScanRead => self.has_keys_for_scan && remembered_keys::is_scan_for_inkey(sp, memory),
            BreakSpaceRead | BreakShiftRead => self.has_break,
            KeyWanted => match editor::asker_by_stack(sp, memory) {
                Asker::Editor => !self.is_editor_served,
                Asker::Scroll => self.has_transcript,
                Asker::Other => false,
            },
            ScreenKeyWanted | ReportKeyWanted => !self.is_editor_served,
            Print => self.has_transcript || !self.has_noted_printing,
            SerialPrint | ClearScreen | MessageStart | MessageEnd => self.has_transcript,
            KeyTaken | LineRejected | LineEntered | LineStoreStart | RenumberStart | EditEnd
            | CommandStart | Report | PauseEnd | PortRead | Peek | LoadCommand
            | Plus3LoadCommand | LoadRequest | LoadBytes | SavePilot | SaveSynced | SaveNext
            | SaveByte | SaveEnd | PrinterByte | PrinterCheck | CopyLine => true,
        }
    }
}
