//! The AY's tones and noise. No program can see them, so they cost nothing until someone listens.

use super::chip::{CHANNELS, Chip, Counter};
use super::{ChipWrite, Step};

/// The output at each volume, from Matthew Westcott's measurements of a 128K.
const LEVELS: [f32; 16] = [
    0.0, 0.0137, 0.0205, 0.0291, 0.0423, 0.0618, 0.0847, 0.1369, 0.1691, 0.2647, 0.3527, 0.4499,
    0.5704, 0.6873, 0.8482, 1.0,
];

pub struct Voices {
    tones: [(Counter, bool); CHANNELS],
    noise_counter: Counter,
    /// A shift register of 17 bits.
    noise: u32,
    levels: [f32; CHANNELS],
}

impl Default for Voices {
    fn default() -> Self {
        Self {
            tones: Default::default(),
            noise_counter: Counter::default(),
            noise: 1,
            levels: [0.0; CHANNELS],
        }
    }
}

impl Voices {
    /// Plays a frame that `chip` starts. `hear` gets each channel's steps, with 1 as its loudest.
    pub fn play(
        &mut self,
        mut chip: Chip,
        writes: &[ChipWrite],
        length: u32,
        mut hear: impl FnMut(usize, Step),
    ) {
        let mut now = 0;
        for write in writes {
            self.run(&mut chip, now, write.time, &mut hear);
            chip.write(write.register, write.value);
            now = write.time;
        }
        self.run(&mut chip, now, length, &mut hear);
    }

    /// Goes from one change that could be heard to the next.
    fn run(&mut self, chip: &mut Chip, mut now: u32, end: u32, hear: &mut impl FnMut(usize, Step)) {
        loop {
            let (mut gap, mut is_noisy) = (end.saturating_sub(now), false);
            for channel in 0..CHANNELS {
                let (counter, is_high) = self.tones[channel];
                let (has_tone, has_noise) = (chip.has_tone(channel), chip.has_noise(channel));
                let volume = LEVELS[chip.volume(channel)];
                let is_open = (is_high || !has_tone) && (self.noise & 1 != 0 || !has_noise);
                let level = if is_open { volume } else { 0.0 };
                let height = level - std::mem::replace(&mut self.levels[channel], level);
                if height != 0.0 {
                    hear(channel, Step { time: now, height });
                }
                if volume > 0.0 && has_tone {
                    gap = gap.min(counter.time_left(chip.tone_period(channel)));
                }
                if chip.has_envelope(channel) && !chip.envelope_is_over() {
                    gap = gap.min(chip.envelope.counter.time_left(chip.envelope_period()));
                }
                is_noisy |= volume > 0.0 && has_noise;
            }
            if gap == 0 {
                return;
            }
            if is_noisy {
                gap = gap.min(self.noise_counter.time_left(chip.noise_period()));
                if self.noise_counter.advance(gap, chip.noise_period()) > 0 {
                    self.noise = self.noise >> 1 | ((self.noise ^ self.noise >> 3) & 1) << 16;
                }
            }
            for (channel, (counter, is_high)) in self.tones.iter_mut().enumerate() {
                *is_high ^= counter.advance(gap, chip.tone_period(channel)) % 2 == 1;
            }
            chip.advance(gap);
            now += gap;
        }
    }
}
