//! The command line.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::generate::Generated;
use crate::app::Lead;
use crate::basic::LAST_LINE;
use crate::emulator::names::{MACHINES, machine_named};
use crate::emulator::{MachineChoice, Options};
use crate::hardware::audio::Stereo;
use crate::hardware::machine::{AddOnChoice, Model};
use crate::script;

const EXAMPLES: &str = "\
Examples:
  spectris tetris.tap
  spectris ~/games
  spectris tetris.tap --headless -e 'type RUN 30' -e 'wait 10s' -e text

`spectris help steps` lists the steps that scripts and the debugger take.

Exit status: 0 for success, 1 for a failed expect or check or a time-out, 2 for
bad usage or a file that cannot be used.";

/// A ZX Spectrum. To play, run `spectris tetris.tap` and type RUN 30.
#[derive(Debug, Parser)]
#[command(name = "spectris", version, after_help = EXAMPLES, args_override_self = true, max_term_width = 100)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub subcommand: Option<Subcommand>,

    /// A tape, disk, snapshot, recording, listing, screen, cartridge or .ay file, bare or zipped; tetris.tap and tetris-modern.tap are built in. A folder opens as the library. With none, boot to BASIC
    pub file: Option<PathBuf>,

    /// RUN the program once it has loaded
    #[arg(long, value_name = "LINE", require_equals = true, requires = "file", value_parser = clap::value_parser!(u16).range(..=i64::from(LAST_LINE)))]
    pub run: Option<Option<u16>>,

    /// Open FILE afresh whenever it changes
    #[arg(long, requires = "file")]
    pub watch: bool,

    /// Run at top speed with no window or sound device, and exit after the last step
    #[arg(long, help_heading = "Scripts")]
    pub headless: bool,

    /// Run a step; repeatable. With a window, you take over after the last one
    #[arg(short = 'e', value_name = "STEP", help_heading = "Scripts")]
    pub steps: Vec<String>,

    /// Run steps from a file, one a line; - is standard input
    #[arg(long = "script", value_name = "FILE", help_heading = "Scripts")]
    pub scripts: Vec<PathBuf>,

    /// Emulated seconds that a step may wait for something to happen [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Scripts")]
    pub timeout: Option<f64>,

    /// End with status 1 at any BASIC report but `0 OK` and `9 STOP statement`
    #[arg(long, help_heading = "Scripts")]
    pub fail_on_error: bool,

    /// Copy what the program prints to standard output, and answer `scroll?`
    #[arg(long, help_heading = "Scripts")]
    pub transcript: bool,

    /// Start stopped, at a prompt that takes the same steps; Ctrl+C comes back to it
    #[arg(long, help_heading = "Scripts")]
    pub debug: bool,

    /// Read a symbol file or a source map, and again whenever --watch reopens FILE
    #[arg(long, value_name = "FILE", help_heading = "Scripts")]
    pub labels: Vec<PathBuf>,

    /// Play in the terminal, as happens by itself when there is no display
    #[arg(long, value_name = "MODE", num_args = 0..=1, require_equals = true, default_missing_value = "auto", ignore_case = true, conflicts_with = "headless", help_heading = "Window")]
    pub terminal: Option<crate::hosts::terminal::Mode>,

    /// Speed, as a percentage of a real Spectrum's
    #[arg(long, value_name = "PERCENT|max", default_value = "100", value_parser = speed, help_heading = "Window")]
    pub speed: Speed,

    /// Frames of a game's own delay to hide; auto measures it, and 0 turns this off [default: auto]
    #[arg(long, value_name = "auto|FRAMES", value_parser = lead, help_heading = "Window")]
    pub run_ahead: Option<Lead>,

    /// Size of a Spectrum pixel when the window opens, from 1 to 16 [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=16), help_heading = "Window")]
    pub scale: Option<u8>,

    /// Open no sound device
    #[arg(long, help_heading = "Window")]
    pub no_sound: bool,

    /// Which Spectrum; auto tries the file on each [default: auto]
    #[arg(short, long, ignore_case = true, value_parser = machine(), help_heading = "Machine")]
    pub machine: Option<MachineChoice>,

    /// Start in 48 BASIC with the paging unlocked, as some 128K programs need; implies -m 128
    #[arg(long, help_heading = "Advanced")]
    pub usr0: bool,

    /// The sound chip's channels from left to right, in the window and in `record` [default: mono]
    #[arg(long, value_name = "ORDER", ignore_case = true, help_heading = "Machine")]
    pub stereo: Option<StereoName>,

    /// A disk for the second drive. Unless -m names a machine, it chooses a +3 or a Pentagon
    #[arg(long, value_name = "FILE", help_heading = "Machine")]
    pub disk_b: Option<PathBuf>,

    /// Insert the tape, and leave LOAD "" to you
    #[arg(long, help_heading = "Machine")]
    pub no_auto_load: bool,

    /// Load and save by pulses, even through the ROM
    #[arg(long, help_heading = "Advanced")]
    pub no_traps: bool,

    /// Load at true speed: a tape with stripes and sound, or a disk
    #[arg(long, help_heading = "Machine")]
    pub no_fastload: bool,

    /// The bare 1982 keyboard: no spelled-out keywords, no remembered taps
    #[arg(long, help_heading = "Machine")]
    pub no_key_assist: bool,

    /// Emulate an Issue 2 board, whose EAR bit some early games depend on
    #[arg(long, help_heading = "Advanced")]
    pub issue2: bool,

    /// Emulate a machine whose ULA runs one T-state late
    #[arg(long, help_heading = "Advanced")]
    pub late_timings: bool,

    /// Add a ULAplus, for 64 colours. This and the next four are added on demand, unless -m names a machine
    #[arg(long, help_heading = "Add-ons")]
    pub ulaplus: bool,

    /// Add a Kempston mouse
    #[arg(long, help_heading = "Add-ons")]
    pub kempston_mouse: bool,

    /// Add a second sound chip
    #[arg(long, help_heading = "Add-ons")]
    pub turbosound: bool,

    /// Add a sound chip (an AY) to a 16K or a 48K
    #[arg(long, help_heading = "Add-ons")]
    pub melodik: bool,

    /// Add a ZX Printer
    #[arg(long, help_heading = "Add-ons")]
    pub zxprinter: bool,

    /// Show the snow that a 16K, 48K, 128K or +2 has when I points into contended RAM
    #[arg(long, help_heading = "Add-ons")]
    pub snow: bool,

    /// For benchmarks: keep pixels up to date after every headless frame
    #[arg(long, hide = true, requires = "headless")]
    pub draw_every_frame: bool,

    /// For the desktop's entry, which has no terminal: say in the window why FILE cannot be opened
    #[arg(long, hide = true, conflicts_with = "headless")]
    pub from_desktop: bool,

    /// Use this 16 KiB image in place of the 48K's ROM
    #[arg(long, value_name = "FILE", help_heading = "Advanced")]
    pub rom_48: Option<PathBuf>,

    /// The TR-DOS ROM, for a Pentagon's disks [default: trdos.rom beside the disk, or in the data folder]
    #[arg(long, value_name = "FILE", help_heading = "Machine")]
    pub rom_beta128: Option<PathBuf>,
}

