//! Standard output and error, and the signals that end or stop the program.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use signal_hook::{consts, flag};

use crate::session::Reports;
use crate::text::diagnostics::printable;

static CTRL_C: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static TERMINATED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Whether the debugger has a prompt. If it has, Ctrl+C stops the machine and does not end the
/// program.
static HAS_PROMPT: AtomicBool = AtomicBool::new(false);

/// Output that is held back while the terminal shows the Spectrum's picture, as `(text, is for
/// standard error)`. It is `None` while output is not being held.
static HELD: Mutex<Option<VecDeque<(String, bool)>>> = Mutex::new(None);
/// The most pieces of output that are held back. Beyond this number the oldest are dropped, as a
/// terminal would scroll them away.
const MAX_HELD: usize = 100_000;

/// Writes one line to standard error. A failure is ignored, as there is nowhere to report it.
pub fn line(text: impl Display) {
    let _ = write(&(printable(text) + "\n"), true);
}

/// Writes to standard output.
pub fn print(text: &str) -> io::Result<()> {
    write(text, false)
}

fn write(text: &str, is_error: bool) -> io::Result<()> {
    if let Ok(mut held) = HELD.lock()
        && let Some(held) = held.as_mut()
        && !text.is_empty()
        && (if is_error { io::stderr().is_terminal() } else { io::stdout().is_terminal() })
    {
        held.push_back((text.to_owned(), is_error));
        held.drain(..held.len().saturating_sub(MAX_HELD));
        return Ok(());
    }
    let stream: &mut dyn Write = if is_error { &mut io::stderr() } else { &mut io::stdout() };
    stream.write_all(text.as_bytes()).and_then(|()| stream.flush())
}

/// Keeps back what is printed to the terminal, until `release_output`.
pub fn hold_output() {
    drop(HELD.lock().map(|mut held| held.replace(VecDeque::new())));
}

pub fn is_holding_output() -> bool {
    HELD.lock().is_ok_and(|held| held.is_some())
}

pub fn release_output() {
    let held = HELD.lock().ok().and_then(|mut held| held.take());
    held.into_iter().flatten().for_each(|(text, is_error)| _ = write(&text, is_error));
}

/// Runs `work` with a fresh `Reports`, and then prints its messages to standard error. This is for
/// work that has no `Session`.
pub fn reporting<T>(work: impl FnOnce(&mut Reports) -> T) -> T {
    let mut reports = Reports::default();
    let result = work(&mut reports);
    reports.take_messages().into_iter().for_each(line);
    result
}

/// Lets Ctrl+C and SIGTERM end the program cleanly, so that a recording is kept.
pub fn catch_interrupts() {
    let signals = [
        (consts::SIGINT, &CTRL_C),
        (consts::SIGTERM, &TERMINATED),
        #[cfg(unix)]
        (consts::SIGHUP, &TERMINATED),
    ];
    for (signal, noted) in signals {
        let _ = flag::register(signal, Arc::clone(noted));
    }
    #[cfg(unix)]
    {
        // With a handler for SIGXFSZ, exceeding the file size limit makes the write fail, as on a
        // full disk, instead of killing the process.
        let _ = flag::register(consts::SIGXFSZ, Arc::default());
        if let Ok(caught) = signal_hook::iterator::Signals::new(signals.map(|(signal, _)| signal)) {
            let _ = std::thread::Builder::new().spawn(|| end_if_stuck(caught));
        }
    }
}

/// Exits the process if a second signal is still unhandled after three seconds, as when the process is
/// blocked on a pipe. The delay is needed because a closing terminal sends two signals almost at once.
#[cfg(unix)]
fn end_if_stuck(mut caught: signal_hook::iterator::Signals) {
    const GRACE: std::time::Duration = std::time::Duration::from_secs(3);
    const POLLS: u32 = 100;

    for _ in caught.forever().skip(1) {
        // Keep checking that the signal is still pending. At the debugger's prompt each Ctrl+C is
        // handled and cleared, and must not end the program.
        let is_still_waiting = |_| {
            std::thread::sleep(GRACE / POLLS);
            !is_undisturbed()
        };
        if (0..POLLS).all(is_still_waiting) {
            signal_hook::low_level::exit(INTERRUPTED_STATUS.into());
        }
    }
}

/// Makes `signal` end the program cleanly, as SIGTERM does.
#[cfg(unix)]
pub fn end_in_good_order_at(signal: i32) {
    let _ = flag::register(signal, Arc::clone(&TERMINATED));
}

/// Asks the program to end, as if it had received SIGTERM.
pub fn ask_to_end() {
    TERMINATED.store(true, Ordering::Relaxed);
}

pub fn has_prompt() -> bool {
    HAS_PROMPT.load(Ordering::Relaxed)
}

pub fn keep_ctrl_c_for_prompt() {
    HAS_PROMPT.store(true, Ordering::Relaxed);
}

/// Whether Ctrl+C has asked for the debugger's prompt since the last call.
pub fn take_break_in() -> bool {
    HAS_PROMPT.load(Ordering::Relaxed) && CTRL_C.swap(false, Ordering::Relaxed)
}

/// The exit status that shells expect of a program that Ctrl+C has ended.
pub const INTERRUPTED_STATUS: u8 = 130;

/// Whether long-running work may continue, which is true while no Ctrl+C or termination signal is
/// pending.
pub fn is_undisturbed() -> bool {
    !TERMINATED.load(Ordering::Relaxed) && !CTRL_C.load(Ordering::Relaxed)
}

/// Whether a signal has asked the program to end.
pub fn is_interrupted() -> bool {
    TERMINATED.load(Ordering::Relaxed)
        || CTRL_C.load(Ordering::Relaxed) && !HAS_PROMPT.load(Ordering::Relaxed)
}
