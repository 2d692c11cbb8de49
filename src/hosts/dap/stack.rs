//! Where the machine has stopped: its calls and its GO SUBs, as the editor's stack frames.

use std::cell::OnceCell;

use emmy_dap_types::requests::StackTraceArguments;
use emmy_dap_types::responses::{ExceptionInfoResponse, StackTraceResponse};
use emmy_dap_types::types::{ExceptionBreakMode, StackFrame, StackFramePresentationhint};

use super::memory::reference_to;
use super::sources::Sources;
use crate::debug::{Address, Call, CallKind, source_view};
use crate::firmware::interpreter::{self, Position};
use crate::firmware::sysvars;
use crate::session::Session;

/// Calls are followed through only this much of the past, so that a step is answered quickly.
const FRAMES_FOR_CALLS: u64 = 100;
/// A runaway recursion shows only its newest calls.
const MOST_FRAMES: usize = 1000;

pub struct Stopped {
    clock: u64,
    /// Whether the user has asked for machine code, even if it is the ROM's.
    is_at_instruction: bool,
    /// BASIC's report, if it is about to print one.
    report: Option<String>,
    calls: OnceCell<Vec<Call>>,
}

impl Stopped {
    pub fn new(is_at_instruction: bool, report: Option<String>, session: &Session) -> Self {
        Self {
            clock: session.emulator.machine().clock(),
            is_at_instruction,
            report,
            calls: OnceCell::new(),
        }
    }

    /// Whether the machine is still where it stopped.
    pub fn is_current(&self, session: &Session) -> bool {
        self.clock == session.emulator.machine().clock()
    }

    fn calls(&self, session: &Session) -> &[Call] {
        self.calls.get_or_init(|| session.emulator.calls_within(FRAMES_FOR_CALLS).calls)
    }

    /// Whether it is a BASIC program that the machine is running: it is in the ROM, and no code in
    /// RAM has called that.
    pub fn is_in_basic(&self, session: &Session) -> bool {
        let machine = session.emulator.machine();
        // 128 BASIC goes from one of its ROMs to the other by a routine among its system variables.
        let is_basics = |address: Address| {
            address.value < machine.memory().word(sysvars::PROG)
                && session.debugger.labels().source.origin(address).is_none()
        };
        let is_of_program = |call: &Call| call.kind != CallKind::Guess && !is_basics(call.from);
        interpreter::event(machine).is_some()
            || is_basics(source_view::here(machine))
                && !sysvars::program(machine.memory()).is_empty()
                && !self.calls(session).iter().any(is_of_program)
    }

    pub fn shows_only_basic(&self, session: &Session) -> bool {
        !self.is_at_instruction && self.is_in_basic(session)
    }

    pub fn exception(&self) -> ExceptionInfoResponse {
        let report = self.report.as_deref().unwrap_or("BASIC has made no report");
        ExceptionInfoResponse {
            exception_id: report.rsplit_once(',').map_or(report, |(name, _)| name).to_owned(),
            description: Some(report.to_owned()),
            break_mode: ExceptionBreakMode::Always,
            details: None,
        }
    }

    pub fn trace(
        &self,
        wanted: StackTraceArguments,
        sources: &mut Sources,
        session: &Session,
    ) -> StackTraceResponse {
        let machine = session.emulator.machine();
        let only_basic = self.shows_only_basic(session);
        let mut frames =
            if only_basic { Vec::new() } else { self.machine_frames(sources, session) };
        // Machine code that has taken over the machine may have left nothing of BASIC's in order.
        let memory = machine.memory();
        let was_called_by_basic = session.emulator.is_in_program()
            && Position::of(memory).text(memory).is_some()
            && interpreter::go_subs(memory).is_some();
        if only_basic || was_called_by_basic {
            frames.extend(basic_frames(sources, session));
        }
        if frames.is_empty() {
            frames = self.machine_frames(sources, session);
        }
        frames[0].instruction_pointer_reference =
            Some(reference_to(source_view::here(machine), machine));
        let total_frames = Some(frames.len() as i64);
        let count = wanted.levels.filter(|&levels| levels > 0).map_or(usize::MAX, |it| it as usize);
        let numbered = (1..).zip(frames).map(|(id, frame)| StackFrame { id, ..frame });
        let stack_frames =
            numbered.skip(wanted.start_frame.unwrap_or(0) as usize).take(count).collect();
        StackTraceResponse { stack_frames, total_frames }
    }

    fn machine_frames(&self, sources: &Sources, session: &Session) -> Vec<StackFrame> {
        let (machine, labels) = (session.emulator.machine(), session.debugger.labels());
        let callers = self
            .calls(session)
            .iter()
            .rev()
            .take(MOST_FRAMES)
            .map(|call| (call.from, Some(call.kind)));
        let mut frames = Vec::new();
        for (address, kind) in [(source_view::here(machine), None)].into_iter().chain(callers) {
            let name = labels.near(address, machine.memory()).unwrap_or(address.bare().to_string());
            let origin = labels.source.origin(address);
            let frame = |name: String, line| StackFrame {
                name,
                instruction_pointer_reference: Some(reference_to(address, machine)),
                presentation_hint: (origin.is_none() && kind.is_some())
                    .then_some(StackFramePresentationhint::Subtle),
                ..sources.frame_at(line, session)
            };
            frames.extend(
                origin
                    .and_then(|it| it.in_macro)
                    .map(|line| frame(format!("{name} (in a macro)"), Some(line))),
            );
            let note = if kind == Some(CallKind::Interrupt) { " (interrupted)" } else { "" };
            frames.push(frame(name + note, origin.map(|it| it.line)));
        }
        frames
    }
}

/// The statement that is running, and then each GO SUB that is waiting.
fn basic_frames(sources: &mut Sources, session: &Session) -> Vec<StackFrame> {
    let memory = session.emulator.machine().memory();
    let is_over = !session.emulator.is_in_program()
        && interpreter::event(session.emulator.machine()).is_none();
    if is_over {
        return vec![StackFrame { name: "BASIC's prompt".to_owned(), ..StackFrame::default() }];
    }
    sources.list_program_in(memory);
    let waiting = interpreter::go_subs(memory).unwrap_or_default();
    let frame = |position: Position| StackFrame {
        name: format!("{position} {}", position.text(memory).unwrap_or_default())
            .trim_end()
            .to_owned(),
        ..sources.frame_of(position)
    };
    [Position::of(memory)].into_iter().chain(waiting).take(MOST_FRAMES).map(frame).collect()
}
