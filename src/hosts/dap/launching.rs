//! Opens the program, and starts it once the editor has sent its breakpoints.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use super::{Adapter, THREAD};
use crate::basic::LAST_LINE;
use crate::emulator::MachineChoice;
use crate::emulator::names::{MACHINES, machine_named};
use crate::hosts::system::DISK;
use crate::script::Launch;
use crate::session::Session;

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
    /// The folder against which relative paths in `program` and `labels` are resolved.
    cwd: PathBuf,
}

#[derive(Default)]
pub struct Launching {
    arguments: Option<Arguments>,
    /// Whether the editor has sent `configurationDone`, which follows all its initial breakpoints.
    pub is_configured: bool,
    /// Whether the program has been opened, but not yet started.
    needs_start: bool,
    /// The path of a newly launched program that needs a window. `take_window_request` clears it.
    for_window: Option<PathBuf>,
    /// Whether the program has just been ended, in which case its window must close.
    pub has_ended: bool,
}

impl Launching {
    /// Marks the program as ended. Returns false if none had been launched.
    pub fn end(&mut self) -> bool {
        self.needs_start = false;
        self.has_ended = true;
        self.arguments.take().is_some()
    }
}

impl Arguments {
    fn path(&self, name: &Path) -> PathBuf {
        self.cwd.join(name)
    }

    /// The machine that the launch request names, or else the automatic choice.
    fn machine(&self) -> Result<MachineChoice> {
        let Some(name) = as_text(&self.machine) else { return Ok(MachineChoice::AUTOMATIC) };
        let names: Vec<&str> = MACHINES.iter().map(|row| row.name).collect();
        machine_named(&name)
            .with_context(|| format!("`machine` must be one of {}", names.join(", ")))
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

    /// Parses the `run` argument. `None` means do not RUN, `Some(None)` means RUN from the start,
    /// and `Some(Some(line))` means RUN from that line.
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

/// An argument as text, whatever its JSON type. An empty string counts as no argument.
fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) if text.is_empty() => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}

impl Adapter {
    /// Takes the path of a program that has just been launched, if it is to run in a window.
    pub fn take_window_request(&mut self) -> Option<PathBuf> {
        self.launching.for_window.take()
    }

    /// Opens the program and reads its label files. `new` holds the arguments of `launch`, or is
    /// `None` to reuse those of the last launch.
    pub(super) fn launch(&mut self, new: Option<Value>, session: &mut Session) -> Result<()> {
        let arguments: Arguments = match new {
            Some(new) => from_value(new).context("the arguments of `launch`")?,
            None => self.launching.arguments.clone().context("no program has been launched")?,
        };
        let program =
            arguments.path(arguments.program.as_ref().context("`launch` needs a `program`")?);
        let choice = arguments.machine()?;
        let launch = Launch::new(DISK, &program, arguments.run()?, false);
        let labels = arguments.labels()?;
        if choice != session.emulator().machine_choice() {
            session.reset(Some(choice));
        }
        session.set_has_player(!arguments.headless);
        let opened = self.runner.start_again(&labels, &launch, session, &mut self.client);
        opened.inspect_err(|error| self.client.show_error(error))?;
        // Clear the rewind history, so that stepping back cannot reach an older build of the program.
        session.restart_history();
        self.finish_console_step(Ok(()));
        self.sources.read(session);
        for changed in self.breakpoints.set_again(&self.sources, session) {
            self.client.event("breakpoint", changed);
        }
        if self.launching.arguments.is_none() {
            // Without this `thread` event, the Helix editor (25.07) does not show the first stop.
            self.client.event("thread", json!({ "reason": "started", "threadId": THREAD }));
        }
        self.launching.for_window = (!arguments.headless).then_some(program);
        self.launching.arguments = Some(arguments);
        self.launching.needs_start = true;
        Ok(())
    }

    pub(super) fn start_when_configured(&mut self, session: &mut Session) {
        if self.launching.is_configured && std::mem::take(&mut self.launching.needs_start) {
            let stops_on_entry =
                self.launching.arguments.as_ref().is_some_and(|it| it.stop_on_entry);
            self.start_program(stops_on_entry, session);
        }
    }
}
