//! The library's one public type: a Spectrum to drive from a test or a bot.

use std::path::Path;

use anyhow::Result;

use crate::emulator::{Command, MachineChoice};
use crate::emulator::{GameFile, GameId};
use crate::formats::Opened;
use crate::formats::wav::SAMPLE_RATE;
use crate::hardware::audio::{Mixer, Stereo};
use crate::hardware::machine::{self, Picture};
use crate::script::{Collector, Runner, Script};
use crate::session::{Config, MediaFile, Message, OpenMode, Session};
use crate::store::files;

/// The model of Spectrum to emulate.
///
/// ```
/// use spectris::{Model, Spectrum};
///
/// assert!(Spectrum::new(Model::Spectrum128K).text().contains("Tape Loader"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Model {
    /// Starts as a 48K, and changes model when a file is opened that runs better on another.
    Auto,
    /// The 16K of 1982.
    Spectrum16K,
    /// The 48K of 1982.
    Spectrum48K,
    /// The 128K of 1986, with its sound chip.
    Spectrum128K,
    /// Amstrad's grey +2.
    Plus2,
    /// Amstrad's black +2A.
    Plus2A,
    /// The +3, with its disk drive.
    Plus3,
    /// The Russian Pentagon 128. For its disks, first open the TR-DOS ROM.
    Pentagon,
    /// The Pentagon with 512K of memory.
    Pentagon512,
    /// The Pentagon with a megabyte of memory.
    Pentagon1024,
    /// The Timex TC2048, a 48K with more screen modes.
    Tc2048,
}

/// A ZX Spectrum with no window. Time passes only inside its methods, as fast as the host allows,
/// and the same calls always give the same results.
///
/// A clone runs exactly as its original would, so a bot can try out a move on a clone. The clone
/// does not get the original's rewind history, breakpoints or recordings in progress.
///
/// ```
/// use spectris::{Model, Spectrum};
///
/// let mut spectrum = Spectrum::new(Model::Spectrum48K);
/// spectrum.run_steps(["type LET a=6"])?;
/// let mut copy = spectrum.clone();
/// copy.run_steps(["type PRINT a*7"])?;
/// assert!(copy.text().contains("42") && !spectrum.text().contains("42"));
/// # anyhow::Ok(())
/// ```
pub struct Spectrum {
    session: Session,
    runner: Runner,
    host: Collector,
    mixer: Mixer,
}

impl Spectrum {
    /// Switches a Spectrum on, and runs it until it waits for a key.
    ///
    /// ```
    /// let spectrum = spectris::Spectrum::new(spectris::Model::Spectrum48K);
    /// assert!(spectrum.text().contains("© 1982 Sinclair Research Ltd"));
    /// ```
    pub fn new(model: Model) -> Self {
        let machine = match model {
            Model::Auto => MachineChoice::AUTOMATIC,
            Model::Spectrum16K => MachineChoice::fixed(machine::Model::SPECTRUM_16K),
            Model::Spectrum48K => MachineChoice::fixed(machine::Model::SPECTRUM_48K),
            Model::Spectrum128K => MachineChoice::fixed(machine::Model::SPECTRUM_128K),
            Model::Plus2 => MachineChoice::fixed(machine::Model::PLUS_2),
            Model::Plus2A => MachineChoice::fixed(machine::Model::PLUS_2A),
            Model::Plus3 => MachineChoice::fixed(machine::Model::PLUS_3),
            Model::Pentagon => MachineChoice::fixed(machine::Model::PENTAGON),
            Model::Pentagon512 => MachineChoice::fixed(machine::Model::PENTAGON_512),
            Model::Pentagon1024 => MachineChoice::fixed(machine::Model::PENTAGON_1024),
            Model::Tc2048 => MachineChoice::fixed(machine::Model::TC2048),
        };
        let mut spectrum =
            Self::with_session(Session::new(Config { machine, ..Config::default() }));
        spectrum.wait_until_started();
        spectrum
    }

