//! Tries a file on one model of Spectrum, out of sight, to learn whether that model suits it.
//!
//! The file is loaded, and the program is then watched for twenty emulated seconds: does it crash,
//! and does it use the extra memory or the sound chip? Meanwhile a few keys are pressed, since many
//! programs do little until after "press any key".

use std::sync::Arc;

use super::findings::{Findings, Outcome};
use crate::debug::{Observer, Pace, Stops};
use crate::emulator::{Command, Emulator, MachineRule, Options, Source, Stroke};
use crate::firmware::interpreter::{self, Event};
use crate::firmware::{rom, sysvars};
use crate::hardware::audio::{Ay, Sound};
use crate::hardware::machine::{AddOnChoice, Key, Machine, Memory, Model, SCREEN};

/// The frames in a second. All times in this file are in frames.
const SECOND: u64 = 50;
const WATCH_TIME: u64 = 20 * SECOND;
/// The longest that a program can show no sign of life without being taken to have crashed.
const LONGEST_LULL: u64 = 4 * SECOND;
/// The longest that a program may spend unpacking between two blocks of the tape, with no sign of
/// life.
const LONGEST_UNPACKING: u64 = 60 * SECOND;
/// The longest that a trial can last. There has to be a limit, since a tape can loop for ever.
const LONGEST_TRIAL: u64 = 30 * 60 * SECOND;
/// The number of frames of pulses below which a load is short: trying it takes no longer than
/// watching the program does.
pub const SHORT_LOAD: u64 = WATCH_TIME;
/// How often the screen and the banks are looked at.
const LOOK_INTERVAL: u64 = SECOND / 2;

/// When each key is pressed. SPACE comes last, because it also stops a load.
const KEYS: [(u64, u8); 4] =
    [(7 * SECOND, b'\r'), (10 * SECOND, b'1'), (13 * SECOND, b'0'), (16 * SECOND, b' ')];
const KEY_HELD: u64 = 5;

/// The banks that a 48K lacks, with how much of each is the program's. The 128K's editor keeps its
/// own variables in the rest of bank 7.
const EXTRA_BANKS: [(usize, usize); 5] =
    [(1, 0x4000), (3, 0x4000), (4, 0x4000), (6, 0x4000), (7, 0x2800)];
/// The banks that the 128K's ROM pages in for its own use, 0 and 7, as a bit for each.
const ROMS_OWN_BANKS: u8 = 1 << 0 | 1 << 7;
/// The number of volume changes in one frame that counts as playing a sample.
const SAMPLE_WRITES: usize = 16;

/// Stops the machine when it resets, or when BASIC makes a report.
struct EndWatcher {
    stops: Arc<Stops>,
    /// Whether the ROM has started up. Until then its own start would be taken for a reset.
    has_booted: bool,
    /// Whether the next report may be the one that ends the LOAD, after which we type RUN.
    awaits_run: bool,
    end: Option<End>,
}

/// The way in which a program ended.
#[derive(Clone, Copy)]
enum End {
    Reset,
    Error,
    Orderly,
}

