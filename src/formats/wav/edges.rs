//! Turns a sound into pulses, as the Schmitt trigger in the ULA does. It follows the signal's
//! own peaks and troughs, so that neither volume nor a DC offset matters.

/// Seconds for a peak to be forgotten: long beside a pulse, and short beside a change of volume.
const PEAK_MEMORY: f32 = 0.008;
/// The same for the loudest part, against which the hiss in a gap is judged. That takes a while to
/// be believed, so that a click does not count.
const LOUDNESS_MEMORY: f32 = 20.0;
const LOUDNESS_DELAY: f32 = 0.5;
/// How far past the middle the signal must go: as parts of its present swing, of its loudest, and
/// of full scale.
const MARGIN: f32 = 0.10;
const HISS_MARGIN: f32 = 0.04;
const LEAST_MARGIN: f32 = 0.002;
/// Seconds. No loader's pulse is longer.
const LONGEST_PULSE: f32 = 0.0015;

pub struct Trigger {
    forgetting: f32,
    fading: f32,
    believing: f32,
    longest_pulse: u32,
    top: f32,
    bottom: f32,
    loudest: f32,
    high: bool,
    /// Samples since the last edge, and how many of those it took to fall quiet.
    length: u32,
    loud_length: u32,
}

impl Trigger {
    /// The level is low to begin with.
    pub fn new(rate: u32) -> Self {
        let per_sample = |seconds: f32| (1.0 / (seconds * rate as f32)).min(1.0);
        Self {
            forgetting: per_sample(PEAK_MEMORY),
            fading: 1.0 - per_sample(LOUDNESS_MEMORY),
            believing: per_sample(LOUDNESS_DELAY),
            longest_pulse: (LONGEST_PULSE * rate as f32) as u32 + 1,
            top: 0.0,
            bottom: 0.0,
            loudest: 0.0,
            high: false,
            length: 0,
            loud_length: 0,
        }
    }

    /// Takes a sample from -1 to 1. If it ends a pulse, returns that pulse's length.
    #[inline]
    pub fn take(&mut self, sample: f32) -> Option<u32> {
        // The least margins also keep these from fading into slow, subnormal numbers.
        self.top = sample.max(self.top + (sample + LEAST_MARGIN - self.top) * self.forgetting);
        self.bottom =
            sample.min(self.bottom + (sample - LEAST_MARGIN - self.bottom) * self.forgetting);
        let swing = self.top - self.bottom;
        self.loudest =
            self.loudest * self.fading + (swing - self.loudest).max(0.0) * self.believing;
        let margin = (swing * MARGIN).max(self.loudest * HISS_MARGIN).max(LEAST_MARGIN);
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
            // The sound stopped without crossing the middle, but that ended its last pulse.
            self.loud_length
        } else {
            return None;
        };
        (self.high, self.length) = (!self.high, self.length - ended);
        self.loud_length = u32::from(beyond > margin);
        Some(ended)
    }

    /// The length of the pulse that has not ended.
    pub fn finish(self) -> u32 {
        self.length
    }
}