    /// Opens a tape, a disk, a snapshot or any other file, bare or zipped, as the
    /// `spectris` program would. A tape or a listing resets the machine, and a tape is told to load.
    /// `name` is used in messages, and to tell formats apart where the bytes cannot.
    ///
    /// # Errors
    ///
    /// If the file cannot be used, the error says why, and nothing has changed.
    ///
    /// ```
    /// let mut spectrum = spectris::Spectrum::new(spectris::Model::Auto);
    /// spectrum.open("sum.bas", b"10 PRINT 2+2")?;
    /// spectrum.run_steps(["type RUN", "expect 4"])?;
    /// assert!(spectrum.open("empty.tap", b"").is_err());
    /// # anyhow::Ok(())
    /// ```
    pub fn open(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = Path::new(name);
        let Opened { digest, media, .. } = files::parse_media(path, bytes, self.session.reports())?;
        let file = GameFile { id: GameId(digest), path: path.into(), ..GameFile::default() };
        self.session.open(MediaFile { file, media }, OpenMode::Afresh)?;
        self.wait_until_started();
        Ok(())
    }

    /// Runs script steps as the `-e` option does, and returns what they print. `docs/command-line.md`
    /// lists the steps. A step that names a file uses the host's file system.
    ///
    /// # Errors
    ///
    /// If any step cannot be parsed, no step is run. If a step fails, as `expect` can, the later
    /// steps are not run.
    ///
    /// ```
    /// let mut spectrum = spectris::Spectrum::new(spectris::Model::Spectrum48K);
    /// assert_eq!(spectrum.run_steps(["type POKE 40000,7", "peek 40000"])?, "7\n");
    /// assert!(spectrum.run_steps(["expect Game over"]).is_err());
    /// # anyhow::Ok(())
    /// ```
    pub fn run_steps(
        &mut self,
        steps: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<String> {
        let mut script = Script::default();
        steps.into_iter().try_for_each(|step| script.add_step(step.as_ref()))?;
        let ran = self.runner.run_whole(script, &mut self.session, &mut self.host);
        let printed = std::mem::take(&mut self.host.printed);
        ran.map(|()| printed)
    }

    /// Holds keys down. They are `a` to `z`, `0` to `9`, `enter`, `space`, `caps` and `sym`, and the
    /// Kempston joystick's `up`, `down`, `left`, `right` and `fire`, joined by `+`.
    ///
    /// # Errors
    ///
    /// Fails if `keys` contains a name that is not a key's.
    ///
    /// ```
    /// let mut spectrum = spectris::Spectrum::new(spectris::Model::Spectrum48K);
    /// spectrum.run_steps(["type PAUSE 25: PRINT INKEY$: PAUSE 0"])?;
    /// spectrum.hold("caps+q")?;
    /// spectrum.run_frames(50);
    /// assert!(spectrum.text().starts_with('Q'));
    /// # anyhow::Ok(())
    /// ```
    pub fn hold(&mut self, keys: &str) -> Result<()> {
        self.run_steps([format!("hold {keys}")]).map(drop)
    }

    /// Lets go of keys, which are named as for [`hold`](Self::hold). A key is down for at least a
    /// frame, however soon it is released.
    ///
    /// # Errors
    ///
    /// Fails if `keys` contains a name that is not a key's.
    ///
    /// ```
    /// let mut spectrum = spectris::Spectrum::new(spectris::Model::Spectrum48K);
    /// spectrum.hold("7")?;
    /// spectrum.release("7")?;
    /// spectrum.run_frames(100);
    /// assert_eq!(spectrum.text().matches('7').count(), 1);
    /// # anyhow::Ok(())
    /// ```
    pub fn release(&mut self, keys: &str) -> Result<()> {
        self.run_steps([format!("release {keys}")]).map(drop)
    }

    /// Runs the machine for `count` frames. There are about 50 frames in a second.
    ///
    /// ```
    /// let mut spectrum = spectris::Spectrum::new(spectris::Model::Spectrum48K);
    /// // The ROM counts frames at this address.
    /// spectrum.poke(23672, &[0]);
    /// spectrum.run_frames(50);
    /// assert_eq!(spectrum.peek(23672), 50);
    /// ```
    pub fn run_frames(&mut self, count: u32) {
        (0..count).for_each(|_| self.run_frame());
    }

    /// Runs the machine, and returns its sound as 48,000 mono samples a second, from -1 to 1.
    ///
    /// ```
    /// let mut spectrum = spectris::Spectrum::new(spectris::Model::Spectrum48K);
    /// spectrum.run_steps(["type BEEP 5,9"])?;
    /// let samples = spectrum.listen(50);
    /// let waves = samples.windows(2).filter(|pair| pair[0] < 0.1 && pair[1] >= 0.1).count();
    /// assert!(waves.abs_diff(440) < 5);
    /// # anyhow::Ok(())
    /// ```
    pub fn listen(&mut self, frames: u32) -> Vec<f32> {
        let mut samples = Vec::new();
        for _ in 0..frames {
            self.run_frame();
            let emulator = self.session.emulator();
            self.mixer.add_frame(emulator.sound());
            let length = f64::from(SAMPLE_RATE) / emulator.machine().model().frames_per_second();
            samples.extend(self.mixer.render(length).iter().map(|[left, _]| left));
        }
        samples
    }

    /// The screen as 24 lines of up to 32 characters. A shape that is not a character is `▒`.
    ///
    /// ```
    /// let mut spectrum = spectris::Spectrum::new(spectris::Model::Spectrum48K);
    /// spectrum.run_steps(["type PRINT AT 2,1;\"£5\""])?;
    /// assert_eq!(spectrum.text().lines().nth(2), Some(" £5"));
    /// # anyhow::Ok(())
    /// ```
    pub fn text(&self) -> String {
        self.session.screen_text()
    }

    /// The picture with its border, as 240 rows of 320 pixels, each `0xRRGGBB`. This is the next
    /// frame to be drawn, so it shows everything that [`text`](Self::text) reports.
    ///
    /// ```
    /// let mut spectrum = spectris::Spectrum::new(spectris::Model::Spectrum48K);
    /// spectrum.run_steps(["type BORDER 2"])?;
    /// let pixels = spectrum.pixels();
    /// assert_eq!((pixels.len(), pixels[0]), (320 * 240, 0xD70000));
    /// # anyhow::Ok(())
    /// ```
    pub fn pixels(&self) -> Vec<u32> {
        let picture = self.session.next_picture();
        (0..Picture::HEIGHT).flat_map(|y| picture.line(y)).collect()
    }

    /// The byte that the CPU would read at an address.
    ///
    /// ```
    /// // The ROM starts with the instruction DI.
    /// assert_eq!(spectris::Spectrum::new(spectris::Model::Spectrum48K).peek(0), 0xF3);
    /// ```
    pub fn peek(&self, address: u16) -> u8 {
        self.session.emulator().machine().memory().byte(address)
    }

    /// Writes `bytes` to memory, starting at `address`. Writes to the ROM, below 16384, are ignored.
    ///
    /// ```
    /// let mut spectrum = spectris::Spectrum::new(spectris::Model::Spectrum48K);
    /// spectrum.poke(40000, &[1, 2]);
    /// assert_eq!(spectrum.peek(40001), 2);
    /// ```
    pub fn poke(&mut self, address: u16, bytes: &[u8]) {
        self.session.apply(Command::Poke { address, bytes: bytes.into() });
    }

    /// The lines that the `spectris` program would have written to standard error since the last
    /// call: warnings, the machine that was chosen, and where the debugger has stopped.
    ///
    /// ```
    /// let mut spectrum = spectris::Spectrum::new(spectris::Model::Spectrum48K);
    /// spectrum.run_steps(["poke 0 0"])?;
    /// assert!(spectrum.take_messages()[0].contains("in the ROM"));
    /// # anyhow::Ok(())
    /// ```
    pub fn take_messages(&mut self) -> Vec<String> {
        let messages = self.host.messages.drain(..).chain(self.session.reports().take_messages());
        messages.map(|message: Message| message.to_string()).collect()
    }

    fn with_session(mut session: Session) -> Self {
        session.restart_history();
        #[cfg(not(target_family = "wasm"))]
        let host = Collector { files: Some(crate::hosts::system::DISK), ..Collector::default() };
        #[cfg(target_family = "wasm")]
        let host = Collector::default();
        let runner = Runner::new(Script::default(), None);
        Self { session, runner, host, mixer: Mixer::new(SAMPLE_RATE, Stereo::Mono) }
    }

    fn wait_until_started(&mut self) {
        while self.session.is_running_trials() || self.session.emulator().is_starting() {
            self.run_frame();
        }
    }

    fn run_frame(&mut self) {
        let ran = self.session.run_frame();
        self.session.reports().tolerate(ran);
    }
}

impl Clone for Spectrum {
    fn clone(&self) -> Self {
        Self::with_session(self.session.fork())
    }
}

/// Completes any file that a `record` or `trace` step is writing.
impl Drop for Spectrum {
    fn drop(&mut self) {
        let _ = self.runner.finish(&mut self.session, &mut self.host);
    }
}