#[derive(Debug, clap::Subcommand)]
pub enum Subcommand {
    /// Print the BASIC in a tape, a disk or a snapshot
    List { file: PathBuf },
    /// Describe a tape's blocks, a disk's files, a snapshot, a recording, music or a POK file
    Info { file: PathBuf },
    /// Write a file in another format, chosen by extension
    #[command(after_help = CONVERSIONS)]
    Convert {
        #[arg(value_name = "IN")]
        input: PathBuf,
        #[arg(value_name = "OUT")]
        output: PathBuf,
        /// The track of an .ay file [default: the one that the file names]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
        track: Option<u16>,
    },
    /// List the steps that scripts and the debugger take
    #[command(after_help = script::help::everything())]
    Steps,
    /// Be an editor's debug adapter, on standard input and output
    Dap,
    /// Be an editor's language server for Sinclair BASIC, on standard input and output
    Lsp {
        /// Some editors always pass this
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print shell completions, the manual page, the files for a desktop, or an extension for VS Code
    Generate { what: Generated },
    /// Add spectris to a Linux desktop's menu, and have a double click open games in it
    InstallDesktop,
    /// Report the mistakes in listings, as file:line:column
    Check {
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        /// Fail on warnings too
        #[arg(long)]
        strict: bool,
    },
}

const CONVERSIONS: &str = "\
A tape or a listing can become .tap, .tzx, .pzx, .csw, .wav or .bas.
A listing can also become a disk that starts it: .dsk, .trd, .scl or .fdi.
A +3's disk can become .dsk or .bas, and a TR-DOS disk .trd, .scl, .fdi or .bas.
Music can become .wav.
A snapshot can become .szx, .z80, .sna, .scr, .png or .bas.
A screen can become .png, .scr or a tape.";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum StereoName {
    Mono,
    Abc,
    Acb,
}

