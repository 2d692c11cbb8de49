//! The format's run-length coding.

/// Twice over, this starts a run: a count and a byte follow.
const RUN: u8 = 0xED;
const SHORTEST_RUN: usize = 5;
/// Only in version 1.
pub const END_MARKER: [u8; 4] = [0, RUN, RUN, 0];

/// Two EDs always make a run, and the byte after a lone ED never starts one.
pub fn pack(mut bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut after_lone_ed = false;
    while let Some(&byte) = bytes.first() {
        let mut run = bytes.iter().take(u8::MAX.into()).take_while(|&&other| other == byte).count();
        if !after_lone_ed && (run >= SHORTEST_RUN || byte == RUN && run >= 2) {
            packed.extend([RUN, RUN, run as u8, byte]);
        } else {
            packed.push(byte);
            run = 1;
        }
        after_lone_ed = byte == RUN && run == 1;
        bytes = &bytes[run..];
    }
    packed
}

/// Stops once it has `length` bytes. Damaged data may give fewer, or end with a run that gives more.
pub fn unpack(mut data: &[u8], length: usize) -> Vec<u8> {
    let mut memory = Vec::with_capacity(length);
    while memory.len() < length {
        let (count, byte, rest) = match *data {
            [RUN, RUN, count, byte, ref rest @ ..] => (count, byte, rest),
            [byte, ref rest @ ..] => (1, byte, rest),
            [] => break,
        };
        memory.resize(memory.len() + usize::from(count), byte);
        data = rest;
    }
    memory
}
