//! The file on the command line: opened, perhaps run, and perhaps opened again when it changes.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::host::Host;
use crate::basic::Mistakes;
use crate::emulator::{GameFile, MachineChoice};
use crate::session::{Event, OpenMode, Session};
use crate::store;
use crate::store::files::{self, Files, Watcher};
use crate::text::diagnostics;

/// A callback that returns the machine that the player has chosen for a game, or `None` if they
/// have not chosen one.
pub type PickedMachine = Box<dyn Fn(&GameFile) -> Option<MachineChoice>>;

pub struct Launch {
    files: Files,
    pub(super) path: PathBuf,
    /// Whether to RUN the program once it has loaded: `None` for no, `Some(None)` for a plain RUN,
    /// and `Some(Some(line))` to run from that line.
    run: Option<Option<u16>>,
    watcher: Option<Watcher>,
    picked_machine: Option<PickedMachine>,
}

impl Launch {
    pub fn new(files: Files, path: &Path, run: Option<Option<u16>>, watch: bool) -> Self {
        let watcher = watch.then(|| Watcher::new(files, path));
        Self { files, path: path.to_owned(), run, watcher, picked_machine: None }
    }

    pub fn with_picked_machine(self, picked_machine: Option<PickedMachine>) -> Self {
        Self { picked_machine, ..self }
    }

    /// Whether the file is being watched, and has changed.
    pub(super) fn is_due_again(&mut self, host: &dyn Host) -> bool {
        self.watcher.as_mut().is_some_and(|watcher| watcher.has_changed(host.now()))
    }

    /// Opens the file, and returns whether that succeeded. If the file is being watched for
    /// changes, an error in it is printed and gives `Ok(false)`, so that the user can fix the file
    /// and save it again.
    pub(super) fn open(&self, session: &mut Session) -> Result<bool> {
        let problem = match self.open_afresh(session) {
            Ok(()) => {
                if let Some(line) = self.run {
                    session.run_when_loaded(line);
                }
                None
            }
            Err(error) if self.watcher.as_ref().is_some_and(Watcher::has_file) => {
                for line in diagnostics::lines(&error) {
                    session.reports().print(line);
                }
                let gap = if error.is::<Mistakes>() { "" } else { " " };
                Some(format!("{}:{gap}{}", files::name(&self.path), error.root_cause()))
            }
            Err(error) => return Err(error),
        };
        let is_open = problem.is_none();
        session.reports().emit(Event::WatchedFileRead(problem));
        Ok(is_open)
    }

    fn open_afresh(&self, session: &mut Session) -> Result<()> {
        let file = store::read_game(self.files, &self.path, session.reports())?;
        let picked = self.picked_machine.as_ref().and_then(|picked| picked(&file.file));
        store::open_read(self.files, file, picked.map_or(OpenMode::Afresh, OpenMode::On), session)
    }
}
