//! The beeper and the AY's three channels, on one speaker or two.

use super::ay::CHANNELS;
use super::generators::Generators;
use super::synth::Synth;
use super::{Sound, Step};

/// All three together, with the beeper, stay short of clipping.
const CHANNEL_LOUDNESS: f32 = 0.2;
/// The shares of the left and the right speaker, which keep each side's total as it is in mono.
const LEFT: [f32; 2] = [2.0, 0.0];
const MIDDLE: [f32; 2] = [1.0, 1.0];
const RIGHT: [f32; 2] = [0.0, 2.0];

/// The channels from left to right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stereo {
    #[default]
    Mono,
    Abc,
    Acb,
}

pub struct Mixer {
    pub stereo: Stereo,
    generators: Generators,
    sides: [(Synth, Vec<Step>); 2],
    t_states: u32,
    samples: Vec<[f32; 2]>,
}

impl Mixer {
    pub fn new(sample_rate: u32, stereo: Stereo) -> Self {
        let sides = std::array::from_fn(|_| (Synth::new(sample_rate), Vec::new()));
        Self { stereo, generators: Generators::default(), sides, t_states: 1, samples: Vec::new() }
    }

    /// Takes the next frame, and returns whether anything in it changes the level.
    pub fn take(&mut self, sound: &Sound) -> bool {
        let places: [[f32; 2]; CHANNELS] = match self.stereo {
            Stereo::Mono => [[1.0, 0.0]; CHANNELS],
            Stereo::Abc => [LEFT, MIDDLE, RIGHT],
            Stereo::Acb => [LEFT, RIGHT, MIDDLE],
        };
        let [(_, left), (_, right)] = &mut self.sides;
        left.clone_from(&sound.steps);
        right.clear();
        if self.stereo != Stereo::Mono {
            right.extend(&sound.steps);
        }
        self.t_states = sound.length;
        // With no chip, any level that one has left is let down.
        let ay = sound.chip.unwrap_or_default();
        self.generators.play(ay, &sound.chip_writes, sound.length, |channel, step| {
            for ((_, steps), share) in self.sides.iter_mut().zip(places[channel]) {
                let height = step.height * share * CHANNEL_LOUDNESS;
                steps.extend((share > 0.0).then_some(Step { height, ..step }));
            }
        });
        self.sides.iter().any(|(_, steps)| !steps.is_empty())
    }

    /// Spreads that frame over `length` samples, and returns the whole ones, left and right.
    pub fn render(&mut self, length: f64) -> &[[f32; 2]] {
        let [left, right] =
            self.sides.each_mut().map(|(synth, steps)| synth.render(steps, self.t_states, length));
        let right = if self.stereo == Stereo::Mono { left } else { right };
        self.samples.clear();
        self.samples.extend(left.iter().zip(right).map(|(&left, &right)| [left, right]));
        &self.samples
    }
}
