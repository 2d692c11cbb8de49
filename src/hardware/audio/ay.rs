//! The AY-3-8912 sound chip of the 128K Spectrums, as the CPU sees it.
//!
//! The chip has three channels, A to C. Each plays a square wave (its tone), noise, or both. A
//! channel's volume is either fixed or follows the envelope, a ramp that all three share. A program
//! selects one of sixteen registers through one port, and then reads or writes it:
//!
//! | Register | Holds |
//! |---|---|
//! | 0 to 5 | The period of each channel's tone, low byte first |
//! | 6 | The period of the noise |
//! | 7 | The mixer: a clear bit turns on a channel's tone (bits 0 to 2) or noise (3 to 5) |
//! | 8 to 10 | Each channel's volume |
//! | 11 to 13 | The envelope's period, and its shape |
//! | 14, 15 | Two I/O ports, which have nothing to do with sound |
//!
//! This file holds the part that is machine state: the registers and the envelope. `generators`
//! makes the sound. Times are in T-states, and two of those make one of the chip's clock cycles.

pub const CHANNELS: usize = 3;
const NOISE_PERIOD: usize = 6;
const MIXER: usize = 7;
const VOLUMES: usize = 8;
const ENVELOPE_PERIOD: usize = 11;
const ENVELOPE_SHAPE: usize = 13;
const PORT_A: usize = 14;
const PORT_B: usize = 15;

/// The bits that exist in each register. The others read back as zero.
const MASKS: [u8; 16] = [
    0xFF, 0x0F, 0xFF, 0x0F, 0xFF, 0x0F, 0x1F, 0xFF, 0x1F, 0x1F, 0x1F, 0xFF, 0xFF, 0x0F, 0xFF, 0xFF,
];
const PORT_A_IS_OUTPUT: u8 = 0x40;
const PORT_B_IS_OUTPUT: u8 = 0x80;
/// What port A reads from the 128K's keypad and serial socket: idle lines, and a ready printer.
const PORT_A_LINES: u8 = 0xBF;
/// The bit of a volume register that makes the channel follow the envelope.
const USES_ENVELOPE: u8 = 0x10;

// The bits of the envelope shape register. ATTACK makes the first ramp rise. If CONTINUE is clear,
// silence follows the first ramp. If CONTINUE is set, the ramp repeats, unless HOLD keeps the level
// where it ended. ALTERNATE reverses the direction of each new ramp.
const HOLD: u8 = 0x01;
const ALTERNATE: u8 = 0x02;
const ATTACK: u8 = 0x04;
const CONTINUE: u8 = 0x08;
/// The number of steps in one ramp of the envelope.
const RAMP: u32 = 16;

/// T-states for each unit of a tone's period. The square wave changes level once a period.
const TONE_UNIT: u32 = 16;
/// T-states for each unit of the period of the noise or the envelope.
const STEP_UNIT: u32 = 2 * TONE_UNIT;

/// A divider that counts T-states up to a period, and starts again. The period may change at any
/// time, so each call passes it in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counter(pub u32);

impl Counter {
    pub fn time_left(self, period: u32) -> u32 {
        period.saturating_sub(self.0).max(1)
    }

    /// Counts `t_states` more, and returns how many periods ended in that time.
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
    /// Steps since the shape was written. Steps 0 to 15 are the first ramp. The count then loops
    /// from 16 to 47, which is two ramps, since a shape may alternate.
    pub step: u32,
    pub counter: Counter,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ay {
    /// The number of the register that the next read or write goes to. If the number is above 15, the
    /// chip ignores reads and writes.
    pub selected: u8,
    pub registers: [u8; 16],
    pub envelope: Envelope,
}

impl Ay {
    pub fn with_registers(registers: [u8; 16]) -> Self {
        let registers = std::array::from_fn(|number| registers[number] & MASKS[number]);
        Self { registers, ..Self::default() }
    }

    /// Reads the selected register. Returns `None` if none is selected, since the chip then does
    /// not drive the data bus.
    pub fn read(&self) -> Option<u8> {
        let value = *self.registers.get(usize::from(self.selected))?;
        let driven = |is_output| if self.registers[MIXER] & is_output != 0 { value } else { 0xFF };
        Some(match usize::from(self.selected) {
            PORT_A => driven(PORT_A_IS_OUTPUT) & PORT_A_LINES,
            PORT_B => driven(PORT_B_IS_OUTPUT),
            _ => value,
        })
    }

    /// Writes a register. Any write to the envelope's shape restarts the envelope.
    pub fn write(&mut self, register: u8, value: u8) {
        let number = usize::from(register);
        if let Some(mask) = MASKS.get(number) {
            self.registers[number] = value & mask;
        }
        if number == ENVELOPE_SHAPE {
            self.envelope = Envelope::default();
        }
    }

    /// Advances the envelope generator by `t_states`.
    pub fn advance(&mut self, t_states: u32) {
        let period = self.envelope_period();
        let step = self.envelope.step + self.envelope.counter.advance(t_states, period);
        self.envelope.step = if step < RAMP { step } else { RAMP + (step - RAMP) % (2 * RAMP) };
    }

    /// Whether some channel is making a tone, a noise or an envelope's buzz.
    pub fn is_audible(&self) -> bool {
        let has_moving_envelope = (0..CHANNELS).any(|channel| self.has_moving_envelope(channel));
        has_moving_envelope || self.levels() != [0; CHANNELS]
    }

    /// Each channel's volume from 0 to 15, or 0 for a channel whose level is steady and so is not heard.
    pub fn levels(&self) -> [usize; CHANNELS] {
        std::array::from_fn(|channel| {
            let is_heard = self.has_moving_envelope(channel)
                || self.has_tone(channel)
                || self.has_noise(channel);
            if is_heard { self.volume(channel) } else { 0 }
        })
    }

    fn has_moving_envelope(&self, channel: usize) -> bool {
        self.has_envelope(channel) && !self.envelope_is_over()
    }

    /// Whether writing `value` to `register` would give a channel a volume other than zero.
    pub fn is_volume_above_zero(register: u8, value: u8) -> bool {
        let number = usize::from(register);
        (VOLUMES..VOLUMES + CHANNELS).contains(&number) && value & MASKS[number] != 0
    }

    /// The 16-bit period in `register` and the one after it. The chip treats 0 as 1.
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

    /// Whether the envelope has finished its ramp and now stays at one level.
    pub(super) fn envelope_is_over(&self) -> bool {
        self.envelope.step >= RAMP && self.registers[ENVELOPE_SHAPE] & (CONTINUE | HOLD) != CONTINUE
    }

    /// The channel's present volume, from 0 to 15.
    pub(super) fn volume(&self, channel: usize) -> usize {
        if !self.has_envelope(channel) {
            return self.registers[VOLUMES + channel].into();
        }
        let has = |bit: u8| self.registers[ENVELOPE_SHAPE] & bit != 0;
        let ramp = self.envelope.step / RAMP;
        let along = self.envelope.step % RAMP;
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
