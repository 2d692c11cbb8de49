//! Mixes the beeper and the AY's three channels into mono or stereo samples.

use super::ay::CHANNELS;
use super::generators::Generators;
use super::synth::Synth;
use super::{Sound, Step};

/// The peak level of one AY channel. All three channels and the beeper together do not clip.
const CHANNEL_LOUDNESS: f32 = 0.2;
/// The gains on the left and right speakers for an AY channel that is panned left, middle or right.
/// The three channels' gains on each speaker add up to 3, as they do in mono.
const LEFT: [f32; 2] = [2.0, 0.0];
const MIDDLE: [f32; 2] = [1.0, 1.0];
const RIGHT: [f32; 2] = [0.0, 2.0];

/// Where the AY's channels are heard. `Abc` puts A on the left, B in the middle and C on the right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stereo {
    #[default]
    Mono,
    Abc,
    Acb,
}

pub struct Mixer {
    pub stereo: Stereo,
    generators: [Generators; 2],
    /// The left and right outputs, each as a synthesiser and the current frame's level changes. Mono
    /// uses only the left output.
    sides: [(Synth, Vec<Step>); 2],
    /// The length of the current frame, in T-states.
    t_states: u32,
    samples: Vec<[f32; 2]>,
}

impl Mixer {
    pub fn new(sample_rate: u32, stereo: Stereo) -> Self {
        let sides = std::array::from_fn(|_| (Synth::new(sample_rate), Vec::new()));
        Self { stereo, generators: Default::default(), sides, t_states: 1, samples: Vec::new() }
    }

    /// Makes `sound` the current frame. Returns whether anything in it changes the output level.
    pub fn add_frame(&mut self, sound: &Sound) -> bool {
        let gains: [[f32; 2]; CHANNELS] = match self.stereo {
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
        // If the machine has no AY, a silent AY is played instead. That returns to zero any output
        // level left by the previous machine's AY.
        for (generators, chip) in self.generators.iter_mut().zip(&sound.chips) {
            generators.play(
                chip.start.unwrap_or_default(),
                &chip.writes,
                sound.length,
                |channel, step| {
                    for ((_, steps), share) in self.sides.iter_mut().zip(gains[channel]) {
                        let height = step.height * share * CHANNEL_LOUDNESS;
                        steps.extend((share > 0.0).then_some(Step { height, ..step }));
                    }
                },
            );
        }
        self.sides.iter().any(|(_, steps)| !steps.is_empty())
    }

    /// Renders the current frame as `length` samples, each a left and a right value. A fraction of
    /// a sample is carried over to the next frame.
    pub fn render(&mut self, length: f64) -> &[[f32; 2]] {
        let [left, right] =
            self.sides.each_mut().map(|(synth, steps)| synth.render(steps, self.t_states, length));
        let right = if self.stereo == Stereo::Mono { left } else { right };
        self.samples.clear();
        self.samples.extend(left.iter().zip(right).map(|(&left, &right)| [left, right]));
        &self.samples
    }
}
