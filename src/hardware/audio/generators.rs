//! The AY's tone and noise generators.
//!
//! A program cannot read their state back. So they are kept outside the machine, and run only when
//! someone is listening.

use super::ay::{Ay, CHANNELS, Counter};
use super::{AyWrite, Step};

/// The output level for each volume, from Matthew Westcott's measurements of a 128K.
const LEVELS: [f32; 16] = [
    0.0, 0.0137, 0.0205, 0.0291, 0.0423, 0.0618, 0.0847, 0.1369, 0.1691, 0.2647, 0.3527, 0.4499,
    0.5704, 0.6873, 0.8482, 1.0,
];

pub struct Generators {
    /// Each channel's counter, and whether its square wave is high.
    tones: [(Counter, bool); CHANNELS],
    noise_counter: Counter,
    /// A 17-bit linear feedback shift register. Its lowest bit is the noise.
    noise: u32,
    /// The output level that each channel has now.
    levels: [f32; CHANNELS],
}

impl Default for Generators {
    fn default() -> Self {
        Self {
            tones: Default::default(),
            noise_counter: Counter::default(),
            noise: 1,
            levels: [0.0; CHANNELS],
        }
    }
}

impl Generators {
    /// Generates one frame of `length` T-states, starting from the chip state `ay` and applying each
    /// of `writes` at its time. Calls `emit` with the channel's number for each change in a channel's
    /// output level, where a height of 1 is full volume.
    pub fn play(
        &mut self,
        mut ay: Ay,
        writes: &[AyWrite],
        length: u32,
        mut emit: impl FnMut(usize, Step),
    ) {
        let mut now = 0;
        for write in writes {
            self.run(&mut ay, now, write.time, &mut emit);
            ay.write(write.register, write.value);
            now = write.time;
        }
        self.run(&mut ay, now, length, &mut emit);
    }

    /// Generates the output from T-state `now` to T-state `end`, skipping from each audible change
    /// straight to the next.
    fn run(&mut self, ay: &mut Ay, mut now: u32, end: u32, emit: &mut impl FnMut(usize, Step)) {
        loop {
            let mut gap = end.saturating_sub(now);
            let mut is_noisy = false;
            for channel in 0..CHANNELS {
                let (counter, is_high) = self.tones[channel];
                let has_tone = ay.has_tone(channel);
                let has_noise = ay.has_noise(channel);
                let volume = LEVELS[ay.volume(channel)];
                let is_open = (is_high || !has_tone) && (self.noise & 1 != 0 || !has_noise);
                let level = if is_open { volume } else { 0.0 };
                let height = level - std::mem::replace(&mut self.levels[channel], level);
                if height != 0.0 {
                    emit(channel, Step { time: now, height });
                }
                if volume > 0.0 && has_tone {
                    gap = gap.min(counter.time_left(ay.tone_period(channel)));
                }
                if ay.has_envelope(channel) && !ay.envelope_is_over() {
                    gap = gap.min(ay.envelope.counter.time_left(ay.envelope_period()));
                }
                is_noisy |= volume > 0.0 && has_noise;
            }
            if gap == 0 {
                return;
            }
            if is_noisy {
                gap = gap.min(self.noise_counter.time_left(ay.noise_period()));
                if self.noise_counter.advance(gap, ay.noise_period()) > 0 {
                    self.noise = self.noise >> 1 | ((self.noise ^ self.noise >> 3) & 1) << 16;
                }
            }
            for (channel, (counter, is_high)) in self.tones.iter_mut().enumerate() {
                *is_high ^= counter.advance(gap, ay.tone_period(channel)) % 2 == 1;
            }
            ay.advance(gap);
            now += gap;
        }
    }
}
