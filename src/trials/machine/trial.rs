//! Tries a file on one model of Spectrum, out of sight, to learn whether that model suits it.
//!
//! The file is loaded, and the program is then watched for twenty emulated seconds: does it crash,
//! does it show a picture, and does it use the extra memory or the sound chip? Meanwhile a few keys
//! are pressed, since many programs do little until after "press any key".

use std::sync::Arc;

use super::findings::{FRAMES_IN_USE, Findings, Outcome, RecentLooks};
use super::signs::{self, BankUse};
use crate::emulator::{Command, Emulator, MachineRule, Options, Source, Stroke};
use crate::firmware::rom;
use crate::hardware::machine::{
    AddOnChoice, Key, Machine, Model, RAM_LENGTH, RAM_START, Rom, SCREEN,
};
use crate::trials::SECOND;
use crate::trials::ending::{End, EndWatcher};

const WATCH_TIME: u64 = 20 * SECOND;
/// The longest that a program may spend unpacking between two blocks of the tape, without reading
/// the tape or the keys.
const LONGEST_UNPACKING: u64 = 60 * SECOND;
/// The longest that a trial can last. There has to be a limit, since a tape can loop for ever.
const LONGEST_TRIAL: u64 = 30 * 60 * SECOND;
/// A load is short if the tape plays for fewer frames than this. It then takes no longer than the
/// `WATCH_TIME` for which a trial observes the loaded program.
pub const SHORT_LOAD: u64 = WATCH_TIME;
/// How often the screen and the memory are looked at.
const LOOK_INTERVAL: u64 = SECOND / 2;

/// When each key is pressed, and its legend. SPACE comes last, because it also stops a load.
const KEYS: [(u64, u8); 4] =
    [(7 * SECOND, b'\r'), (10 * SECOND, b'1'), (13 * SECOND, b'0'), (16 * SECOND, b' ')];
const KEY_HELD: u64 = 5;

/// One run of a file on one model of Spectrum.
pub struct Trial {
    emulator: Emulator,
    end_watcher: EndWatcher,
    findings: Findings,
    /// The frames since the loading seemed to be over. The count goes back to zero if more loads.
    watched: u64,
    /// The number of frames that are assumed to have been spent unpacking, or reading a disk.
    unpacking: u64,
    keys_pressed: usize,
    /// Whether the trial has done something that opening the file would not, such as typing RUN.
    has_interfered: bool,
    /// A copy from the last time that the tape stopped before then.
    loaded: Option<Emulator>,
    /// Whether loading that starts after a key press still delays the end of the trial.
    follows_more_loading: bool,
    since_last_look: SinceLastLook,
    /// The looks at which there was a picture, at which it had changed, and at which the AY had
    /// been playing.
    pictures: RecentLooks,
    screen_changes: RecentLooks,
    music: RecentLooks,
    /// The displayed screen and the lowest 48K of RAM, as they were at the last look.
    screen: Vec<u8>,
    ram: Vec<u8>,
}

/// What the program has done since the screen and the memory were last looked at.
#[derive(Default)]
struct SinceLastLook {
    has_read_port: bool,
    has_clicked_speaker: bool,
    has_played_ay: bool,
}

impl Trial {
    /// `opening` is the command that opens the tape, the listing or the disk.
    pub fn new(model: Model, opening: Command, tr_dos: Option<Arc<Rom>>) -> Self {
        // The program gets the add-ons that it asks for, as it will once the machine is chosen.
        let add_on_choice = AddOnChoice { on_demand: true, ..AddOnChoice::default() };
        let options =
            Options { machine_rule: MachineRule::Fixed, add_on_choice, ..Options::default() };
        let mut emulator = Emulator::new(model, rom::AMSTRAD_48, options);
        if let Some(image) = tr_dos {
            emulator.apply(Command::FitTrDos(image));
        }
        let is_disk = matches!(opening, Command::OpenDisk(_));
        emulator.apply(opening);
        if !is_disk {
            emulator.apply(Command::RunWhenLoaded(None));
        }
        Self {
            emulator,
            end_watcher: EndWatcher::from_power_on(),
            findings: Findings::default(),
            watched: 0,
            unpacking: 0,
            keys_pressed: 0,
            has_interfered: false,
            loaded: None,
            follows_more_loading: true,
            since_last_look: SinceLastLook::default(),
            pictures: RecentLooks::default(),
            screen_changes: RecentLooks::default(),
            music: RecentLooks::default(),
            screen: Vec::new(),
            ram: Vec::new(),
        }
    }

    pub fn machine(&self) -> &Machine {
        self.emulator.machine()
    }

    pub fn run_frame(&mut self) {
        let was_playing = self.machine().deck().is_playing();
        self.emulator.run_observed(u64::MAX, &mut self.end_watcher);
        let has_tape_started = !self.machine().deck().is_unplayed();
        self.has_interfered |=
            self.keys_pressed > 0 || has_tape_started && !self.emulator.is_running_program();
        if was_playing && !self.machine().deck().is_playing() && !self.has_interfered {
            self.loaded = Some(self.emulator.fork());
        }
        // TR-DOS starts the BASIC ROM up on its way to the first file.
        let is_starting_disk = self.machine().is_using_drive() && self.watched == 0;
        if is_starting_disk {
            self.end_watcher = EndWatcher::from_power_on();
        }
        if !self.emulator.is_booting() {
            if !is_starting_disk {
                self.end_watcher.note_boot_is_over();
            }
            self.take_notes();
            if !self.is_loading() {
                self.watched += 1;
                if self.watched.is_multiple_of(LOOK_INTERVAL) {
                    self.look();
                }
                self.press_keys();
            }
        }
    }

