//! The editor's breakpoints. Each is kept as the editor requested it, and is also set in the
//! debugger. They are all set again whenever the program is opened, since its code may have moved.

use anyhow::{Context, Result, bail};
use serde_json::{Value, from_value, json};

use super::memory::address_at;
use super::protocol::{
    self, BreakpointList, BreakpointLocation, DataBreakpoint, DataBreakpointAccessType,
    FunctionBreakpoint, InstructionBreakpoint, SetBreakpointsArguments,
    SetExceptionBreakpointsArguments, Source,
};
use super::sources::{self, Sources};
use crate::basic::LAST_LINE;
use crate::debug::{Breakpoint, Expression, HitCount, LogMessage, Target, WhenHit};
use crate::hardware::machine::AccessKind;
use crate::session::Session;

/// The name of the only exception filter, which stops at BASIC's errors.
pub const ERRORS: &str = "error";

/// A group of breakpoints that the editor sets with one request. Each request replaces all the
/// earlier breakpoints of its group.
#[derive(Clone)]
pub enum Group {
    File(Source),
    Functions,
    Instructions,
    Data,
    Errors,
}

/// One breakpoint, as the editor has asked for it.
#[derive(PartialEq)]
pub struct BreakpointRequest {
    target: RequestedTarget,
    condition: Option<String>,
    hit_condition: Option<String>,
    log_message: Option<String>,
}

#[derive(PartialEq)]
enum RequestedTarget {
    /// A line, and optionally a column, in the source file that the breakpoint's `Group::File` names.
    Line {
        line: i64,
        column: Option<i64>,
    },
    Function(String),
    Instruction {
        reference: String,
        offset: i64,
    },
    /// A data breakpoint. `id` is a `dataId` that `Variables::data_breakpoint_info` gave to the editor.
    Data {
        id: String,
        accesses: &'static [AccessKind],
    },
    Exception(String),
}

struct EditorBreakpoint {
    /// The number by which the editor knows the breakpoint.
    id: i64,
    group: Group,
    request: BreakpointRequest,
    /// The breakpoint's number in the debugger, or the reason why it could not be set.
    number: Result<u32, String>,
    /// Where a source-line breakpoint was actually set. If the requested line has no code, this is
    /// a later line.
    location: Option<BreakpointLocation>,
}

#[derive(Default)]
pub struct Breakpoints {
    all: Vec<EditorBreakpoint>,
    last_id: i64,
}

/// Reads the arguments of any of the five requests that set breakpoints.
pub fn parse_request(command: &str, arguments: Value) -> Result<(Group, Vec<BreakpointRequest>)> {
    let request = |target, condition, hit_condition| BreakpointRequest {
        target,
        condition,
        hit_condition,
        log_message: None,
    };
    let mut requests = Vec::new();
    let group = match command {
        "setBreakpoints" => {
            let SetBreakpointsArguments { source, breakpoints } = from_value(arguments)?;
            for given in breakpoints.unwrap_or_default() {
                requests.push(BreakpointRequest {
                    target: RequestedTarget::Line { line: given.line, column: given.column },
                    condition: given.condition,
                    hit_condition: given.hit_condition,
                    log_message: given.log_message,
                });
            }
            Group::File(source)
        }
        "setFunctionBreakpoints" => {
            for given in from_value::<BreakpointList<FunctionBreakpoint>>(arguments)?.breakpoints {
                let target = RequestedTarget::Function(given.name);
                requests.push(request(target, given.condition, given.hit_condition));
            }
            Group::Functions
        }
        "setInstructionBreakpoints" => {
            let list: BreakpointList<InstructionBreakpoint> = from_value(arguments)?;
            for given in list.breakpoints {
                let target = RequestedTarget::Instruction {
                    reference: given.instruction_reference,
                    offset: given.offset.unwrap_or(0),
                };
                requests.push(request(target, given.condition, given.hit_condition));
            }
            Group::Instructions
        }
        "setDataBreakpoints" => {
            for given in from_value::<BreakpointList<DataBreakpoint>>(arguments)?.breakpoints {
                let accesses: &[AccessKind] = match given.access_type {
                    Some(DataBreakpointAccessType::Read) => &[AccessKind::Read],
                    Some(DataBreakpointAccessType::Write) | None => &[AccessKind::Write],
                    Some(DataBreakpointAccessType::ReadWrite) => {
                        &[AccessKind::Read, AccessKind::Write]
                    }
                };
                let target = RequestedTarget::Data { id: given.data_id, accesses };
                requests.push(request(target, given.condition, given.hit_condition));
            }
            Group::Data
        }
        _ => {
            let SetExceptionBreakpointsArguments { filters, filter_options } =
                from_value(arguments)?;
            for filter in filters {
                requests.push(request(RequestedTarget::Exception(filter), None, None));
            }
            for given in filter_options.unwrap_or_default() {
                let target = RequestedTarget::Exception(given.filter_id);
                requests.push(request(target, given.condition, None));
            }
            Group::Errors
        }
    };
    Ok((group, requests))
}

