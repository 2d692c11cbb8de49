//! A [`Task`] that goes on while the app does other things, and gives one result.
//!
//! A task that borrows a machine cannot be sent to another thread. So a job sends the means to make
//! the task, and the thread makes it. With no thread, the app takes the steps in its spare time.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SendError, Sender};

use super::Spawn;
use super::task::Task;

type MakeTask<T> = Box<dyn FnOnce() -> Task<T> + Send>;

pub struct Job<T> {
    /// The task and the way to report its result, if no other thread has taken it and it is not yet done.
    own_work: Option<(Task<T>, Sender<T>)>,
    result: Receiver<T>,
    /// The thread gives up once this has been dropped.
    _is_wanted: Arc<()>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start<F>(spawn: Spawn, work: impl FnOnce() -> F + Send + 'static) -> Self
    where
        F: Future<Output = T> + 'static,
    {
        let (report, result) = mpsc::channel();
        let (give, take) = mpsc::channel::<(MakeTask<T>, Sender<T>)>();
        let is_wanted = Arc::new(());
        let owner = Arc::downgrade(&is_wanted);
        spawn(Box::new(move || {
            let Ok((make_task, report)) = take.recv() else { return };
            let mut task = make_task();
            while owner.strong_count() > 0 && !step_and_report(&mut task, &report) {}
        }));
        // The work comes back if the host has dropped the closure that was to take it.
        let refused = give.send((Box::new(|| Task::new(work())), report)).err();
        let own_work = refused.map(|SendError((make_task, report))| (make_task(), report));
        Self { own_work, result, _is_wanted: is_wanted }
    }

    /// Does one step, unless another thread is doing them. Returns whether there is more to do here.
    pub fn step(&mut self) -> bool {
        self.own_work.take_if(|(task, report)| step_and_report(task, report));
        self.own_work.is_some()
    }

    /// Returns the result, once, when the work is done.
    pub fn take_result(&mut self) -> Option<T> {
        self.result.try_recv().ok()
    }

    /// Waits for the result. Returns `None` if it has been taken already, or if the thread failed.
    pub fn finish(mut self) -> Option<T> {
        while self.step() {}
        self.result.recv().ok()
    }
}

/// Returns whether the task has ended.
fn step_and_report<T>(task: &mut Task<T>, report: &Sender<T>) -> bool {
    task.step().map(|result| report.send(result)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trials::task::pause;

    #[test]
    fn the_result_is_the_same_with_a_thread_and_without() {
        let spawns: [Spawn; 2] = [drop, |work| drop(std::thread::spawn(work))];
        for spawn in spawns {
            let job = Job::start(spawn, || async {
                pause().await;
                7
            });
            assert_eq!(job.finish(), Some(7));
        }
    }
}
