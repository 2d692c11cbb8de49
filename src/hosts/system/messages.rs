//! The messages that an editor exchanges with a language server or a debug adapter. Each is JSON
//! after a header like HTTP's, which gives its length.

use std::io::{self, BufRead, Read};

use anyhow::{Context, Result, anyhow};
use serde_json::Value;

use super::console;

/// The most bytes in a message. That is room for the largest listing, with every character escaped.
const LARGEST: u64 = 32 << 20;
const LONGEST_HEADER: u64 = 4096;
const LENGTH: &str = "Content-Length";

/// Reads the next message. Returns `None` once the editor has disconnected. Reading can continue
/// after an error.
pub fn read(input: &mut impl BufRead) -> Option<Result<Value>> {
    let mut header = Vec::new();
    while !matches!(header[..], [.., b'\n', b'\n'] | [.., b'\n', b'\r', b'\n']) {
        let room = LONGEST_HEADER.saturating_sub(header.len() as u64);
        if room == 0 {
            return Some(Err(anyhow!("a message's header is longer than {LONGEST_HEADER} bytes")));
        }
        input.take(room).read_until(b'\n', &mut header).ok().filter(|&count| count > 0)?;
    }
    let Some(length) = length_in(&header) else {
        return Some(Err(anyhow!("a message has no {LENGTH}")));
    };
    let mut part = input.take(length);
    if length > LARGEST {
        io::copy(&mut part, &mut io::sink()).ok()?;
        return Some(Err(anyhow!("a message is longer than {} MiB", LARGEST >> 20)));
    }
    let mut body = Vec::new();
    part.read_to_end(&mut body).ok().filter(|&count| count as u64 == length)?;
    Some(serde_json::from_slice(&body).context("a message is not JSON"))
}

/// The value of a header's `Content-Length` field. Any bytes before the field's name are skipped.
/// They may be the rest of a previous message whose stated length was too short.
fn length_in(header: &[u8]) -> Option<u64> {
    let start =
        header.windows(LENGTH.len()).position(|it| it.eq_ignore_ascii_case(LENGTH.as_bytes()))?;
    let line = header[start + LENGTH.len()..].split(|&byte| byte == b'\n').next()?;
    str::from_utf8(line).ok()?.strip_prefix(':')?.trim().parse().ok()
}

/// Writes a message to standard output.
pub fn write(message: &Value) -> io::Result<()> {
    let body = message.to_string();
    console::print(&format!("{LENGTH}: {}\r\n\r\n{body}", body.len()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_message_is_found_after_any_rubbish(rubbish in "[ -~\r\n]{0,200}", text in "\\PC*") {
            let body = Value::from(text).to_string();
            let input = format!("{rubbish}content-length: {}\r\nContent-Type: x\r\n\r\n{body}", body.len());
            let mut input = input.as_bytes();
            let last = std::iter::from_fn(|| read(&mut input)).last();
            prop_assert_eq!(last.unwrap().unwrap().to_string(), body);
        }
    }
}
