//! The debugger's prompt, with line editing, history and completion. It runs on its own thread, so
//! that the window stays responsive while the prompt waits for input.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{Behavior, CompletionType, Config, Context, Editor, Helper};

use super::console;
use crate::session::Message;
use crate::text::diagnostics::printable;

const PROMPT: &str = "(spectris) ";

/// A function that returns the words which could follow the given text, or `None` if a file name
/// should follow.
pub type Vocabulary = Box<dyn Fn(&str) -> Option<Vec<String>> + Send>;

pub struct Prompt {
    requests: Sender<Vocabulary>,
    lines: Receiver<String>,
    is_asking: bool,
    /// The terminal's settings, to put back if the program ends while a line is being edited.
    #[cfg(unix)]
    own_mode: Option<rustix::termios::Termios>,
}

pub fn is_there() -> bool {
    io::stdin().is_terminal()
}

struct Completion(Vocabulary);

impl Completer for Completion {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        end: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = line[..end].trim_end_matches(|last: char| !" [(+=<>".contains(last));
        let Some(words) = self.0(before) else {
            // Complete a file name. Script steps take names literally, so remove the backslash that
            // rustyline puts before a space.
            let (start, mut files) = FilenameCompleter::new().complete_path(line, end)?;
            files
                .iter_mut()
                .for_each(|file| file.replacement = file.replacement.replace("\\ ", " "));
            return Ok((start, files));
        };
        let typed = line[before.len()..end].to_lowercase();
        let fitting = words.iter().filter(|word| word.to_lowercase().starts_with(&typed));
        let pair = |word: String| Pair { display: word.clone(), replacement: word };
        Ok((before.len(), fitting.map(printable).map(pair).collect()))
    }
}

impl rustyline::hint::Hinter for Completion {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Completion {}
impl rustyline::validate::Validator for Completion {}
impl Helper for Completion {}

fn serve(requests: &Receiver<Vocabulary>, lines: &Sender<String>) -> rustyline::Result<()> {
    let config = Config::builder()
        .auto_add_history(true)
        .bracketed_paste(false)
        .completion_type(CompletionType::List)
        // Show the prompt on the terminal itself, because standard output may be redirected to a file.
        .behavior(Behavior::PreferTerm);
    let mut editor: Editor<Completion, DefaultHistory> = Editor::with_config(config.build())?;
    for vocabulary in requests {
        editor.set_helper(Some(Completion(vocabulary)));
        let line = loop {
            match editor.readline(PROMPT) {
                Err(ReadlineError::Interrupted) => {}
                other => break other?,
            }
        };
        let _ = lines.send(line);
    }
    Ok(())
}

impl Prompt {
    pub fn open() -> Self {
        let (requests, asked) = mpsc::channel();
        let (typed, lines) = mpsc::channel();
        std::thread::spawn(move || match serve(&asked, &typed) {
            Ok(()) | Err(ReadlineError::Eof) => {}
            Err(error) => console::line(Message::Warning(format!("the terminal: {error}"))),
        });
        Self {
            requests,
            lines,
            is_asking: false,
            #[cfg(unix)]
            own_mode: rustix::termios::tcgetattr(io::stdin()).ok(),
        }
    }

    /// Shows the prompt, if it is not already up, and waits up to `timeout` for a line. The prompt
    /// goes once a line has been entered, so that Ctrl+C is a signal again while the step runs.
    pub fn line(
        &mut self,
        vocabulary: impl FnOnce() -> Vocabulary,
        timeout: Duration,
    ) -> Result<String, RecvTimeoutError> {
        if !std::mem::replace(&mut self.is_asking, true) {
            let _ = self.requests.send(vocabulary());
        }
        let line = self.lines.recv_timeout(timeout);
        self.is_asking = line == Err(RecvTimeoutError::Timeout);
        line
    }
}

#[cfg(unix)]
impl Drop for Prompt {
    fn drop(&mut self) {
        use rustix::termios::{OptionalActions, tcsetattr};

        if self.is_asking
            && let Some(mode) = &self.own_mode
        {
            let _ = tcsetattr(io::stdin(), OptionalActions::Now, mode);
            console::line("");
        }
    }
}
