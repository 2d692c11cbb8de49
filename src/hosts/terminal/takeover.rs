//! Takes over the terminal for a while, and gives it back as it was, even after a panic.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, Once};
use std::time::{Duration, Instant};

use termina::escape::csi::{Csi, Device};
use termina::{Event, EventReader, PlatformTerminal, Terminal};

use super::images::{self, Protocol};
use super::link::Link;
use super::probe::Abilities;
use crate::hosts::system::console;

/// Switches to the alternate screen, hides the cursor, turns wrapping off, and asks for pastes and
/// changes of focus to be reported.
const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h\x1b[?1004h";
/// Undoes `ENTER`. It first ends any image that was cut short, and any synchronised update.
const LEAVE: &str = "\x1b\\\x1b[?2026l\x1b[m\x1b[?1004l\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";
/// The escape sequences that save the keyboard's flags, and restore them.
const PUSH_KEYBOARD: &str = "\x1b[>0u";
const POP_KEYBOARD: &str = "\x1b[<u";
/// How long to wait, when restoring the terminal, for it to acknowledge the remaining output.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(2);
const USUAL_SIZE: (usize, usize) = (80, 24);
/// The cell width and height in pixels to assume if the terminal reports none. This is a VT340's
/// cell size.
const USUAL_CELL_SIZE: (usize, usize) = (10, 20);
/// The most columns, and the most rows, of a terminal that are used.
const LARGEST_SIZE: usize = 1000;

/// The terminal, and the escape sequence that restores it, for the panic hook.
static RESTORE_ON_PANIC: Mutex<Option<(PlatformTerminal, String)>> = Mutex::new(None);
static HAS_PANICKED: AtomicBool = AtomicBool::new(false);

pub struct Takeover {
    pub link: Link,
    terminal: PlatformTerminal,
    reader: EventReader,
    restore_sequence: String,
    cell_size: Option<(usize, usize)>,
}

impl Takeover {
    pub fn start(abilities: Abilities, protocol: Option<Protocol>) -> io::Result<Self> {
        let [push, pop] =
            if abilities.reports_releases { [PUSH_KEYBOARD, POP_KEYBOARD] } else { [""; 2] };
        let restore_sequence =
            format!("{}{pop}{LEAVE}", protocol.map_or(String::new(), images::removal));
        // Open all the handles before entering raw mode. Each `PlatformTerminal` saves the
        // terminal's mode when it is created, and restores that mode when it is dropped.
        let mut terminal = PlatformTerminal::new()?;
        let for_link = PlatformTerminal::new()?;
        prepare_for_panic(PlatformTerminal::new()?, restore_sequence.clone());
        terminal.enter_raw_mode()?;
        console::hold_output();
        let mut link = Link::start(for_link, abilities.answers);
        link.send(format!("{ENTER}{push}").into());
        Ok(Self {
            link,
            reader: terminal.event_reader(),
            terminal,
            restore_sequence,
            cell_size: abilities.cell_size,
        })
    }

    /// The terminal's size in cells, and a cell's size in pixels.
    pub fn size(&self) -> ((usize, usize), (usize, usize)) {
        let Ok(size) = self.terminal.get_dimensions() else {
            return (USUAL_SIZE, self.cell_size.unwrap_or(USUAL_CELL_SIZE));
        };
        let cell = |pixels: Option<u16>, cells: u16| {
            Some(usize::from(pixels? / cells)).filter(|&it| it > 0)
        };
        let cell_size = cell(size.pixel_width, size.cols).zip(cell(size.pixel_height, size.rows));
        let [columns, rows] = [size.cols, size.rows].map(|it| usize::from(it).min(LARGEST_SIZE));
        ((columns, rows), cell_size.or(self.cell_size).unwrap_or(USUAL_CELL_SIZE))
    }

    /// The next input, if any comes within `time`.
    pub fn read(&mut self, time: Duration) -> io::Result<Option<Event>> {
        let has_input = self.reader.poll(Some(time), |_| true)?;
        has_input.then(|| self.reader.read(|_| true)).transpose()
    }
}

impl Drop for Takeover {
    fn drop(&mut self) {
        if !HAS_PANICKED.load(Ordering::Relaxed) {
            self.link.send(std::mem::take(&mut self.restore_sequence).into());
        }
        // Read and discard the query answers and key releases that are still on their way, or the
        // shell would receive them as typing.
        let start = Instant::now();
        while !self.link.is_settled()
            && start.elapsed() < DRAIN_TIMEOUT
            && !HAS_PANICKED.load(Ordering::Relaxed)
        {
            match self.read(Duration::from_millis(5)) {
                Ok(Some(Event::Csi(Csi::Device(Device::DeviceAttributes(_))))) => {
                    self.link.note_answer()
                }
                Ok(_) => {}
                Err(_) => break,
            }
        }
        self.link.close();
        drop(RESTORE_ON_PANIC.lock().map(|mut it| it.take()));
        let _ = self.terminal.enter_cooked_mode();
        console::release_output();
    }
}

/// Installs a panic hook that restores the terminal before the panic message is printed. The
/// message is printed before any `Drop` runs, and would otherwise be lost on the alternate screen.
fn prepare_for_panic(terminal: PlatformTerminal, restore_sequence: String) {
    static HOOK: Once = Once::new();
    drop(RESTORE_ON_PANIC.lock().map(|mut it| it.replace((terminal, restore_sequence))));
    HOOK.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if let Some((mut terminal, restore_sequence)) =
                RESTORE_ON_PANIC.try_lock().ok().and_then(|mut it| it.take())
            {
                HAS_PANICKED.store(true, Ordering::Relaxed);
                let _ = terminal.write_all(restore_sequence.as_bytes());
                // Ask the program to end. After a panic on another thread, the main thread would
                // otherwise keep drawing.
                console::ask_to_end();
            }
            usual(panic);
        }));
    });
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    /// The test runs itself again on a terminal, and it is that second run that panics.
    #[test]
    #[ignore = "needs util-linux's script"]
    fn a_panic_gives_the_terminal_back_before_its_message() {
        if std::env::var_os("SPECTRIS_PANIC").is_some() {
            let mut takeover = Takeover::start(Abilities::default(), None).unwrap();
            while !takeover.link.has_room() {}
            panic!("on purpose");
        }
        let line = "stty -g; \"$SPECTRIS_PANIC\" --ignored --nocapture a_panic_gives; stty -g";
        let mut script = std::process::Command::new("script");
        script
            .args(["-qec", line, "/dev/null"])
            .env("SPECTRIS_PANIC", std::env::current_exe().unwrap());
        let shown = String::from_utf8(script.output().unwrap().stdout).unwrap();
        let offsets = [ENTER, LEAVE, "on purpose\r\n"].map(|text| shown.find(text).unwrap());
        assert!(offsets.is_sorted(), "{shown:?}");
        assert_eq!(shown.lines().next(), shown.lines().last());
    }
}
