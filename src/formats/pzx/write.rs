//! Writes PZX. The format has no loops or jumps, so the tape is written as it plays, and must have
//! an end.

use anyhow::{Result, ensure};

use super::*;
use crate::formats::fields::PutFields;
use crate::formats::{SIZE_LIMIT, TooBig};
use crate::hardware::tape::{Block, Data, Flow, Note, Played, Pulse, Run, Tape};

const LONGEST_PULSE: u64 = STARTS_HIGH as u64 - 1;
const MAX_REPEATS: u16 = MORE_FOLLOWS - 1;

pub fn write(tape: &Tape) -> Result<Vec<u8>> {
    let mut file = PzxWriter::default();
    file.block(SIGNATURE, &header(tape));
    for played in tape.play() {
        match played {
            Played::Bytes { data, high } => file.data(data, high),
            Played::Pulse(pulse) => file.pulse(pulse),
            Played::Stop(flow) => {
                file.end_pulses();
                file.block(STOP, &u16::from(*flow == Flow::StopIf48K).to_le_bytes());
            }
        }
        ensure!((file.bytes.len() + 2 * file.runs.len()) as u64 <= SIZE_LIMIT, TooBig);
    }
    file.end_pulses();
    Ok(file.bytes)
}

fn header(tape: &Tape) -> Vec<u8> {
    let mut entries: Vec<&(u8, String)> = Vec::new();
    for block in tape.blocks() {
        if let Block::Note(Note::Archive(more)) = block {
            entries.extend(more);
        }
    }
    let title = entries.iter().position(|(number, _)| *number == Note::TITLE);
    let mut strings = vec![title.map_or("", |index| &entries.remove(index).1)];
    strings.extend(entries.iter().flat_map(|(number, text)| [Note::archive_name(*number), text]));
    let strings: Vec<String> = strings.iter().map(|text| text.replace('\0', " ")).collect();
    [&VERSION, strings.join("\0").as_bytes()].concat()
}

/// A PZX file that is being built.
#[derive(Default)]
struct PzxWriter {
    bytes: Vec<u8>,
    /// The pulses collected for the next PULS block. A PULS block always starts at the low level.
    runs: Vec<Run>,
    next_high: bool,
}

impl PzxWriter {
    fn block(&mut self, tag: &[u8], body: &[u8]) {
        self.bytes.extend(tag);
        self.bytes.put_counted(4, body);
    }

    fn pulse(&mut self, pulse: Pulse) {
        let mut left = pulse.t_states;
        while left > 0 {
            let t_states = left.min(LONGEST_PULSE) as u32;
            left -= u64::from(t_states);
            if pulse.is_silence() {
                self.end_pulses();
                let level = if pulse.high { STARTS_HIGH } else { 0 };
                self.block(PAUSE, &(level | t_states).to_le_bytes());
            } else {
                self.add_run(pulse.high, Run { t_states, count: 1 });
            }
        }
    }

    fn add_run(&mut self, high: bool, run: Run) {
        if high != self.next_high {
            self.runs.push(Run { t_states: 0, count: 1 });
        }
        self.next_high = high != (run.count % 2 == 1);
        let mut left = run.count;
        while left > 0 {
            match self.runs.last_mut() {
                Some(last) if last.t_states == run.t_states && last.count < MAX_REPEATS => {
                    let more = left.min(MAX_REPEATS - last.count);
                    last.count += more;
                    left -= more;
                }
                _ => self.runs.push(Run { count: 0, ..run }),
            }
        }
    }

    fn end_pulses(&mut self) {
        let mut body = Vec::new();
        for Run { t_states, count } in std::mem::take(&mut self.runs) {
            let is_long = t_states >= MORE_FOLLOWS.into();
            let count = (count > 1 || is_long).then_some(MORE_FOLLOWS | count);
            let top = is_long.then_some(MORE_FOLLOWS | (t_states >> 16) as u16);
            body.put_words([count, top, Some(t_states as u16)].into_iter().flatten());
        }
        if !body.is_empty() {
            self.block(PULSES, &body);
        }
        self.next_high = false;
    }

    fn data(&mut self, data: &Data, mut high: bool) {
        self.end_pulses();
        if let Some((pilot, sync)) = data.timing.lead_in {
            let sync = sync.map(|t_states| Run { t_states: t_states.into(), count: 1 });
            for run in [pilot, sync[0], sync[1]] {
                self.add_run(high, run);
                high = self.next_high;
            }
            self.end_pulses();
        }
        let [zero, one] = data.timing.bits;
        let mut body = Vec::new();
        body.put_number(4, data.bits() | if high { STARTS_HIGH as usize } else { 0 });
        // The block has no tail pulse, and has two pulses for a 0 and two for a 1.
        body.extend([0, 0, 2, 2]);
        body.put_words([zero, zero, one, one]);
        body.extend(&data.bytes);
        self.block(DATA, &body);
    }
}
