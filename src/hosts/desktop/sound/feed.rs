//! The queue between the machine and the device.

use rtrb::{Consumer, Producer, RingBuffer};

use crate::hardware::audio::Regulator;

/// Seconds of sound that should still be queued when a frame is added.
const CUSHION: f64 = 0.016;
const CAPACITY: f64 = 0.5;
/// How far the output level moves towards zero per sample while the queue is empty. It reaches
/// silence within a second.
const FADE: f32 = 1.0 / 22_050.0;

/// The machine's end of the sample queue.
pub struct Feed {
    queue: Producer<[f32; 2]>,
    pub regulator: Regulator,
}

/// The sound device's end of the sample queue.
pub struct Drain {
    queue: Consumer<[f32; 2]>,
    last: [f32; 2],
}

pub fn connect(sample_rate: u32) -> (Feed, Drain) {
    let (producer, consumer) = RingBuffer::new((f64::from(sample_rate) * CAPACITY) as usize);
    let feed = Feed { queue: producer, regulator: Regulator::new(sample_rate, CUSHION) };
    (feed, Drain { queue: consumer, last: [0.0; 2] })
}

impl Feed {
    /// Queues the samples of the regulator's current frame.
    pub fn queue_frame(&mut self, frames_per_second: f64) {
        let queued = self.queue.buffer().capacity() - self.queue.slots();
        self.regulator.render(frames_per_second, queued, |sample| _ = self.queue.push(sample));
    }
}

impl Drain {
    /// Returns the next stereo sample. With nothing queued the level fades, since a drop to zero
    /// would click.
    pub fn next_sample(&mut self) -> [f32; 2] {
        self.last = self
            .queue
            .pop()
            .unwrap_or_else(|_| self.last.map(|side| side - side.clamp(-FADE, FADE)));
        self.last
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hardware::audio::{Sound, Step};

    fn frame_of(steps: &[Step]) -> Sound {
        Sound { length: 70_000, steps: steps.to_vec(), ..Sound::default() }
    }

    impl Feed {
        fn push(&mut self, sound: &Sound, frames_per_second: f64) {
            self.regulator.add_frame(sound);
            self.queue_frame(frames_per_second);
        }
    }

    const RATE: u32 = 48_000;
    const PERIOD: usize = 614;

    /// Plays `seconds` into a device whose clock runs at `device_speed`. Returns how long the
    /// queue was, in seconds, as each frame arrived.
    fn queue_lengths(device_speed: f64, seconds: usize, is_silent: bool) -> Vec<f64> {
        let (mut feed, mut drain) = connect(RATE);
        let mut played = 0;
        let frame = |frame: usize| {
            let due = (frame as f64 / 50.0 * f64::from(RATE) * device_speed) as usize;
            while played + PERIOD <= due {
                (0..PERIOD).for_each(|_| _ = drain.next_sample());
                played += PERIOD;
            }
            let length = drain.queue.slots() as f64 / f64::from(RATE);
            let click = [Step { time: 0, height: 0.1 }];
            feed.push(&frame_of(if is_silent { &[] } else { &click }), 50.0);
            length
        };
        (0..50 * seconds).map(frame).skip(1).collect()
    }

    #[test]
    fn a_fast_or_slow_device_neither_starves_nor_lags() {
        for (device_speed, is_silent) in
            [(0.998, false), (1.0, false), (1.002, false), (0.998, true), (1.002, true)]
        {
            // Uncorrected, a minute's drift would be 120 ms.
            let lengths = queue_lengths(device_speed, 60, is_silent);
            assert!(lengths.iter().all(|&length| length > 0.0 && length < 0.035), "{device_speed}");
        }
    }

    #[test]
    fn a_stalled_device_builds_up_no_long_delay() {
        assert!(queue_lengths(0.0, 5, false).iter().all(|&length| length < 0.07));
    }

    #[test]
    fn a_backlog_is_cut_out_of_the_next_silence() {
        let (mut feed, mut drain) = connect(RATE);
        (0..3).for_each(|_| feed.push(&frame_of(&[]), 50.0));
        for _ in 0..100 {
            (0..960).for_each(|_| _ = drain.next_sample());
            feed.push(&frame_of(&[]), 50.0);
        }
        let cushion = (drain.queue.slots() - 960) as f64 / f64::from(RATE);
        assert!((cushion - CUSHION).abs() < 0.002, "{cushion}");
    }

    #[test]
    fn a_starved_device_fades_to_silence_without_a_click() {
        let (mut feed, mut drain) = connect(RATE);
        feed.push(&frame_of(&[Step { time: 60_000, height: 0.5 }]), 50.0);
        let samples: Vec<f32> = (0..RATE).map(|_| drain.next_sample()[0]).collect();
        assert!(samples[2000] > 0.3);
        assert!(samples[2000..].windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.001));
        assert_eq!(samples.last(), Some(&0.0));
    }
}
