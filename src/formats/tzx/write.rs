//! Writes any tape as TZX. A tape that was read from TZX keeps the same blocks, with the same
//! numbers.

use anyhow::{Result, ensure};

use super::{CUSTOM_NAME_LENGTH, SIGNATURE, STARTS, VERSION, id};
use crate::formats::fields::{PutFields, deflate};
use crate::formats::{SIZE_LIMIT, TooBig, csw};
use crate::hardware::tape::{
    BLOCK_LIMIT, Block, Data, Flow, MILLISECOND, Note, PulseLengths, Run, SECOND, Samples, Sound,
    Symbol, Symbols, Tape, Wave,
};
use crate::text::unicode::to_windows_1252;

/// The longest body that a length of three bytes can describe.
const LONGEST_BODY: usize = (1 << 24) - 1;
/// The shortest sample period that is written in a direct recording, in T-states. It corresponds to
/// 44.1 kHz, which is fine enough for any loader.
const SAMPLE_PERIOD: u16 = 79;

pub fn write(tape: &Tape) -> Result<Vec<u8>> {
    let mut file = TzxWriter { bytes: [SIGNATURE, &VERSION].concat(), blocks: 0 };
    for block in tape.blocks() {
        match block {
            Block::Sound(sound) => file.sound(sound)?,
            Block::Flow(flow) => file.flow(flow),
            Block::Note(note) => file.note(note),
        }
        file.check_size()?;
    }
    Ok(file.bytes)
}

/// A TZX file that is being built.
struct TzxWriter {
    bytes: Vec<u8>,
    blocks: usize,
}

impl TzxWriter {
    fn check_size(&self) -> Result<()> {
        ensure!(self.bytes.len() as u64 <= SIZE_LIMIT, TooBig);
        ensure!(self.blocks <= BLOCK_LIMIT, "as TZX it would have more than {BLOCK_LIMIT} blocks");
        Ok(())
    }

    fn block(&mut self, kind: u8) -> &mut Vec<u8> {
        self.blocks += 1;
        self.bytes.push(kind);
        &mut self.bytes
    }

    fn set_level(&mut self, high: bool) {
        self.block(id::SET_LEVEL).put_counted(4, &[high.into()]);
    }

    fn sound(&mut self, sound: &Sound) -> Result<()> {
        let Sound { start, wave, tail, pause_ms } = sound;
        if !wave.is_sampled()
            && let Some(high) = *start
        {
            self.set_level(high);
        }
        // Most kinds of block have their own field for the pause after them. If the sound has a tail
        // pulse, that pulse must come before the pause, so the pause gets a separate block.
        let mut pause_ms = *pause_ms;
        let mut take_pause = || if *tail == 0 { std::mem::take(&mut pause_ms) } else { 0 };
        match wave {
            Wave::Data(data) if data.bytes.len() <= LONGEST_BODY => self.data(data, take_pause()),
            Wave::Samples(samples) => self.samples(samples, take_pause()),
            Wave::PulseLengths(recording) => match start {
                Some(high) => self.as_samples(recording, *high, take_pause())?,
                None => self.recording(recording, take_pause())?,
            },
            Wave::Symbols(symbols) if has_no_empty_pulse(symbols) => {
                self.symbols(symbols, take_pause())
            }
            Wave::Runs(runs) if runs.iter().all(|run| run.t_states <= u16::MAX.into()) => {
                self.runs(runs);
            }
            Wave::Rest(0) => {}
            _ => return self.as_pulses(sound.clone()),
        }
        if *tail > 0 {
            self.runs(&[Run { t_states: (*tail).into(), count: 1 }]);
        }
        if pause_ms > 0 {
            self.block(id::PAUSE).put_words([pause_ms]);
        }
        Ok(())
    }

    fn data(&mut self, data: &Data, pause_ms: u16) {
        if data.is_standard() && data.bytes.len() <= u16::MAX.into() {
            self.block(id::STANDARD).put_words([pause_ms]);
            return self.bytes.put_counted(2, &data.bytes);
        }
        let [zero, one] = data.timing.bits;
        match data.timing.lead_in {
            Some((pilot, [first, second])) => {
                let words = [pilot.t_states as u16, first, second, zero, one, pilot.count];
                self.block(id::TURBO).put_words(words);
            }
            None => self.block(id::PURE_DATA).put_words([zero, one]),
        }
        self.bytes.push(8 - data.unused_bits);
        self.bytes.put_words([pause_ms]);
        self.bytes.put_counted(3, &data.bytes);
    }

