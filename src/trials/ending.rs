//! Notices when a program that is being tried comes to an end.

use std::sync::Arc;

use crate::debug::{Observer, Pace, Stops};
use crate::firmware::interpreter::{self, Event};
use crate::firmware::sysvars;
use crate::hardware::machine::Machine;

/// The way in which a program ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Reset,
    /// BASIC reported an error.
    Error,
    /// BASIC reported "0 OK" or "9 STOP statement".
    Orderly,
    /// BASIC stopped because BREAK was pressed.
    Break,
}

/// An observer that stops the machine when it resets, or when BASIC makes a report.
pub struct EndWatcher {
    stops: Arc<Stops>,
    /// Whether the ROM has started up. Until then its own start would be taken for a reset.
    has_booted: bool,
    /// Whether the next report may be the one that ends a typed LOAD, which RUN will follow.
    awaits_run: bool,
    end: Option<End>,
}

impl EndWatcher {
    /// Makes a watcher for a machine that has yet to boot, load a program and run it.
    pub fn from_power_on() -> Self {
        Self { has_booted: false, awaits_run: true, ..Self::of_running_program() }
    }

    pub fn of_running_program() -> Self {
        let stops = Stops::new(&Vec::from_iter(interpreter::end_addresses()));
        Self { stops, has_booted: true, awaits_run: false, end: None }
    }

    pub fn note_boot_is_over(&mut self) {
        self.has_booted = true;
    }

    pub fn end(&self) -> Option<End> {
        self.end
    }
}

impl Observer for EndWatcher {
    fn pace(&self) -> Pace {
        Pace::At(Arc::clone(&self.stops))
    }

    fn stops_before(&mut self, machine: &Machine) -> bool {
        let memory = machine.memory();
        self.end = match interpreter::event(machine) {
            _ if !self.has_booted => None,
            _ if interpreter::is_at_reset(machine) => Some(End::Reset),
            Some(Event::Restart) => Some(End::Reset),
            Some(Event::Report) if sysvars::report_is_error(memory) => Some(End::Error),
            Some(Event::Report) if sysvars::report_is_failure(memory) => Some(End::Break),
            Some(Event::Report) => {
                let ends_load = std::mem::take(&mut self.awaits_run)
                    && sysvars::is_direct_command(memory)
                    && !sysvars::program(memory).is_empty();
                (!ends_load).then_some(End::Orderly)
            }
            Some(Event::Statement) | None => None,
        };
        self.end.is_some()
    }
}
