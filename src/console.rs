//! The terminal: messages on standard error, and Ctrl+C.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use signal_hook::{consts, flag};

static CTRL_C: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static TERMINATED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Ctrl+C stops the machine, and not the program.
static HAS_PROMPT: AtomicBool = AtomicBool::new(false);
static LAST_WARNING: Mutex<Option<String>> = Mutex::new(None);

/// Text from a user or a file, with anything that could steer a terminal written as an escape.
pub fn printable(text: impl Display) -> String {
    let steers = |character: char| {
        let reorders = matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        character.is_control() || reorders
    };
    let mut safe = String::new();
    for character in text.to_string().chars() {
        if steers(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// Writes one line to standard error. If nobody is reading it, there is nobody to tell.
pub fn line(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

/// An error, or news.
pub fn note(message: impl Display) {
    line(format_args!("spectris: {message}"));
}

pub fn warn(message: impl Display) {
    line(format_args!("spectris: warning: {message}"));
    LAST_WARNING.lock().into_iter().for_each(|mut last| *last = Some(message.to_string()));
}

/// For a window, whose user may have no terminal in view.
pub fn take_warning() -> Option<String> {
    LAST_WARNING.lock().ok()?.take()
}

/// Lets Ctrl+C and SIGTERM end the program in good order, so that a recording is kept.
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
        // With any handler, a limit on the size of files fails a write as a full disk does.
        let _ = flag::register(consts::SIGXFSZ, Arc::default());
        if let Ok(caught) = signal_hook::iterator::Signals::new(signals.map(|(signal, _)| signal)) {
            let _ = std::thread::Builder::new().spawn(|| end_if_stuck(caught));
        }
    }
}

/// Ends a program that does not heed a second signal, as when it waits for a pipe's reader. It is
/// given time first, because a terminal that closes sends two signals almost at once.
#[cfg(unix)]
fn end_if_stuck(mut caught: signal_hook::iterator::Signals) {
    const GRACE: std::time::Duration = std::time::Duration::from_secs(3);
    const LOOKS: u32 = 100;

    for _ in caught.forever().skip(1) {
        // At the debugger's prompt each Ctrl+C is dealt with, and the program goes on.
        let is_still_waiting = |_| {
            std::thread::sleep(GRACE / LOOKS);
            !is_undisturbed()
        };
        if (0..LOOKS).all(is_still_waiting) {
            signal_hook::low_level::exit(INTERRUPTED_STATUS.into());
        }
    }
}

pub fn keep_ctrl_c_for_prompt() {
    HAS_PROMPT.store(true, Ordering::Relaxed);
}

pub fn take_break_in() -> bool {
    HAS_PROMPT.load(Ordering::Relaxed) && CTRL_C.swap(false, Ordering::Relaxed)
}

/// What shells expect of a program that Ctrl+C has ended.
pub const INTERRUPTED_STATUS: u8 = 130;

/// Whether long work should carry on.
pub fn is_undisturbed() -> bool {
    !TERMINATED.load(Ordering::Relaxed) && !CTRL_C.load(Ordering::Relaxed)
}

pub fn is_interrupted() -> bool {
    TERMINATED.load(Ordering::Relaxed)
        || CTRL_C.load(Ordering::Relaxed) && !HAS_PROMPT.load(Ordering::Relaxed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_text() {
        assert_eq!(printable("a\x1b[2J\n£\u{202E}"), "a\\u{1b}[2J\\n£\\u{202e}");
    }
}