    fn runs(&mut self, runs: &[Run]) {
        for alike in runs.chunk_by(|first, second| first.count == 1 && second.count == 1) {
            if let [Run { t_states, count: count @ (0 | 2..) }] = *alike {
                self.block(id::TONE).put_words([t_states as u16, count]);
                continue;
            }
            for singles in alike.chunks(u8::MAX.into()) {
                self.block(id::PULSES).push(singles.len() as u8);
                self.bytes.put_words(singles.iter().map(|run| run.t_states as u16));
            }
        }
        if runs.is_empty() {
            self.block(id::PULSES).push(0);
        }
    }

    fn samples(&mut self, samples: &Samples, pause_ms: u16) {
        let mut parts = samples.bytes.chunks(LONGEST_BODY).peekable();
        loop {
            let part = parts.next().unwrap_or_default();
            let is_last = parts.peek().is_none();
            self.block(id::DIRECT)
                .put_words([samples.t_states, if is_last { pause_ms } else { 0 }]);
            self.bytes.push(if is_last { 8 - samples.unused_bits } else { 8 });
            self.bytes.put_counted(3, part);
            if is_last {
                break;
            }
        }
    }

    /// Writes pulse lengths as a direct recording, since few programs can read TZX's CSW block.
    fn as_samples(
        &mut self,
        recording: &PulseLengths,
        mut high: bool,
        pause_ms: u16,
    ) -> Result<()> {
        let rate = u64::from(recording.rate.get());
        let period = (SECOND / rate).clamp(SAMPLE_PERIOD.into(), u16::MAX.into());
        let mut bytes = Vec::new();
        let mut count = 0;
        for length in recording.lengths() {
            // Each pulse is rounded by itself, so that equal pulses stay equal.
            let end = count as u64 + (u64::from(length) * SECOND / rate + period / 2) / period;
            ensure!(end / 8 <= SIZE_LIMIT, TooBig);
            let end = end as usize;
            bytes.resize(end.div_ceil(8), 0);
            if high {
                (count..end).for_each(|index| bytes[index / 8] |= 0x80 >> (index % 8));
            }
            count = end;
            high = !high;
        }
        let unused_bits = (8 * bytes.len() - count) as u8;
        self.samples(&Samples { t_states: period as u16, bytes, unused_bits }, pause_ms);
        Ok(())
    }

    fn recording(&mut self, recording: &PulseLengths, pause_ms: u16) -> Result<()> {
        let mut body = pause_ms.to_le_bytes().to_vec();
        body.put_number(3, recording.rate.get() as usize);
        body.push(csw::DEFLATED);
        body.put_number(4, recording.lengths().count());
        body.extend(deflate(&recording.packed)?);
        self.block(id::CSW).put_counted(4, &body);
        Ok(())
    }

    fn symbols(&mut self, symbols: &Symbols, pause_ms: u16) {
        let width = |alphabet: &[Symbol]| alphabet.iter().map(|symbol| symbol.pulses.len()).max();
        let lead =
            symbols.lead.iter().flat_map(|&(at, times)| [at, times as u8, (times >> 8) as u8]);
        let parts = [
            (symbols.lead.len(), &symbols.lead_alphabet, &lead.collect::<Vec<u8>>()),
            (symbols.count, &symbols.alphabet, &symbols.packed),
        ];
        let mut body = pause_ms.to_le_bytes().to_vec();
        for (uses, alphabet, _) in parts {
            body.put_number(4, uses);
            body.extend([width(alphabet).unwrap_or(0) as u8, alphabet.len() as u8]);
        }
        for (_, alphabet, stream) in parts.into_iter().filter(|&(uses, ..)| uses > 0) {
            for Symbol { start, pulses } in alphabet {
                body.push(STARTS.iter().position(|other| other == start).unwrap_or(0) as u8);
                let padded = pulses.iter().copied().chain(std::iter::repeat(0));
                body.put_words(padded.take(width(alphabet).unwrap_or(0)));
            }
            body.extend(stream);
        }
        self.block(id::GENERALISED).put_counted(4, &body);
    }

