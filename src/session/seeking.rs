//! Finds a tape for a program that is waiting at the end of the one in the deck.
//!
//! The tapes that might help are tried in turn, on copies of the machine: what SAVE wrote, the next
//! side, the same tape from its start, and then the other sides. The first that lets the program go
//! on is put in the deck. The emulator stands still meanwhile.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::reports::{Event, Reports};
use crate::emulator::{Command, Emulator, GameFile, Play, TapeRequest};
use crate::firmware::loader;
use crate::formats::info;
use crate::hardware::tape::Tape;
use crate::trials::tape::{self, Cue, Prospect, Role, TapeTrial};

/// How often the program is asked whether it is waiting for a tape, in frames.
const CHECK_INTERVAL: u64 = 25;
/// The number of checks in a row that must find the program waiting, before the search starts. That
/// leaves a game's "turn the tape over" on the screen for a second.
const CHECKS_BEFORE_SEARCH: u32 = 3;
/// Telling a loader from a loop that waits for a key is slow. So while the CPU stays within this
/// many bytes of such a loop, it is examined only once in this many frames.
const KEY_LOOP_REACH: u16 = 32;
const KEY_LOOP_INTERVAL: u64 = 16 * CHECK_INTERVAL;

/// Where a session looks for tapes. A session has no disk, so the layer that has one provides this.
pub trait TapeSource: Send {
    /// The files that may hold what `request` wants, the likeliest first.
    fn candidates(&self, request: TapeRequest, play: &Play) -> Vec<(Role, PathBuf)>;
    /// Reads one of the candidates. Returns `None` if it cannot be read, or is not a tape.
    fn read(&self, path: &Path) -> Option<(GameFile, Tape)>;
}

#[derive(Default)]
pub struct TapeSeeker {
    source: Option<Box<dyn TapeSource>>,
    /// The number of checks in a row that have found the program waiting.
    checks: u32,
    /// The address of the loop that was last found to be waiting for a key, and not for a tape.
    key_loop: Option<u16>,
    search: Option<Search>,
    /// A sentence that says what the program is waiting for, once no tape has been found for it.
    unmet_request: Option<String>,
}

struct Search {
    request: TapeRequest,
    /// The tapes that have yet to be looked at. The tape in the deck has no path.
    candidates: VecDeque<(Role, Option<PathBuf>)>,
    trial: Option<(Box<TapeTrial>, Found)>,
}

/// A tape that may have what is wanted.
struct Found {
    role: Role,
    /// The tape's file, unless it is the tape in the deck.
    file: Option<GameFile>,
    cue: Cue,
}

impl TapeSeeker {
    pub fn has_source(&self) -> bool {
        self.source.is_some()
    }

    pub fn set_source(&mut self, source: Box<dyn TapeSource>) {
        self.source = Some(source);
    }