    /// The machine as far as the trial has loaded it from pulses, with nothing else done to it.
    pub fn take_loaded(&mut self) -> Option<Emulator> {
        self.loaded.take()
    }

    pub fn is_over(&self) -> bool {
        self.end_watcher.end().is_some()
            || self.watched >= WATCH_TIME
            || self.machine().frame() >= LONGEST_TRIAL
    }

    /// Records what the program did in the frame that has just run.
    fn take_notes(&mut self) {
        let machine = self.emulator.machine();
        let sound = self.emulator.sound();
        let plays_ay = signs::plays_ay(sound);
        let findings = &mut self.findings;
        findings.requests = findings.requests | self.emulator.requests();
        findings.screen_mode_frames += u32::from(signs::uses_screen_mode(machine.memory()));
        findings.used_all_ram |= machine.memory().rom_at(0).is_none();
        findings.second_screen_frames += u32::from(signs::uses_second_screen(machine.memory()));
        findings.ay_frames += u32::from(plays_ay);
        findings.tried_ay |= plays_ay || signs::volume_writes(sound) > 0;
        self.since_last_look.has_read_port |= machine.ula_reads() > 0;
        self.since_last_look.has_clicked_speaker |= !sound.steps.is_empty();
        self.since_last_look.has_played_ay |= plays_ay;
    }

    /// Records the state of the screen and the memory, and what has happened since the last look.
    fn look(&mut self) {
        let memory = self.emulator.machine().memory();
        let since = std::mem::take(&mut self.since_last_look);
        let has_screen_changed = replace(&mut self.screen, memory.screen_from(SCREEN.start));
        let has_ram_changed = replace(&mut self.ram, memory.unpaged(RAM_START, RAM_LENGTH));
        let has_made_sound = since.has_clicked_speaker || since.has_played_ay;
        // A program may blank the screen while it loads the part that a key has asked for.
        if !self.emulator.machine().deck().is_playing() {
            self.pictures.push(signs::shows_picture(memory));
        }
        self.screen_changes.push(has_screen_changed);
        self.music.push(since.has_played_ay);
        let findings = &mut self.findings;
        findings.key_reads.push(since.has_read_port);
        findings
            .activity
            .push(since.has_read_port || has_made_sound || has_screen_changed || has_ram_changed);
    }

    /// Whether the frame that has just run was spent loading or unpacking. Such a frame does not
    /// count towards `WATCH_TIME`.
    fn is_loading(&mut self) -> bool {
        let machine = self.emulator.machine();
        if machine.deck().is_playing() {
            self.findings.frames_of_pulses += 1;
            if self.keys_pressed == 0 {
                self.watched = 0;
            }
            return self.follows_more_loading;
        }
        let is_unpacking =
            machine.ula_reads() == 0 && self.findings.ay_frames == 0 && !machine.deck().is_spent();
        let is_busy =
            (is_unpacking || machine.is_using_drive()) && self.unpacking < LONGEST_UNPACKING;
        self.unpacking += u64::from(is_busy);
        is_busy
    }

    fn press_keys(&mut self) {
        for (time, legend) in KEYS {
            let Some(key) = Key::from_legend(legend) else { continue };
            if self.watched == time {
                self.emulator.apply(Command::KeyDown(Source::Script(key), Stroke::keys(key)));
                self.keys_pressed += 1;
                // Instructions may come before the game. After a long load, it is a game's level.
                self.follows_more_loading = self.findings.frames_of_pulses < SHORT_LOAD;
                // A key may make the program clear its banks, so they are counted first.
                self.count_banks();
            } else if self.watched == time + KEY_HELD {
                self.emulator.apply(Command::KeyUp(Source::Script(key)));
            }
        }
    }

    fn count_banks(&mut self) {
        self.findings.banks = self.findings.banks.max(BankUse::of(self.machine().memory()));
        self.findings.used_banks.add(self.emulator.machine());
    }

    /// The findings of a trial that is over.
    pub fn finish(&mut self) -> Findings {
        self.count_banks();
        let end = self.end_watcher.end();
        if end.is_some() {
            self.look();
            // A screen mode that a program leaves on lasts for good.
            self.findings.screen_mode_frames += FRAMES_IN_USE
                * u32::from(signs::uses_screen_mode(self.emulator.machine().memory()));
        }
        let outcome = match end {
            Some(End::Reset | End::Error) if self.keys_pressed == 0 => Outcome::Crashed,
            Some(End::Reset | End::Error) => Outcome::Quit,
            Some(End::Orderly) => Outcome::Ended,
            // The BREAK was the trial's own SPACE, and so says nothing against the machine.
            Some(End::Break) => Outcome::Running,
            None if self.pictures.count() > 0 => Outcome::Running,
            None if self.music.count() > 0 => Outcome::OnlyMusic,
            None => Outcome::Blank,
        };
        let mut findings = std::mem::take(&mut self.findings);
        // A loader that gets no signal reads the port, but it is not reading keys.
        let wants_tape = end.is_none() && self.emulator.is_waiting_for_tape();
        if wants_tape {
            findings.key_reads = RecentLooks::default();
        }
        let is_still = end.is_some() || self.screen_changes.count() == 0;
        let deck = self.emulator.machine().deck();
        Findings {
            outcome,
            ended_early: end.is_some() && self.watched < WATCH_TIME / 2,
            frames_watched: self.watched,
            still_screen: is_still.then(|| std::mem::take(&mut self.screen)),
            percent_loaded: if deck.is_spent() { 100 } else { deck.percent_played().min(99) },
            ..findings
        }
    }
}

/// Makes `copy` equal to `now`, and returns whether it was different.
fn replace(copy: &mut Vec<u8>, now: &[u8]) -> bool {
    let has_changed = copy != now;
    now.clone_into(copy);
    has_changed
}
