//! The AY-3-8912 as the CPU sees it: sixteen registers, and an envelope that a write restarts.
//! `voices` makes its sound. Times are the CPU's T-states, of which two make one of the chip's clocks.

pub const CHANNELS: usize = 3;
const NOISE_PERIOD: usize = 6;
const MIXER: usize = 7;
const VOLUMES: usize = 8;
const ENVELOPE_PERIOD: usize = 11;
const ENVELOPE_SHAPE: usize = 13;
const PORT_A: usize = 14;
const PORT_B: usize = 15;

/// The bits that each register has.
const MASKS: [u8; 16] = [
    0xFF, 0x0F, 0xFF, 0x0F, 0xFF, 0x0F, 0x1F, 0xFF, 0x1F, 0x1F, 0x1F, 0xFF, 0xFF, 0x0F, 0xFF, 0xFF,
];
const PORT_A_IS_OUTPUT: u8 = 0x40;
const PORT_B_IS_OUTPUT: u8 = 0x80;
/// The 128K's keypad and serial lines with nothing to say, and a printer that is always ready.
const PORT_A_LINES: u8 = 0xBF;
const USES_ENVELOPE: u8 = 0x10;

const HOLD: u8 = 0x01;
const ALTERNATE: u8 = 0x02;
const ATTACK: u8 = 0x04;
const CONTINUE: u8 = 0x08;
const RAMP: u32 = 16;

/// A period of 1 is half a cycle of a tone. The noise and the envelope step at half that rate.
const TONE_UNIT: u32 = 16;
const STEP_UNIT: u32 = 2 * TONE_UNIT;

/// Counts up to a period, which may change meanwhile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counter(pub u32);

impl Counter {
    pub fn time_left(self, period: u32) -> u32 {
        period.saturating_sub(self.0).max(1)
    }

    /// Returns how many times it has run out.
    pub fn advance(&mut self, t_states: u32, period: u32) -> u32 {
        if t_states == 0 {
            return 0;
        }
        let total = self.0.min(period - 1) + t_states;
        self.0 = total % period;
        total / period
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Envelope {
    /// One ramp, and then round and round two more.
    pub step: u32,
    pub counter: Counter,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ay {
    /// Above 15, the chip takes no notice of what follows.
    pub selected: u8,
    pub registers: [u8; 16],
    pub envelope: Envelope,
}

impl Ay {
    pub fn with_registers(registers: [u8; 16]) -> Self {
        let registers = std::array::from_fn(|number| registers[number] & MASKS[number]);
        Self { registers, ..Self::default() }
    }

    /// Nothing, if it leaves the bus alone.
    pub fn read(&self) -> Option<u8> {
        let value = *self.registers.get(usize::from(self.selected))?;
        let driven = |is_output| if self.registers[MIXER] & is_output != 0 { value } else { 0xFF };
        Some(match usize::from(self.selected) {
            PORT_A => driven(PORT_A_IS_OUTPUT) & PORT_A_LINES,
            PORT_B => driven(PORT_B_IS_OUTPUT),
            _ => value,
        })
    }

    pub fn write(&mut self, register: u8, value: u8) {
        let number = usize::from(register);
        if let Some(mask) = MASKS.get(number) {
            self.registers[number] = value & mask;
        }
        if number == ENVELOPE_SHAPE {
            self.envelope = Envelope::default();
        }
    }

    pub fn advance(&mut self, t_states: u32) {
        let period = self.envelope_period();
        let step = self.envelope.step + self.envelope.counter.advance(t_states, period);
        self.envelope.step = if step < RAMP { step } else { RAMP + (step - RAMP) % (2 * RAMP) };
    }

    /// Whether some channel is making a tone, a noise or an envelope's buzz.
    pub fn is_audible(&self) -> bool {
        (0..CHANNELS).any(|channel| {
            let is_moving = self.has_envelope(channel) && !self.envelope_is_over();
            is_moving
                || self.volume(channel) > 0 && (self.has_tone(channel) || self.has_noise(channel))
        })
    }

    /// Whether this write would turn a channel up from silence, or keep it up.
    pub fn is_volume_above_zero(register: u8, value: u8) -> bool {
        let number = usize::from(register);
        (VOLUMES..VOLUMES + CHANNELS).contains(&number) && value & MASKS[number] != 0
    }

    /// A period of 0 counts as 1.
    fn period_at(&self, register: usize) -> u32 {
        u32::from(u16::from_le_bytes([self.registers[register], self.registers[register + 1]]))
            .max(1)
    }

    pub(super) fn tone_period(&self, channel: usize) -> u32 {
        TONE_UNIT * self.period_at(2 * channel)
    }

    pub(super) fn noise_period(&self) -> u32 {
        STEP_UNIT * u32::from(self.registers[NOISE_PERIOD].max(1))
    }

    pub(super) fn envelope_period(&self) -> u32 {
        STEP_UNIT * self.period_at(ENVELOPE_PERIOD)
    }

    pub(super) fn has_tone(&self, channel: usize) -> bool {
        self.registers[MIXER] >> channel & 1 == 0
    }

    pub(super) fn has_noise(&self, channel: usize) -> bool {
        self.has_tone(CHANNELS + channel)
    }

    pub(super) fn has_envelope(&self, channel: usize) -> bool {
        self.registers[VOLUMES + channel] & USES_ENVELOPE != 0
    }

    pub(super) fn envelope_is_over(&self) -> bool {
        self.envelope.step >= RAMP && self.registers[ENVELOPE_SHAPE] & (CONTINUE | HOLD) != CONTINUE
    }

    /// From 0 to 15.
    pub(super) fn volume(&self, channel: usize) -> usize {
        if !self.has_envelope(channel) {
            return self.registers[VOLUMES + channel].into();
        }
        let has = |bit: u8| self.registers[ENVELOPE_SHAPE] & bit != 0;
        let (ramp, along) = (self.envelope.step / RAMP, self.envelope.step % RAMP);
        let level = if self.envelope_is_over() {
            if has(CONTINUE) && has(ATTACK) != has(ALTERNATE) { RAMP - 1 } else { 0 }
        } else if has(ATTACK) != (has(ALTERNATE) && ramp % 2 == 1) {
            along
        } else {
            RAMP - 1 - along
        };
        level as usize
    }
}