impl Group {
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(one), Self::File(other)) => {
                one.path == other.path && one.source_reference == other.source_reference
                    || sources::is_same(one, other)
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    fn source(&self) -> Option<&Source> {
        if let Self::File(source) = self { Some(source) } else { None }
    }
}

impl Breakpoints {
    /// Replaces all the breakpoints of a group, and returns the new ones for the response. A
    /// breakpoint that is requested again unchanged keeps its hit count.
    pub fn replace(
        &mut self,
        group: Group,
        requests: Vec<BreakpointRequest>,
        sources: &Sources,
        session: &mut Session,
    ) -> Vec<protocol::Breakpoint> {
        let mut old: Vec<_> = self.all.extract_if(.., |old| old.group.is_same(&group)).collect();
        let first_new = self.all.len();
        for request in requests {
            let same = old.iter().position(|old| old.request == request && old.is_set(session));
            if let Some(index) = same {
                self.all.push(old.swap_remove(index));
                continue;
            }
            self.last_id += 1;
            let mut breakpoint = EditorBreakpoint {
                id: self.last_id,
                group: group.clone(),
                request,
                number: Err(String::new()),
                location: None,
            };
            breakpoint.set(sources, session);
            self.all.push(breakpoint);
        }
        for breakpoint in old {
            breakpoint.remove(session);
        }
        self.all[first_new..].iter().map(EditorBreakpoint::for_editor).collect()
    }

    /// Sets every breakpoint in the program that has just been opened. Returns the body of a
    /// `breakpoint` event for each.
    pub fn set_again(&mut self, sources: &Sources, session: &mut Session) -> Vec<Value> {
        let mut events = Vec::new();
        for breakpoint in &mut self.all {
            breakpoint.remove(session);
            breakpoint.set(sources, session);
            events.push(json!({ "reason": "changed", "breakpoint": breakpoint.for_editor() }));
        }
        events
    }

    /// Forgets the breakpoints that `delete` in the debug console has removed from the debugger.
    /// Returns the body of a `breakpoint` event for each.
    pub fn forget_deleted(&mut self, session: &Session) -> Vec<Value> {
        let deleted = self.all.extract_if(.., |it| it.number.is_ok() && !it.is_set(session));
        deleted.map(|it| json!({ "reason": "removed", "breakpoint": it.for_editor() })).collect()
    }

    /// The editor's id for the debugger's breakpoint `number`, and the protocol's reason for a stop
    /// there. Returns nothing if the editor did not set that breakpoint.
    pub fn id_and_reason(&self, number: u32) -> Option<(i64, &'static str)> {
        let breakpoint = self.all.iter().find(|it| it.number == Ok(number))?;
        let reason = match breakpoint.group {
            Group::File(_) => "breakpoint",
            Group::Functions => "function breakpoint",
            Group::Instructions => "instruction breakpoint",
            Group::Data => "data breakpoint",
            Group::Errors => "exception",
        };
        Some((breakpoint.id, reason))
    }
}

impl EditorBreakpoint {
    fn is_set(&self, session: &Session) -> bool {
        self.number.as_ref().is_ok_and(|&number| session.debugger().breakpoints().has(number))
    }

