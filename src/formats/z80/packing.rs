//! The run-length coding of Z80 snapshots. `ED ED count byte` stands for `count` copies of `byte`,
//! and every other byte stands for itself.

/// The marker byte of the run-length coding. Two of these bytes in a row start a run.
const RUN: u8 = 0xED;
const SHORTEST_RUN: usize = 5;
/// The bytes that end the compressed memory in version 1.
pub const END_MARKER: [u8; 4] = [0, RUN, RUN, 0];

/// Compresses memory. Two rules keep a literal ED from being read as a run: two or more EDs are
/// always written as a run, and the byte after a lone ED never starts one.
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

/// Expands `data` until there are `length` bytes. Damaged data may give fewer, or may end with a
/// run that gives more.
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