impl EndWatcher {
    fn new() -> Self {
        Self {
            stops: Stops::new(&Vec::from_iter(interpreter::end_addresses())),
            has_booted: false,
            awaits_run: true,
            end: None,
        }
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

/// One run of a file on one model of Spectrum.
pub struct Trial {
    emulator: Emulator,
    end_watcher: EndWatcher,
    findings: Findings,
    /// The frames since the loading seemed to be over. This goes back to zero if more loads.
    watched: u64,
    /// The number of frames that are assumed to have been spent unpacking.
    unpacking: u64,
    keys_pressed: usize,
    /// Whether loading that starts after a key press still delays the end of the trial.
    follows_more_loading: bool,
    /// The frames at which the program last read the ULA's port, made a sound, and changed the
    /// screen.
    last_read: u64,
    last_sound: u64,
    last_change: u64,
    screen: Vec<u8>,
}

impl Trial {
    /// `opening` is the command that opens the tape or the listing.
    pub fn new(model: Model, opening: Command) -> Self {
        // The program gets the add-ons that it asks for, as it will once the machine is chosen.
        let add_on_choice = AddOnChoice { on_demand: true, ..AddOnChoice::default() };
        let options =
            Options { machine_rule: MachineRule::Fixed, add_on_choice, ..Options::default() };
        let mut emulator = Emulator::new(model, rom::AMSTRAD_48, options);
        emulator.apply(opening);
        emulator.apply(Command::RunWhenLoaded(None));
        Self {
            emulator,
            end_watcher: EndWatcher::new(),
            findings: Findings::default(),
            watched: 0,
            unpacking: 0,
            keys_pressed: 0,
            follows_more_loading: true,
            last_read: 0,
            last_sound: 0,
            last_change: 0,
            screen: Vec::new(),
        }
    }

    pub fn machine(&self) -> &Machine {
        self.emulator.machine()
    }

    /// Runs one frame. Returns the findings once the trial is over.
    pub fn run_frame(&mut self) -> Option<Findings> {
        self.emulator.run_observed(u64::MAX, &mut self.end_watcher);
        self.end_watcher.has_booted |= !self.emulator.is_booting();
        if self.end_watcher.has_booted {
            self.take_notes();
            if !self.is_loading() {
                self.watched += 1;
                self.press_keys();
            }
        }
        let is_over = self.end_watcher.end.is_some()
            || self.watched >= WATCH_TIME
            || self.machine().frame() >= LONGEST_TRIAL;
        is_over.then(|| self.finish())
    }

    /// Records what the program did in the frame that has just run.
    fn take_notes(&mut self) {
        let machine = self.emulator.machine();
        let sound = self.emulator.sound();
        let now = machine.frame();
        let memory = machine.memory();
        let findings = &mut self.findings;
        findings.tried_to_page |= self.emulator.banks_asked_for() & !ROMS_OWN_BANKS != 0;
        findings.second_screen_frames += u32::from(memory.paging().shows_second_screen());
        findings.ay_frames += u32::from(has_ay(sound));
        findings.tried_ay |= has_ay(sound) || volume_writes(sound) > 0;
        if machine.ula_reads() > 0 {
            self.last_read = now;
        }
        if has_ay(sound) || !sound.steps.is_empty() {
            self.last_sound = now;
        }
        if now.is_multiple_of(LOOK_INTERVAL) || self.end_watcher.end.is_some() {
            findings.bank_bytes = findings.bank_bytes.max(bytes_in_extra_banks(memory));
            if memory.screen_from(SCREEN.start) != self.screen {
                memory.screen_from(SCREEN.start).clone_into(&mut self.screen);
                self.last_change = now;
            }
        }
    }

    /// Whether the frame that has just run was spent loading or unpacking. Such a frame does not
    /// count towards `WATCH_TIME`.
    fn is_loading(&mut self) -> bool {
        let deck = self.emulator.machine().deck();
        let now = self.emulator.machine().frame();
        if deck.is_playing() {
            self.findings.frames_of_pulses += 1;
            if self.keys_pressed == 0 {
                self.watched = 0;
            }
            return self.follows_more_loading;
        }
        let is_unpacking = self.last_read < now
            && self.findings.ay_frames == 0
            && self.unpacking < LONGEST_UNPACKING
            && !deck.is_spent();
        self.unpacking += u64::from(is_unpacking);
        is_unpacking
    }

    fn press_keys(&mut self) {
        for (time, legend) in KEYS {
            let Some(key) = Key::all().find(|key| key.legend() == legend) else { continue };
            if self.watched == time {
                self.emulator.apply(Command::KeyDown(Source::Script(key), Stroke::keys(key)));
                self.keys_pressed += 1;
                // Instructions may come before the game. After a long load, it is a game's level.
                self.follows_more_loading = self.findings.frames_of_pulses < SHORT_LOAD;
            } else if self.watched == time + KEY_HELD {
                self.emulator.apply(Command::KeyUp(Source::Script(key)));
            }
        }
    }

    fn finish(&mut self) -> Findings {
        let machine = self.emulator.machine();
        let is_recent = |frame: u64| machine.frame() - frame < LONGEST_LULL;
        let is_alive =
            [self.last_read, self.last_sound, self.last_change].into_iter().any(is_recent);
        let outcome = match self.end_watcher.end {
            None if is_alive => Outcome::Running,
            Some(End::Orderly) => Outcome::Ended,
            Some(End::Reset | End::Error) if self.keys_pressed > 0 => Outcome::Ended,
            None | Some(End::Reset | End::Error) => Outcome::Crashed,
        };
        let is_still = outcome != Outcome::Running || !is_recent(self.last_change);
        Findings {
            outcome,
            is_responsive: is_recent(self.last_read),
            still_screen: is_still.then(|| std::mem::take(&mut self.screen)),
            used_whole_tape: machine.deck().is_spent(),
            ..std::mem::take(&mut self.findings)
        }
    }
}

/// Whether an AY could be heard in a frame, playing notes or a sample.
fn has_ay(sound: &Sound) -> bool {
    sound.chips.iter().filter_map(|chip| chip.start).any(|chip| chip.is_audible())
        || volume_writes(sound) >= SAMPLE_WRITES
}

/// How many times in a frame a channel of an AY was set to a volume above zero.
fn volume_writes(sound: &Sound) -> usize {
    let writes = sound.chips.iter().flat_map(|chip| &chip.writes);
    writes.filter(|write| Ay::is_volume_above_zero(write.register, write.value)).count()
}

fn bytes_in_extra_banks(memory: &Memory) -> usize {
    let used =
        |(bank, length)| memory.bank(bank)[..length].iter().filter(|&&byte| byte != 0).count();
    EXTRA_BANKS.into_iter().map(used).sum()
}
