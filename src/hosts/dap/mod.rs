//! `spectris dap`: a debug adapter, through which any editor can work the debugger.
//!
//! The [`Adapter`] is a client of the session, as a script is. Before each frame it answers the
//! editor's requests, and tells the editor of any stop. Whoever holds it runs the frames, so it works
//! headless and beside the app in a window.
//!
//! The session's controller decides how far a step goes and why the machine has stopped. This module
//! only puts requests and results into the protocol's terms.

mod breakpoints;
mod client;
mod console;
mod launching;
mod memory;
mod moving;
mod protocol;
mod sources;
mod stack;
mod variables;

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, from_value, json, to_value};

use breakpoints::Breakpoints;
use client::{Client, Request};
use console::Console;
use launching::Launching;
use moving::Running;
use sources::Sources;
use stack::Stopped;
use variables::Variables;

use crate::hosts::system::{Driver, Front};
use crate::script::{Progress, Runner, Script};
use crate::session::debugging::{Motion, StepUnit};
use crate::session::{InCharge, Session};

/// The id of the only thread that the adapter reports to the editor.
const THREAD: i64 = 1;

pub struct Adapter {
    client: Client,
    /// Carries out the script steps that are typed in the debug console, and reads the label files.
    runner: Runner,
    launching: Launching,
    state: State,
    sources: Sources,
    breakpoints: Breakpoints,
    variables: Variables,
    console: Console,
    /// The editor's `disconnect` request. It is answered last, since the editor may then kill this
    /// process.
    disconnect_request: Option<Request>,
}

enum State {
    /// No program has been launched, or the program has ended.
    Idle,
    Running(Running),
    Stopped(Stopped),
}

impl Adapter {
    pub fn new() -> Self {
        Self {
            client: Client::listen(),
            runner: Runner::new(Script::default(), None),
            launching: Launching::default(),
            state: State::Idle,
            sources: Sources::default(),
            breakpoints: Breakpoints::default(),
            variables: Variables::default(),
            console: Console::default(),
            disconnect_request: None,
        }
    }

    /// Whether the editor has disconnected, or gone away.
    pub fn is_over(&self) -> bool {
        self.disconnect_request.is_some() || self.client.is_gone()
    }

    /// Waits for up to `time`, or until a request comes.
    pub fn rest(&mut self, time: Duration) {
        self.client.wait(time);
    }

    /// Shows a line in the debug console.
    pub fn say(&mut self, text: impl std::fmt::Display) {
        self.client.say(text);
    }

    /// Ends the program, as when its window has been closed, and sends the editor the `exited` and
    /// `terminated` events.
    pub fn end_program(&mut self, session: &mut Session) {
        self.state = State::Idle;
        if !self.launching.end() {
            return;
        }
        self.finish_console_step(Ok(()));
        if let Err(error) = self.runner.finish(session, &mut self.client) {
            self.client.show_error(&error);
        }
        self.client.event("exited", json!({ "exitCode": 0 }));
        self.client.event("terminated", json!({}));
    }

    /// Closes any trace or capture file, and answers the `disconnect` request. Call this last,
    /// after everything else has been saved, regardless of how the run ended.
    pub fn finish(mut self, session: &mut Session) -> Result<()> {
        let finished = self.runner.finish(session, &mut self.client);
        if let Some(request) = &self.disconnect_request {
            self.client.respond(request, Ok(Value::Null));
        }
        finished
    }

    fn handle(&mut self, request: Request, session: &mut Session) {
        match request.command.as_str() {
            "disconnect" => self.disconnect_request = Some(request),
            "evaluate" if request.arguments["context"] == "repl" => self.console.queue(request),
            command => {
                let result = self.result_of(command, request.arguments.clone(), session);
                let has_worked = result.is_ok();
                self.client.respond(&request, result);
                match command {
                    "initialize" if has_worked => self.client.event("initialized", json!({})),
                    "terminate" => self.end_program(session),
                    _ => {}
                }
            }
        }
    }