    /// Writes a sound pulse by pulse. This is for what PZX can hold and TZX has no block for: very
    /// long pulses, and symbols with pulses of zero length.
    fn as_pulses(&mut self, sound: Sound) -> Result<()> {
        let mut runs = Vec::new();
        let mut next_high = sound.start.unwrap_or(false);
        let alone = Tape::new(vec![Block::Sound(sound)]);
        let mut time_left = alone.extents()[0].t_states;
        for pulse in alone.pulses() {
            let mut length = pulse.t_states.min(time_left);
            time_left -= length;
            while length > 0 {
                let pause_ms = (length / MILLISECOND).min(u16::MAX.into());
                let is_pause = !pulse.high && length > u16::MAX.into();
                if pulse.high != next_high || is_pause || runs.len() == usize::from(u8::MAX) {
                    self.flush(&mut runs)?;
                    self.set_level(pulse.high);
                }
                if is_pause {
                    // A pause has no edge at its end, so its last millisecond is written as a
                    // pulse.
                    self.block(id::PAUSE).put_words([pause_ms as u16 - 1]);
                    length -= (pause_ms - 1) * MILLISECOND;
                    next_high = false;
                } else {
                    let part = length.min(u16::MAX.into());
                    runs.push(Run { t_states: part as u32, count: 1 });
                    length -= part;
                    next_high = !pulse.high;
                }
            }
        }
        self.flush(&mut runs)
    }

    fn flush(&mut self, runs: &mut Vec<Run>) -> Result<()> {
        if !runs.is_empty() {
            self.runs(&std::mem::take(runs));
        }
        self.check_size()
    }

    fn flow(&mut self, flow: &Flow) {
        match flow {
            Flow::Stop => self.block(id::PAUSE).put_words([0]),
            Flow::StopIf48K => self.block(id::STOP_48K).put_counted(4, &[]),
            Flow::Jump(offset) => self.block(id::JUMP).put_words([*offset as u16]),
            Flow::LoopStart(passes) => self.block(id::LOOP_START).put_words([*passes]),
            Flow::LoopEnd => _ = self.block(id::LOOP_END),
            Flow::Call(offsets) => {
                self.block(id::CALL).put_number(2, offsets.len());
                self.bytes.put_words(offsets.iter().map(|&offset| offset as u16));
            }
            Flow::Return => _ = self.block(id::RETURN),
            Flow::Select(choices) => self.list(id::SELECT, choices, i16::to_le_bytes),
        }
    }

    fn note(&mut self, note: &Note) {
        match note {
            Note::GroupStart(name) => {
                self.block(id::GROUP_START).put_counted(1, &to_windows_1252(name))
            }
            Note::GroupEnd => _ = self.block(id::GROUP_END),
            Note::Text(text) => self.block(id::TEXT).put_counted(1, &to_windows_1252(text)),
            Note::Skipped(name) => self.note(&Note::Text(format!("Left out: {name}"))),
            Note::Message { seconds, text } => {
                self.block(id::MESSAGE).push(*seconds);
                self.bytes.put_counted(1, &to_windows_1252(text));
            }
            Note::Archive(entries) => self.list(id::ARCHIVE, entries, u8::to_le_bytes),
            Note::Hardware(entries) => {
                self.block(id::HARDWARE).push(entries.len() as u8);
                self.bytes.extend(entries.as_flattened());
            }
            Note::Custom { name, bytes } => {
                let padded = to_windows_1252(name).into_iter().chain(std::iter::repeat(b' '));
                self.block(id::CUSTOM).extend(padded.take(CUSTOM_NAME_LENGTH));
                self.bytes.put_counted(4, bytes);
            }
        }
    }

    fn list<Key: Copy, const SIZE: usize>(
        &mut self,
        kind: u8,
        entries: &[(Key, String)],
        key_bytes: impl Fn(Key) -> [u8; SIZE],
    ) {
        let mut body = vec![0];
        for (key, text) in entries.iter().take(u8::MAX.into()) {
            let mut entry = key_bytes(*key).to_vec();
            entry.put_counted(1, &to_windows_1252(text));
            if body.len() + entry.len() <= u16::MAX.into() {
                body[0] += 1;
                body.extend(entry);
            }
        }
        self.block(kind).put_counted(2, &body);
    }
}

/// Whether no symbol in the data alphabet has a pulse of zero length. TZX cannot store such a pulse
/// in a symbol, because a zero length marks the symbol's end.
fn has_no_empty_pulse(symbols: &Symbols) -> bool {
    symbols.alphabet.iter().all(|symbol| !symbol.pulses.contains(&0))
}
