//! The file on the command line: opened, perhaps run, and perhaps opened again when it changes.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::opening::{self, Manner, Opening};
use crate::basic::Mistakes;
use crate::emulator::{Command, Emulator};
use crate::files::Watcher;
use crate::{console, diagnostics};

pub struct Launch {
    path: PathBuf,
    /// With the line, if one was given.
    run: Option<Option<u16>>,
    watcher: Option<Watcher>,
    /// Why a watched file cannot be used just now, in few words.
    problem: Option<String>,
}

impl Launch {
    pub fn new(path: &Path, run: Option<Option<u16>>, watch: bool) -> Self {
        Self {
            path: path.to_owned(),
            run,
            watcher: watch.then(|| Watcher::new(path)),
            problem: None,
        }
    }

    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }

    pub(super) fn is_due_again(&mut self) -> bool {
        self.watcher.as_mut().is_some_and(Watcher::has_changed)
    }

    /// The command that follows the opening, for `--run`.
    pub(super) fn run_command(&self) -> Option<Command> {
        self.run.map(Command::RunWhenLoaded)
    }

    /// What is wrong with a watched file is shown, and then nothing is returned.
    pub(super) fn open(&mut self, emulator: &mut Emulator) -> Result<Option<Opening>> {
        self.problem = None;
        match opening::open(emulator, &self.path, Manner::Afresh) {
            Ok(opening) => Ok(Some(opening)),
            Err(error) if self.watcher.as_ref().is_some_and(Watcher::has_file) => {
                diagnostics::lines(&error).into_iter().for_each(console::line);
                let name = self.path.file_name().unwrap_or_default().display();
                let gap = if error.is::<Mistakes>() { "" } else { " " };
                self.problem = Some(format!("{name}:{gap}{}", error.root_cause()));
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}