    fn remove(&self, session: &mut Session) {
        if let Ok(number) = self.number {
            session.debugging().remove_breakpoint(number);
        }
    }

    fn set(&mut self, sources: &Sources, session: &mut Session) {
        self.location = None;
        let added = self
            .resolve(sources, session)
            .and_then(|breakpoint| session.debugging().add_breakpoint(breakpoint));
        self.number = added.map_err(|error| format!("{error:#}"));
    }

    /// Turns the request into a breakpoint for the debugger, and notes the line that it is on.
    fn resolve(&mut self, sources: &Sources, session: &Session) -> Result<Breakpoint> {
        let BreakpointRequest { target, condition, hit_condition, log_message } = &self.request;
        let (target, text) = match target {
            RequestedTarget::Line { line, column } => {
                let source = self.group.source().context("a breakpoint on a line needs a file")?;
                let (target, location) = sources.target(source, *line, *column, session)?;
                let name = source.name.as_deref().or(source.path.as_deref()).unwrap_or_default();
                let text = format!("break {name}:{}", location.line);
                self.location = Some(location);
                (target, text)
            }
            RequestedTarget::Function(name) => {
                (function_target(name.trim(), sources)?, format!("break {name}"))
            }
            RequestedTarget::Instruction { reference, offset } => {
                let address = address_at(reference, *offset, session)?;
                let address =
                    address.context("the breakpoint's address is outside memory")?.to_string();
                (Target::Address(Expression::parse(&address)?), format!("break {address}"))
            }
            RequestedTarget::Data { id, accesses } => {
                (data_target(id, accesses)?, format!("watch {id}"))
            }
            RequestedTarget::Exception(filter) if filter == ERRORS => {
                (Target::Error, "break error".to_owned())
            }
            RequestedTarget::Exception(_) => bail!("the only kind of exception is `{ERRORS}`"),
        };
        let when_hit = WhenHit {
            count: non_empty(hit_condition).map(HitCount::parse).transpose()?,
            log: non_empty(log_message).map(LogMessage::parse).transpose()?,
        };
        let when_hit = (when_hit != WhenHit::default()).then(|| when_hit.into());
        let condition = non_empty(condition).map(Expression::parse).transpose()?;
        Ok(Breakpoint { target, condition, when_hit, text, comment: None })
    }

    fn for_editor(&self) -> protocol::Breakpoint {
        let (line, column) = match (&self.location, &self.request.target) {
            (Some(location), _) => (Some(location.line), location.column),
            (None, RequestedTarget::Line { line, .. }) => (Some(*line), None),
            (None, _) => (None, None),
        };
        protocol::Breakpoint {
            id: self.id,
            verified: self.number.is_ok(),
            message: self.number.clone().err(),
            source: self.group.source().cloned(),
            line,
            column,
        }
    }
}

/// The text of an optional field, or `None` if it is absent or blank. An editor may send an empty
/// string for an unused field.
fn non_empty(field: &Option<String>) -> Option<&str> {
    field.as_deref().filter(|text| !text.trim().is_empty())
}

/// The target of a function breakpoint: a label or an address, or a BASIC line's number or `@label`.
fn function_target(name: &str, sources: &Sources) -> Result<Target> {
    let labelled = name.strip_prefix('@').and_then(|label| sources.line_labelled(label));
    Ok(match labelled.or(name.parse().ok()) {
        Some(line @ ..=LAST_LINE) => Target::Line(line, None),
        _ => Target::Address(Expression::parse(name)?),
    })
}

/// The target of a data breakpoint, whose id is `bytes COUNT ADDRESS` or a BASIC variable.
fn data_target(id: &str, accesses: &'static [AccessKind]) -> Result<Target> {
    Ok(match id.strip_prefix("bytes ").and_then(|rest| rest.split_once(' ')) {
        Some((count, address)) => {
            Target::Access(accesses, Expression::parse(address)?, count.parse()?)
        }
        None => Target::Variable(Expression::parse(id)?),
    })
}
