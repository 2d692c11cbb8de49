//! Opens the program, and starts it once the editor has sent its breakpoints.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use super::{Adapter, THREAD};
use crate::basic::LAST_LINE;
use crate::emulator::MachineChoice;
use crate::hosts::system::DISK;
use crate::script::Launch;
use crate::session::Session;

/// Gives the machine that `-m` would, with this name or with none.
pub type ChooseMachine = fn(Option<&str>) -> Result<MachineChoice>;

/// The arguments of `launch`. An editor's template may give text where a number or a list is meant.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Arguments {
    program: Option<PathBuf>,
    labels: Value,
    machine: Value,
    run: Value,
    stop_on_entry: bool,
    headless: bool,
    /// The folder from which the files are named.
    cwd: PathBuf,
}

pub struct Launching {
    choose_machine: ChooseMachine,
    arguments: Option<Arguments>,
    /// The editor has sent all its breakpoints.
    pub is_configured: bool,
    /// The program has been opened, and has yet to be set off.
    is_due: bool,
    /// A program that wants a window, and has yet to be given one.
    for_window: Option<PathBuf>,
    /// The program has just been ended, so any window is to close.
    pub has_ended: bool,
}

impl Launching {
    pub fn new(choose_machine: ChooseMachine) -> Self {
        Self {
            choose_machine,
            arguments: None,
            is_configured: false,
            is_due: false,
            for_window: None,
            has_ended: false,
        }
    }

    /// Returns whether there was a program to end.
    pub fn end(&mut self) -> bool {
        (self.is_due, self.has_ended) = (false, true);
        self.arguments.take().is_some()
    }
}

impl Arguments {
    fn path(&self, name: &Path) -> PathBuf {
        self.cwd.join(name)
    }

    fn labels(&self) -> Result<Vec<PathBuf>> {
        let names: Vec<PathBuf> = match &self.labels {
            Value::Null => Vec::new(),
            Value::String(name) => vec![name.into()],
            list => from_value(list.clone()).context("`labels` must be a list of files")?,
        };
        Ok(names
            .iter()
            .filter(|name| !name.as_os_str().is_empty())
            .map(|name| self.path(name))
            .collect())
    }

    /// Whether to RUN the program, and from which line.
    fn run(&self) -> Result<Option<Option<u16>>> {
        Ok(match as_text(&self.run).as_deref() {
            None | Some("false") => None,
            Some("true") => Some(None),
            Some(line) => match line.parse() {
                Ok(line @ ..=LAST_LINE) => Some(Some(line)),
                _ => bail!("`run` must be true, or a line from 0 to {LAST_LINE}"),
            },
        })
    }
}

fn as_text(value: &Value) -> Option<String> {
    Some(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        .filter(|text| !value.is_null() && !text.is_empty())
}

impl Adapter {
    /// Returns the program, once, if it has been launched and is to be played in a window.
    pub fn take_wish_for_window(&mut self) -> Option<PathBuf> {
        self.launching.for_window.take()
    }

    /// Opens the program and its labels afresh. With no arguments, the last ones are used.
    pub(super) fn launch(&mut self, new: Option<Value>, session: &mut Session) -> Result<()> {
        let arguments: Arguments = match new {
            Some(new) => from_value(new).context("the arguments of `launch`")?,
            None => self.launching.arguments.clone().context("no program has been launched")?,
        };
        let program =
            arguments.path(arguments.program.as_ref().context("`launch` needs a `program`")?);
        let choice = (self.launching.choose_machine)(as_text(&arguments.machine).as_deref())?;
        let (launch, labels) =
            (Launch::new(DISK, &program, arguments.run()?, false), arguments.labels()?);
        if choice != session.emulator.machine_choice() {
            session.reset(Some(choice));
        }
        session.has_player = !arguments.headless;
        let opened = self.runner.start_again(&labels, &launch, session, &mut self.client);
        opened.inspect_err(|error| self.client.complain(error))?;
        // Going back must not lead into the program as it was before it was rebuilt.
        session.emulator.keep_history();
        self.finish_console_step(Ok(()));
        self.sources.read(session);
        for changed in self.breakpoints.set_again(&self.sources, session) {
            self.client.event("breakpoint", changed);
        }
        if self.launching.arguments.is_none() {
            // Without this, Helix 25.07 does not show the first stop.
            self.client.event("thread", json!({ "reason": "started", "threadId": THREAD }));
        }
        self.launching.for_window = (!arguments.headless).then_some(program);
        (self.launching.arguments, self.launching.is_due) = (Some(arguments), true);
        Ok(())
    }

    pub(super) fn start_when_configured(&mut self, session: &mut Session) {
        if self.launching.is_configured && std::mem::take(&mut self.launching.is_due) {
            let stops_on_entry =
                self.launching.arguments.as_ref().is_some_and(|it| it.stop_on_entry);
            self.start_program(stops_on_entry, session);
        }
    }
}
