//! Where the machine has stopped, as the editor's stack frames.

use serde_json::{Value, json};

use super::memory::reference_to;
use super::protocol::{StackFrame, StackTraceArguments};
use super::sources::Sources;
use crate::debug::overlays;
use crate::debug::{Address, CallKind, source_view};
use crate::session::Session;
use crate::session::debugging::{Focus, Frame, Stack};

/// What is known of a machine that has stopped.
pub struct Stopped {
    /// The machine's T-state count when it stopped.
    clock: u64,
    /// The BASIC report, such as an error, that the ROM was about to print when the machine
    /// stopped, if any.
    report: Option<String>,
    stack: Stack,
}

impl Stopped {
    pub fn new(focus: Focus, report: Option<String>, session: &Session) -> Self {
        Self { clock: session.emulator().machine().clock(), report, stack: Stack::new(focus) }
    }

    /// Whether the machine is still where it stopped.
    pub fn is_current(&self, session: &Session) -> bool {
        self.clock == session.emulator().machine().clock()
    }

    pub fn shows_only_basic(&self, session: &Session) -> bool {
        self.stack.shows_only_basic(session.debugger(), session.emulator())
    }

    /// The body of the response to `exceptionInfo`.
    pub fn exception_info(&self) -> Value {
        let report = self.report.as_deref().unwrap_or("BASIC has made no report");
        let name = report.rsplit_once(',').map_or(report, |(name, _)| name);
        json!({ "exceptionId": name, "description": report, "breakMode": "always" })
    }

    /// The body of the response to `stackTrace`.
    pub fn stack_trace(
        &self,
        arguments: StackTraceArguments,
        sources: &mut Sources,
        session: &Session,
    ) -> Value {
        let machine = session.emulator().machine();
        let memory = machine.memory();
        let mut frames = Vec::new();
        for frame in self.stack.frames(session.debugger(), session.emulator()) {
            match frame {
                Frame::Instruction(address) => {
                    frames.extend(code_frames(address, None, sources, session));
                }
                Frame::Caller(address, kind) => {
                    frames.extend(code_frames(address, Some(kind), sources, session));
                }
                Frame::Statement(position) => {
                    sources.list_program_in(memory);
                    let name = format!("{position} {}", position.text(memory).unwrap_or_default());
                    let name = name.trim_end().to_owned();
                    frames.push(StackFrame { name, ..sources.frame_of(position) });
                }
                Frame::Prompt => {
                    let name = "BASIC's prompt".to_owned();
                    frames.push(StackFrame { name, ..StackFrame::default() });
                }
            }
        }
        if let Some(newest) = frames.first_mut() {
            newest.instruction_pointer_reference =
                Some(reference_to(source_view::here(machine), machine));
        }
        let total_frames = frames.len();
        let count =
            arguments.levels.filter(|&levels| levels > 0).map_or(usize::MAX, |it| it as usize);
        let numbered = (1..).zip(frames).map(|(id, frame)| StackFrame { id, ..frame });
        let stack_frames: Vec<StackFrame> =
            numbered.skip(arguments.start_frame.unwrap_or(0) as usize).take(count).collect();
        json!({ "stackFrames": stack_frames, "totalFrames": total_frames })
    }
}

/// The editor's stack frames for the instruction at `address`. An instruction inside a macro gets
/// two: one for the line in the macro, and one for the line that uses the macro. `call` is the kind
/// of call made from this frame, or `None` for the current instruction.
fn code_frames(
    address: Address,
    call: Option<CallKind>,
    sources: &Sources,
    session: &Session,
) -> Vec<StackFrame> {
    let machine = session.emulator().machine();
    let labels = session.debugger().labels();
    let name = labels.near(address, machine.memory()).unwrap_or(address.bare().to_string());
    let origin = overlays::origin(address, labels, machine.memory());
    let is_subtle = origin.is_none() && call.is_some();
    let frame = |name: String, line| StackFrame {
        name,
        instruction_pointer_reference: Some(reference_to(address, machine)),
        presentation_hint: is_subtle.then_some("subtle"),
        ..sources.frame_at(line, session)
    };
    let mut frames = Vec::new();
    if let Some(line) = origin.and_then(|origin| origin.in_macro) {
        frames.push(frame(format!("{name} (in a macro)"), Some(line)));
    }
    let note = if call == Some(CallKind::Interrupt) { " (interrupted)" } else { "" };
    frames.push(frame(name + note, origin.map(|origin| origin.line)));
    frames
}
