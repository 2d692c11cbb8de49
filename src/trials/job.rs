//! A [`Task`] that goes on while the app does other things, and gives one result.

use super::Spawn;
use super::background::Background;
use super::task::Task;

pub struct Job<T>(Background<T>);

impl<T: Send + 'static> Job<T> {
    pub fn start<F>(spawn: Spawn, work: impl FnOnce() -> F + Send + 'static) -> Self
    where
        F: Future<Output = T> + 'static,
    {
        Self(Background::start(spawn, || {
            let mut unfinished = Some(Task::new(work()));
            std::iter::from_fn(move || {
                let result = unfinished.as_mut()?.step();
                if result.is_some() {
                    unfinished = None;
                }
                Some(result)
            })
        }))
    }

    /// Does one step, unless another thread is doing them. Returns whether there is more to do here.
    pub fn step(&mut self) -> bool {
        self.0.step()
    }

    /// Returns the result, once, when the work is done.
    pub fn take_result(&mut self) -> Option<T> {
        self.0.take_results().pop()
    }

    /// Waits for the result. Returns `None` if it has been taken already, or if the thread failed.
    pub fn finish(self) -> Option<T> {
        self.0.wait_for_result()
    }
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