    /// Gives up any search, because the machine or its tape has been changed.
    pub fn cancel(&mut self) {
        *self = Self { source: self.source.take(), ..Self::default() };
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// A short description of the search's progress, while a tape is being tried.
    pub fn progress(&self) -> Option<String> {
        let (trial, _) = self.search.as_ref()?.trial.as_ref()?;
        Some(format!("Looking for the next part: {}%", trial.percent_played()))
    }

    pub fn unmet_request(&self) -> Option<&str> {
        self.unmet_request.as_deref()
    }

    /// Starts a search once the program has waited long enough. Call it after each whole frame.
    pub fn watch(&mut self, emulator: &Emulator, has_player: bool) {
        if !emulator.machine().frame().is_multiple_of(CHECK_INTERVAL) {
            return;
        }
        if !self.is_waiting(emulator, has_player) {
            self.checks = 0;
            self.unmet_request = None;
            return;
        }
        self.checks = self.checks.saturating_add(1);
        if self.checks == CHECKS_BEFORE_SEARCH {
            let request = emulator.tape_request();
            let candidates = self.candidates(request, emulator);
            self.search = Some(Search { request, candidates, trial: None });
        }
    }

    /// Does one frame's worth of the search, and acts on its result if it has ended.
    pub fn search(&mut self, emulator: &mut Emulator, reports: &mut Reports) {
        let Some(mut search) = self.search.take() else { return };
        if let Some((mut trial, found)) = search.trial.take() {
            match trial.run_frame() {
                Some(true) => return self.use_tape(found, emulator, reports),
                Some(false) => {}
                None => search.trial = Some((trial, found)),
            }
        } else if let Some((role, path)) = search.candidates.pop_front() {
            if let Some((file, tape)) = self.read(path.as_deref(), emulator) {
                match tape::prospect(search.request, &tape, role) {
                    Prospect::Useless => {}
                    Prospect::Certain(cue) => {
                        return self.use_tape(Found { role, file, cue }, emulator, reports);
                    }
                    Prospect::WorthTrying(cue) => {
                        let trial = Box::new(TapeTrial::new(emulator, &cue, role));
                        search.trial = Some((trial, Found { role, file, cue }));
                    }
                }
            }
        } else {
            let message = unmet_message(search.request, emulator);
            reports.note(&message);
            self.unmet_request = Some(message);
            return;
        }
        self.search = Some(search);
    }

    fn is_waiting(&mut self, emulator: &Emulator, has_player: bool) -> bool {
        let machine = emulator.machine();
        if !machine.deck().is_at_end() || emulator.playback().is_some() {
            return false;
        }
        // A script that has had no tape has none to be found, so only the ROM's loader is worth the
        // slow check.
        if !has_player && machine.deck().tape().is_none() && !loader::is_running(machine) {
            return false;
        }
        let pc = machine.cpu.pc();
        if self.key_loop.is_some_and(|address| address.abs_diff(pc) <= KEY_LOOP_REACH)
            && !machine.frame().is_multiple_of(KEY_LOOP_INTERVAL)
        {
            return false;
        }
        let is_waiting = emulator.is_waiting_for_tape();
        self.key_loop = (!is_waiting && emulator.is_polling()).then_some(pc);
        is_waiting
    }

    /// The tapes to look at, in order. There are none if the user has asked to work the deck.
    fn candidates(
        &self,
        request: TapeRequest,
        emulator: &Emulator,
    ) -> VecDeque<(Role, Option<PathBuf>)> {
        let files = self.source.iter().flat_map(|it| it.candidates(request, emulator.play()));
        let mut candidates = Vec::from_iter(files.map(|(role, path)| (role, Some(path))));
        candidates.push((Role::InDeck, None));
        candidates.retain(|(role, _)| emulator.options().auto_load || *role == Role::Saved);
        candidates.sort_by_key(|(role, _)| *role);
        candidates.into()
    }

    /// Reads the candidate at `path`, or gives the tape in the deck if there is no path.
    fn read(
        &self,
        path: Option<&Path>,
        emulator: &Emulator,
    ) -> Option<(Option<GameFile>, Arc<Tape>)> {
        let in_deck = emulator.machine().deck().tape();
        let Some(path) = path else { return Some((None, Arc::clone(in_deck?))) };
        let (file, tape) = self.source.as_ref()?.read(path)?;
        // A snapshot may have brought another side into the deck than the one that was opened.
        in_deck.is_none_or(|in_deck| **in_deck != tape).then(|| (Some(file), Arc::new(tape)))
    }

    fn use_tape(&mut self, found: Found, emulator: &mut Emulator, reports: &mut Reports) {
        reports.emit(Event::TapeFound(found.description()));
        found.cue.commands.into_iter().for_each(|command| emulator.apply(command));
        if let Some(file) = found.file
            && found.role != Role::Saved
        {
            emulator.apply(Command::SetSide(Arc::new(file)));
        }
        // A notice would be about starting the tape, which was not asked for.
        emulator.take_notices();
        self.cancel();
    }
}

impl Found {
    /// Says what is being done with the tape, as a sentence without its capital.
    fn description(&self) -> String {
        let name = self.file.as_ref().and_then(|file| file.exact_path.file_name());
        match (self.role, name.map(|name| name.display())) {
            (Role::Saved, Some(name)) => format!("loading from {name}"),
            (_, Some(name)) => format!("put in {name}, which has the part that the game wants"),
            _ if self.cue.block == 0 => "rewound the tape for the game".to_owned(),
            _ => "wound the tape back to the part that the game wants".to_owned(),
        }
    }
}

/// Says what is being waited for, as a sentence without its capital.
fn unmet_message(request: TapeRequest, emulator: &Emulator) -> String {
    let has_tape = emulator.machine().deck().tape().is_some();
    let name = match request {
        TapeRequest::TypedFile(file) | TapeRequest::File(file) => file.name,
        TapeRequest::Block(_) => None,
    };
    match (request, name.map(|name| info::plain_name(&name))) {
        (TapeRequest::TypedFile(_), Some(name)) => {
            format!("there is no tape with \"{name}\" on it, and LOAD is waiting for a tape")
        }
        (TapeRequest::TypedFile(_), None) if !has_tape => {
            "there is no tape in the deck, and LOAD is waiting for a tape".to_owned()
        }
        (TapeRequest::TypedFile(_), None) => {
            "this tape has no such file, and LOAD is waiting for a tape".to_owned()
        }
        (_, Some(name)) => format!("the game is waiting for a tape with \"{name}\" on it"),
        (_, None) => "the game is waiting for a tape".to_owned(),
    }
}
