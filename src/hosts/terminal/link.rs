//! Sends output on a thread of its own, so that a slow terminal never holds up the machine.
//!
//! A completed write does not mean that the terminal has the data, because SSH can buffer
//! megabytes. So each piece of output ends with a query, and counts as in transit until the
//! terminal answers. No new picture is drawn while too much is in transit.

use std::collections::VecDeque;
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const ATTRIBUTES_QUERY: &[u8] = b"\x1b[c";
/// Another picture is sent only while fewer than `MAX_PIECES` pieces and `MAX_BYTES` bytes are in
/// transit. Allowing several pieces lets a high-latency terminal still get every small update.
const MAX_PIECES: usize = 8;
const MAX_BYTES: usize = 400;
/// An answer that has not come after this long is taken to be lost.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(20);

pub struct Link {
    writer: Option<(Sender<Vec<u8>>, JoinHandle<()>)>,
    unwritten: Arc<AtomicUsize>,
    gets_answers: bool,
    /// The length of each piece that has not been answered, and when it was sent.
    unanswered: VecDeque<(usize, Instant)>,
}

impl Link {
    pub fn start(mut output: impl Write + Send + 'static, gets_answers: bool) -> Self {
        let (pieces, queue) = mpsc::channel::<Vec<u8>>();
        let unwritten = Arc::<AtomicUsize>::default();
        let count = Arc::clone(&unwritten);
        let thread = std::thread::spawn(move || {
            for piece in queue {
                // Write errors are ignored. A closed terminal is detected when reading from it fails.
                let _ = output.write_all(&piece).and_then(|()| output.flush());
                count.fetch_sub(1, Ordering::Relaxed);
            }
        });
        Self {
            writer: Some((pieces, thread)),
            unwritten,
            gets_answers,
            unanswered: VecDeque::new(),
        }
    }

    pub fn send(&mut self, mut piece: Vec<u8>) {
        let Some((pieces, _)) = &self.writer else { return };
        if piece.is_empty() {
            return;
        }
        if self.gets_answers {
            piece.extend(ATTRIBUTES_QUERY);
            self.unanswered.push_back((piece.len(), Instant::now()));
        }
        self.unwritten.fetch_add(1, Ordering::Relaxed);
        let _ = pieces.send(piece);
    }

    pub fn note_answer(&mut self) {
        self.unanswered.pop_front();
    }

    /// Whether another picture may be sent.
    pub fn has_room(&mut self) -> bool {
        self.unanswered.retain(|(_, time)| time.elapsed() < ANSWER_TIMEOUT);
        let bytes: usize = self.unanswered.iter().map(|(length, _)| length).sum();
        self.is_written() && self.unanswered.len() < MAX_PIECES && bytes < MAX_BYTES
    }

    /// Whether all output has been written, and the terminal has answered every query that followed it.
    pub fn is_settled(&self) -> bool {
        self.is_written() && self.unanswered.is_empty()
    }

    /// Ends the writer thread. It is joined only if all output has been written, since it may
    /// otherwise be blocked.
    pub fn close(&mut self) {
        if let Some((pieces, thread)) = self.writer.take()
            && self.is_written()
        {
            drop(pieces);
            let _ = thread.join();
        }
    }

    fn is_written(&self) -> bool {
        self.unwritten.load(Ordering::Relaxed) == 0
    }
}
