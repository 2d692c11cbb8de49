//! Work that goes on while the app does other things.
//!
//! The work is an iterator, each of whose items is a short step that may give a result. It runs on
//! another thread if the host has one, and otherwise a step at a time in the app's spare time. It
//! stops when its `Background` is dropped.
//!
//! Work that borrows a machine cannot be sent to another thread. So what is sent is the means to make
//! the work, and the thread makes it.

use std::sync::mpsc::{self, Receiver, SendError, Sender, TryRecvError};

use super::Spawn;

type Steps<T> = Box<dyn Iterator<Item = Option<T>>>;
type MakeSteps<T> = Box<dyn FnOnce() -> Steps<T> + Send>;

pub struct Background<T> {
    /// The work and the way to report on it, if no other thread has taken it and it is not yet done.
    own_work: Option<(Steps<T>, Sender<Option<T>>)>,
    results: Receiver<Option<T>>,
    is_done: bool,
}

impl<T: Send + 'static> Background<T> {
    pub fn start<I>(spawn: Spawn, make_steps: impl FnOnce() -> I + Send + 'static) -> Self
    where
        I: Iterator<Item = Option<T>> + 'static,
    {
        let (report, results) = mpsc::channel();
        let (give, take) = mpsc::channel::<(MakeSteps<T>, Sender<Option<T>>)>();
        spawn(Box::new(move || {
            if let Ok((make_steps, report)) = take.recv() {
                _ = make_steps().try_for_each(|result| report.send(result));
            }
        }));
        // The work comes back if the host has dropped the closure that was to take it.
        let refused = give.send((Box::new(|| Box::new(make_steps())), report)).err();
        let own_work = refused.map(|SendError((make_steps, report))| (make_steps(), report));
        Self { own_work, results, is_done: false }
    }

    /// Does one step, unless another thread is doing them. Returns whether there may be more to do here.
    pub fn step(&mut self) -> bool {
        self.own_work
            .take_if(|(steps, report)| steps.next().is_none_or(|it| report.send(it).is_err()));
        self.own_work.is_some()
    }

    /// Returns the results that have come since the last call.
    pub fn take_results(&mut self) -> Vec<T> {
        let mut results = Vec::new();
        loop {
            match self.results.try_recv() {
                Ok(result) => results.extend(result),
                Err(error) => {
                    self.is_done = error == TryRecvError::Disconnected;
                    return results;
                }
            }
        }
    }

    /// Does or awaits the work up to its next result. Returns `None` if the work ends first.
    pub fn wait_for_result(mut self) -> Option<T> {
        while self.step() {}
        self.results.iter().flatten().next()
    }

    /// Whether the work has ended, and all its results have been taken.
    pub fn is_done(&self) -> bool {
        self.is_done
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_results_are_the_same_with_a_thread_and_without() {
        let spawns: [Spawn; 2] = [drop, |work| drop(std::thread::spawn(work))];
        for spawn in spawns {
            let mut work =
                Background::start(spawn, || (0..7).map(|it| (it % 3 == 0).then_some(it)));
            let mut results = Vec::new();
            while !work.is_done() {
                work.step();
                results.extend(work.take_results());
            }
            assert_eq!(results, [0, 3, 6]);
        }
    }
}
