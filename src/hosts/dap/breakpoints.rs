//! The editor's breakpoints, each kept as the user asked for it, and set as one of the debugger's
//! points. They are set again whenever the program is opened, since its code may have moved.

use anyhow::{Context, Result, bail};
use emmy_dap_types::requests::{
    SetBreakpointsArguments, SetDataBreakpointsArguments, SetExceptionBreakpointsArguments,
    SetFunctionBreakpointsArguments, SetInstructionBreakpointsArguments,
};
use emmy_dap_types::types::{Breakpoint, DataBreakpointAccessType, Source};
use serde_json::{Value, from_value, json};

use super::memory::address_at;
use super::sources::{self, Resting, Sources};
use crate::basic::LAST_LINE;
use crate::debug::{self, Expression, HitCount, LogMessage, Target, WhenHit};
use crate::hardware::machine::AccessKind;
use crate::session::Session;

/// The name of the one kind of exception.
pub const ERRORS: &str = "error";

/// The editor sends the breakpoints of one group together, in place of that group's old ones.
#[derive(Clone)]
pub enum Group {
    File(Source),
    Functions,
    Instructions,
    Data,
    Errors,
}

#[derive(Default, PartialEq)]
pub struct Wish {
    /// A function's name, an instruction's address, what to watch, or a kind of exception.
    name: String,
    /// A line of a file, or the bytes after that address.
    number: i64,
    column: Option<i64>,
    accesses: &'static [AccessKind],
    condition: Option<String>,
    hit_condition: Option<String>,
    log_message: Option<String>,
}

struct Entry {
    id: i64,
    group: Group,
    wish: Wish,
    /// The number of its point, or the reason why it has none.
    point: Result<u32, String>,
    resting: Option<Resting>,
}

#[derive(Default)]
pub struct Breakpoints {
    entries: Vec<Entry>,
    last_id: i64,
}

/// Reads one of the five requests that set breakpoints.
pub fn wishes(request: &str, arguments: Value) -> Result<(Group, Vec<Wish>)> {
    let wish =
        |name, condition, hit_condition| Wish { name, condition, hit_condition, ..Wish::default() };
    Ok(match request {
        "setBreakpoints" => {
            let SetBreakpointsArguments { source, breakpoints, .. } = from_value(arguments)?;
            let all = breakpoints.into_iter().flatten().map(|it| Wish {
                number: it.line,
                column: it.column,
                log_message: it.log_message,
                ..wish(String::new(), it.condition, it.hit_condition)
            });
            (Group::File(source), all.collect())
        }
        "setFunctionBreakpoints" => {
            let all =
                from_value::<SetFunctionBreakpointsArguments>(arguments)?.breakpoints.into_iter();
            (
                Group::Functions,
                all.map(|it| wish(it.name, it.condition, it.hit_condition)).collect(),
            )
        }
        "setInstructionBreakpoints" => {
            let all = from_value::<SetInstructionBreakpointsArguments>(arguments)?
                .breakpoints
                .into_iter();
            let all = all.map(|it| Wish {
                number: it.offset.unwrap_or(0),
                ..wish(it.instruction_reference, it.condition, it.hit_condition)
            });
            (Group::Instructions, all.collect())
        }
        "setDataBreakpoints" => {
            let all = from_value::<SetDataBreakpointsArguments>(arguments)?.breakpoints.into_iter();
            let all = all.map(|it| Wish {
                accesses: match it.access_type {
                    Some(DataBreakpointAccessType::Read) => &[AccessKind::Read],
                    Some(DataBreakpointAccessType::ReadWrite) => {
                        &[AccessKind::Read, AccessKind::Write]
                    }
                    Some(DataBreakpointAccessType::Write) | None => &[AccessKind::Write],
                },
                ..wish(it.data_id, it.condition, it.hit_condition)
            });
            (Group::Data, all.collect())
        }
        _ => {
            let SetExceptionBreakpointsArguments { filters, filter_options, .. } =
                from_value(arguments)?;
            let with_options = filter_options
                .into_iter()
                .flatten()
                .map(|it| wish(it.filter_id, it.condition, None));
            (
                Group::Errors,
                filters
                    .into_iter()
                    .map(|name| wish(name, None, None))
                    .chain(with_options)
                    .collect(),
            )
        }
    })
}