/// The emulation speed as a multiple of a real Spectrum's, or `None` for as fast as possible.
#[derive(Clone, Copy, Debug)]
pub struct Speed(pub Option<f64>);

impl Arguments {
    /// The machine that the flags ask for, which is automatic unless they name one.
    pub fn machine_choice(&self) -> Result<MachineChoice> {
        let MachineChoice { model, rule } = match self.machine {
            choice if self.usr0 && choice.is_none_or(|it| it == MachineChoice::AUTOMATIC) => {
                MachineChoice::fixed(Model::SPECTRUM_128K)
            }
            // Only a 48K would use the ROM.
            None if self.rom_48.is_some() => MachineChoice::fixed(Model::SPECTRUM_48K),
            None => MachineChoice::AUTOMATIC,
            Some(choice) => choice,
        };
        ensure!(
            !self.usr0 || model.hardware.has_paging(),
            "--usr0 needs -m 128, or a later machine"
        );
        let usr_0 = self.usr0 || model.usr_0;
        let model = Model { usr_0, ..model.with_quirks(self.issue2, self.late_timings) };
        Ok(MachineChoice { model, rule })
    }

    /// Whether this is a scripted run (`--headless`, `--debug`, `-e` or `--script`). A scripted run
    /// must give the same result for every user.
    pub fn has_script(&self) -> bool {
        self.headless || self.debug || !self.steps.is_empty() || !self.scripts.is_empty()
    }

    /// Whether the options leave the model to be chosen by the user's settings, or by trying the
    /// file on each model. This is false with `--rom-48`, because only a 48K would use that ROM.
    pub fn leaves_machine_open(&self) -> bool {
        !(self.has_script() || self.machine.is_some() || self.usr0 || self.rom_48.is_some())
    }

    pub fn stereo(&self) -> Option<Stereo> {
        self.stereo.map(|name| match name {
            StereoName::Mono => Stereo::Mono,
            StereoName::Abc => Stereo::Abc,
            StereoName::Acb => Stereo::Acb,
        })
    }

    pub fn options(&self) -> Options {
        Options {
            auto_load: !self.no_auto_load,
            traps: !self.no_traps && !self.no_fastload,
            fast_load: !self.no_fastload,
            key_assist: !self.no_key_assist,
            transcript: self.transcript,
            add_on_choice: AddOnChoice {
                ula_plus: self.ulaplus,
                mouse: self.kempston_mouse,
                turbo_sound: self.turbosound,
                melodik: self.melodik,
                printer: self.zxprinter,
                snow: self.snow,
                on_demand: self.leaves_machine_open(),
            },
            ..Options::default()
        }
    }
}

fn machine() -> impl TypedValueParser<Value = MachineChoice> {
    let names = MACHINES.iter().map(|row| PossibleValue::new(row.name).aliases(row.aliases));
    PossibleValuesParser::new(names).try_map(|name| machine_named(&name).ok_or("no such machine"))
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    script::seconds(text.strip_suffix('s').unwrap_or(text)).ok_or("give a number of seconds")
}

fn lead(text: &str) -> Result<Lead, String> {
    Lead::named(text).ok_or_else(|| format!("give {}", Lead::VALID))
}

fn speed(text: &str) -> Result<Speed, &'static str> {
    if text.eq_ignore_ascii_case("max") {
        return Ok(Speed(None));
    }
    match text.strip_suffix('%').unwrap_or(text).parse::<f64>() {
        Ok(percent) if (1.0..=1e6).contains(&percent) => Ok(Speed(Some(percent / 100.0))),
        _ => Err("give a percentage from 1 to 1000000, or max"),
    }
}
