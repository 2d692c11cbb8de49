//! Finds the edges in sampled sound, as the Spectrum's tape input does.
//!
//! This is a Schmitt trigger: the level flips only when the signal goes some way past the middle,
//! so that noise does not flip it. The middle and the margin follow the signal's recent peaks and
//! troughs, so neither the volume nor a DC offset matters.

/// The time constant, in seconds, with which the tracked peak and trough decay. It is long compared
/// with a pulse, and short compared with a change of volume.
const PEAK_MEMORY: f32 = 0.008;
/// The time constant, in seconds, with which the loudest recent peak-to-peak amplitude decays. Hiss
/// in a gap is ignored if it is small compared with that amplitude.
const LOUDNESS_MEMORY: f32 = 20.0;
/// The time constant, in seconds, with which the loudest recent peak-to-peak amplitude rises. The
/// slow rise keeps a click from counting as a loud signal.
const LOUDNESS_DELAY: f32 = 0.5;
/// How far past its midpoint the signal must go to make an edge, as a fraction of the current
/// peak-to-peak amplitude.
const MARGIN: f32 = 0.10;
/// How far past its midpoint the signal must go to make an edge, as a fraction of the loudest recent
/// peak-to-peak amplitude.
const HISS_MARGIN: f32 = 0.04;
/// How far past its midpoint the signal must go to make an edge, as a fraction of full scale. The
/// trigger uses the largest of the thresholds from `MARGIN`, `HISS_MARGIN` and this constant.
const MIN_MARGIN: f32 = 0.002;
/// The longest pulse that any loader uses, in seconds.
const LONGEST_PULSE: f32 = 0.0015;

pub struct Trigger {
    peak_decay: f32,
    loudness_decay: f32,
    loudness_rise: f32,
    longest_pulse: u32,
    top: f32,
    bottom: f32,
    loudest: f32,
    high: bool,
    /// The samples since the last edge.
    length: u32,
    /// The number of samples from the last edge to the last moment at which the signal was beyond the
    /// margin on its current side of the midpoint.
    loud_length: u32,
}

impl Trigger {
    /// Makes a trigger for this sample rate. Its level starts low.
    pub fn new(rate: u32) -> Self {
        let per_sample = |seconds: f32| (1.0 / (seconds * rate as f32)).min(1.0);
        Self {
            peak_decay: per_sample(PEAK_MEMORY),
            loudness_decay: 1.0 - per_sample(LOUDNESS_MEMORY),
            loudness_rise: per_sample(LOUDNESS_DELAY),
            longest_pulse: (LONGEST_PULSE * rate as f32) as u32 + 1,
            top: 0.0,
            bottom: 0.0,
            loudest: 0.0,
            high: false,
            length: 0,
            loud_length: 0,
        }
    }

    /// Processes one sample, from -1 to 1. If the sample ends a pulse, returns that pulse's length in
    /// samples.
    #[inline]
    pub fn take(&mut self, sample: f32) -> Option<u32> {
        // `MIN_MARGIN` also keeps the peaks from decaying into subnormal numbers, which are slow.
        self.top = sample.max(self.top + (sample + MIN_MARGIN - self.top) * self.peak_decay);
        self.bottom =
            sample.min(self.bottom + (sample - MIN_MARGIN - self.bottom) * self.peak_decay);
        let swing = self.top - self.bottom;
        self.loudest = self.loudest * self.loudness_decay
            + (swing - self.loudest).max(0.0) * self.loudness_rise;
        let margin = (swing * MARGIN).max(self.loudest * HISS_MARGIN).max(MIN_MARGIN);
        let height = sample - (self.top + self.bottom) / 2.0;
        let beyond = if self.high { -height } else { height };

        self.length = self.length.saturating_add(1);
        let ended = if beyond > margin {
            self.length - 1
        } else if beyond < -margin {
            self.loud_length = self.length;
            return None;
        } else if (1..self.longest_pulse).contains(&self.loud_length)
            && self.length == self.loud_length + self.longest_pulse
        {
            // The sound died away without crossing the middle. Its last pulse ends where it fell
            // quiet.
            self.loud_length
        } else {
            return None;
        };
        self.high = !self.high;
        self.length -= ended;
        self.loud_length = u32::from(beyond > margin);
        Some(ended)
    }

    /// Returns the length in samples of the final pulse, which no edge has ended.
    pub fn finish(self) -> u32 {
        self.length
    }
}