impl Group {
    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(one), Self::File(other)) => {
                one.path == other.path && one.source_reference == other.source_reference
                    || sources::is_same(one, other)
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl Breakpoints {
    /// A breakpoint that is asked for again stays as it is, with the hits that it has counted.
    pub fn replace(
        &mut self,
        group: Group,
        wishes: Vec<Wish>,
        sources: &Sources,
        session: &mut Session,
    ) -> Vec<Breakpoint> {
        let mut old: Vec<Entry> =
            self.entries.extract_if(.., |entry| entry.group.is(&group)).collect();
        let start = self.entries.len();
        for wish in wishes {
            let is_kept = |it: &Entry| {
                it.wish == wish
                    && it.point.as_ref().is_ok_and(|&it| session.debugger.breakpoints().has(it))
            };
            let entry =
                old.iter().position(is_kept).map(|place| old.swap_remove(place)).unwrap_or_else(
                    || {
                        self.last_id += 1;
                        let mut entry = Entry {
                            id: self.last_id,
                            group: group.clone(),
                            wish,
                            point: Err(String::new()),
                            resting: None,
                        };
                        entry.set(sources, session);
                        entry
                    },
                );
            self.entries.push(entry);
        }
        old.iter().for_each(|entry| entry.remove(session));
        self.entries[start..].iter().map(Entry::shown).collect()
    }

    /// Sets them all in the program that has just been opened. Returns an event's body for each.
    pub fn set_again(&mut self, sources: &Sources, session: &mut Session) -> Vec<Value> {
        let again = |entry: &mut Entry| {
            entry.remove(session);
            entry.set(sources, session);
            json!({ "reason": "changed", "breakpoint": entry.shown() })
        };
        self.entries.iter_mut().map(again).collect()
    }

    /// Forgets those whose points the console's `delete` has taken. Returns an event's body for each.
    pub fn forget_deleted(&mut self, session: &Session) -> Vec<Value> {
        let is_deleted = |it: &mut Entry| {
            it.point.as_ref().is_ok_and(|&it| !session.debugger.breakpoints().has(it))
        };
        let deleted = self.entries.extract_if(.., is_deleted);
        deleted.map(|entry| json!({ "reason": "removed", "breakpoint": entry.shown() })).collect()
    }

    /// The id of the breakpoint that set a point, and the protocol's reason for a stop there.
    pub fn id_and_reason(&self, point: u32) -> Option<(i64, &'static str)> {
        let entry = self.entries.iter().find(|entry| entry.point == Ok(point))?;
        let reason = match entry.group {
            Group::File(_) => "breakpoint",
            Group::Functions => "function breakpoint",
            Group::Instructions => "instruction breakpoint",
            Group::Data => "data breakpoint",
            Group::Errors => "exception",
        };
        Some((entry.id, reason))
    }
}

impl Entry {
    fn remove(&self, session: &mut Session) {
        if let Ok(number) = self.point {
            session.debugger.remove_breakpoint(number, session.emulator.machine());
        }
    }

    fn set(&mut self, sources: &Sources, session: &mut Session) {
        self.resting = None;
        let point = self.as_point(sources, session);
        let added = point
            .and_then(|point| session.debugger.add_breakpoint(point, session.emulator.machine()));
        self.point = added.map_err(|error| format!("{error:#}"));
    }

    fn as_point(&mut self, sources: &Sources, session: &Session) -> Result<debug::Breakpoint> {
        let Wish { name, number, column, accesses, condition, hit_condition, log_message } =
            &self.wish;
        let (target, text) = match &self.group {
            Group::File(source) => {
                let (target, resting) = sources.target(source, *number, *column, session)?;
                let text = format!(
                    "break {}:{}",
                    source.name.as_deref().or(source.path.as_deref()).unwrap_or_default(),
                    resting.line
                );
                self.resting = Some(resting);
                (target, text)
            }
            Group::Functions => (function(name.trim(), sources)?, format!("break {name}")),
            Group::Instructions => {
                let address =
                    address_at(name, *number, session)?.context("that is outside memory")?;
                (
                    Target::Address(Expression::parse(&address.to_string())?),
                    format!("break {address}"),
                )
            }
            Group::Data => (
                match name.strip_prefix("bytes ").and_then(|rest| rest.split_once(' ')) {
                    Some((count, address)) => {
                        Target::Access(accesses, Expression::parse(address)?, count.parse()?)
                    }
                    None => Target::Variable(Expression::parse(name)?),
                },
                format!("watch {name}"),
            ),
            Group::Errors if name == ERRORS => (Target::Error, "break error".to_owned()),
            Group::Errors => bail!("the only kind of exception is `{ERRORS}`"),
        };
        let when_hit = WhenHit {
            count: given(hit_condition).map(HitCount::parse).transpose()?,
            log: given(log_message).map(LogMessage::parse).transpose()?,
        };
        let when_hit = (when_hit != WhenHit::default()).then(|| when_hit.into());
        Ok(debug::Breakpoint {
            target,
            condition: given(condition).map(Expression::parse).transpose()?,
            when_hit,
            text,
        })
    }

    fn shown(&self) -> Breakpoint {
        let source =
            if let Group::File(source) = &self.group { Some(source.clone()) } else { None };
        Breakpoint {
            id: Some(self.id),
            verified: self.point.is_ok(),
            message: self.point.clone().err(),
            line: source
                .as_ref()
                .map(|_| self.resting.as_ref().map_or(self.wish.number, |it| it.line)),
            column: self.resting.as_ref().and_then(|it| it.column),
            source,
            ..Breakpoint::default()
        }
    }
}

/// An editor may send an empty field for one that is not wanted.
fn given(field: &Option<String>) -> Option<&str> {
    field.as_deref().filter(|text| !text.trim().is_empty())
}

/// A function is a label or an address, or in BASIC, a line's number or its `@label`.
fn function(name: &str, sources: &Sources) -> Result<Target> {
    let labelled = name.strip_prefix('@').and_then(|label| sources.line_labelled(label));
    Ok(match labelled.or(name.parse().ok()) {
        Some(line @ ..=LAST_LINE) => Target::Line(line, None),
        _ => Target::Address(Expression::parse(name)?),
    })
}