    /// Carries out a request, and returns the body of its response.
    fn result_of(
        &mut self,
        command: &str,
        arguments: Value,
        session: &mut Session,
    ) -> Result<Value> {
        let unit = if arguments["granularity"] == "instruction" {
            StepUnit::Instruction
        } else {
            StepUnit::Line
        };
        let Self { sources, breakpoints, variables, state, .. } = self;
        Ok(match command {
            "initialize" => {
                ensure!(arguments["pathFormat"] != "uri", "spectris takes paths, and not URIs");
                let first_line = i64::from(arguments["linesStartAt1"] != false);
                let first_column = i64::from(arguments["columnsStartAt1"] != false);
                sources.count_from(first_line, first_column);
                capabilities()
            }
            "launch" => self.launch(Some(arguments), session).map(|()| Value::Null)?,
            "restart" => {
                let new = Some(arguments["arguments"].clone()).filter(Value::is_object);
                self.launch(new, session).map(|()| Value::Null)?
            }
            "configurationDone" => {
                self.launching.is_configured = true;
                Value::Null
            }
            "continue" => {
                self.resume(session)?;
                json!({ "allThreadsContinued": true })
            }
            "stepIn" if unit == StepUnit::Instruction => {
                self.step(Motion::Instructions(1), session).map(|()| Value::Null)?
            }
            "stepIn" => self.step(Motion::IntoLine, session).map(|()| Value::Null)?,
            "next" => self.step(Motion::Over(unit), session).map(|()| Value::Null)?,
            "stepOut" => self.step(Motion::Out(unit), session).map(|()| Value::Null)?,
            "stepBack" => self.step_back(unit, session).map(|()| Value::Null)?,
            "reverseContinue" => self.reverse_continue(session).map(|()| Value::Null)?,
            "pause" => self.break_in(session).map(|()| Value::Null)?,
            "terminate" => Value::Null,
            "threads" => json!({ "threads": [{ "id": THREAD, "name": "Spectrum" }] }),
            "setBreakpoints"
            | "setFunctionBreakpoints"
            | "setInstructionBreakpoints"
            | "setDataBreakpoints"
            | "setExceptionBreakpoints" => {
                let (group, requests) = breakpoints::parse_request(command, arguments)?;
                json!({ "breakpoints": breakpoints.replace(group, requests, sources, session) })
            }
            "breakpointLocations" => {
                json!({ "breakpoints": sources.breakpoint_locations(from_value(arguments)?, session) })
            }
            "dataBreakpointInfo" => variables.data_breakpoint_info(&arguments, session)?,
            "source" => json!({ "content": sources.text(&arguments)? }),
            "stackTrace" => state.stopped()?.stack_trace(from_value(arguments)?, sources, session),
            "exceptionInfo" => state.stopped()?.exception_info(),
            "scopes" => json!({ "scopes": variables.scopes(state.is_in_basic(session), session) }),
            "variables" => json!({ "variables": variables.list(from_value(arguments)?, session)? }),
            "setVariable" => json!({ "value": variables.set(from_value(arguments)?, session)? }),
            "setExpression" => {
                let is_in_basic = state.is_in_basic(session);
                json!({ "value": variables.assign(from_value(arguments)?, is_in_basic, session)? })
            }
            "evaluate" => {
                let text: String = from_value(arguments["expression"].clone())?;
                to_value(variables.evaluate(&text, state.is_in_basic(session), session)?)?
            }
            "completions" => {
                json!({ "targets": console::completions(from_value(arguments)?, sources, session) })
            }
            "readMemory" => memory::read(from_value(arguments)?, session)?,
            "writeMemory" => memory::write(from_value(arguments)?, session)?,
            "disassemble" => {
                json!({ "instructions": memory::disassemble(from_value(arguments)?, sources, session)? })
            }
            "attach" => bail!("there is nothing to attach to; use `launch`"),
            _ => bail!("spectris has no request `{command}`"),
        })
    }

    /// Starts the program if it is ready, reports any stop, and runs what is queued in the console.
    fn update(&mut self, session: &mut Session) {
        self.start_when_configured(session);
        self.follow_run(session);
        while self.work_on_console(session) {
            self.follow_run(session);
        }
    }
}

impl State {
    fn stopped(&mut self) -> Result<&mut Stopped> {
        match self {
            Self::Stopped(stopped) => Ok(stopped),
            Self::Running(_) => bail!("the program is running; pause it first"),
            Self::Idle => bail!("there is no program; launch one first"),
        }
    }

    /// Whether an ambiguous name should be read as a BASIC variable rather than as a register. This
    /// is true unless the machine is stopped with machine code in its call stack.
    fn is_in_basic(&mut self, session: &Session) -> bool {
        self.stopped().map_or(true, |stopped| stopped.shows_only_basic(session))
    }
}

impl Driver for Adapter {
    fn advance(&mut self, session: &mut Session) -> Result<Progress> {
        self.update(session);
        while self.disconnect_request.is_none()
            && let Some(request) = self.client.next_request()
        {
            self.handle(request, session);
            self.update(session);
        }
        let is_running = matches!(self.state, State::Running(_));
        session.put_in_charge(if is_running { InCharge::Player } else { InCharge::Debugger });
        Ok(if self.is_over() || std::mem::take(&mut self.launching.has_ended) {
            Progress::Quit
        } else if is_running {
            Progress::NeedsFrame
        } else {
            Progress::NeedsInput
        })
    }

    fn break_in(&mut self, session: &mut Session) -> Result<()> {
        self.pause(session)
    }

    fn wait(&mut self, time: Duration, _: &mut dyn Front) {
        self.rest(time);
    }
}

fn capabilities() -> Value {
    const SUPPORTED: [&str; 21] = [
        "BreakpointLocationsRequest",
        "CompletionsRequest",
        "ConditionalBreakpoints",
        "ConfigurationDoneRequest",
        "DataBreakpointBytes",
        "DataBreakpoints",
        "DisassembleRequest",
        "EvaluateForHovers",
        "ExceptionFilterOptions",
        "ExceptionInfoRequest",
        "FunctionBreakpoints",
        "HitConditionalBreakpoints",
        "InstructionBreakpoints",
        "LogPoints",
        "ReadMemoryRequest",
        "RestartRequest",
        "SetExpression",
        "SetVariable",
        "StepBack",
        "SteppingGranularity",
        "WriteMemoryRequest",
    ];
    let mut all = Value::from_iter(SUPPORTED.map(|name| (format!("supports{name}"), true)));
    all["exceptionBreakpointFilters"] = json!([{
        "filter": breakpoints::ERRORS,
        "label": "BASIC errors",
        "description": "Stop at any report but 0 OK, before it is printed",
        "default": true,
        "supportsCondition": true,
    }]);
    all
}
