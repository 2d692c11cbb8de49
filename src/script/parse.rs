//! A line of text to a step.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::recording::Recorded;
use super::step::{Button, Step, Time};
use crate::basic::charset;
use crate::emulator::Transport;
use crate::formats::Format;
use crate::machine::{Key, Switch};
use crate::tape::BLOCK_LIMIT;

const STEPS: &str = "type, press, hold, release, wait, wait-for, expect, text, peek, poke, regs, \
                     open, reset, nmi, tape, wait-for-end, rewind, save and record";
const SAVED_AS: &str = ".png or .scr for the screen, .szx, .z80 or .sna for the machine, \
                        .bas for the program, or \
                        .tap, .tzx, .pzx, .csw or .wav for what SAVE has written";
const DEFAULT_PRESS: Time = Time::Frames(4);
const MEMORY_SIZE: usize = 1 << 16;

pub fn step(line: &str) -> Result<Step> {
    let line = line.trim_start();
    let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let name = name.to_ascii_lowercase();
    let words: Vec<&str> = rest.split_whitespace().collect();
    Ok(match (name.as_str(), words.as_slice()) {
        ("type", _) => Step::Type(spectrum_text(rest)?),
        ("press", [names]) => Step::Press(keys(names)?, DEFAULT_PRESS),
        ("press", [names, length]) => Step::Press(keys(names)?, time(length)?),
        ("hold", [names]) => Step::Hold(keys(names)?),
        ("release", [names]) => Step::Release(keys(names)?),
        ("wait", [length]) => Step::Wait(time(length)?),
        ("wait-for", [_, ..]) => Step::WaitFor(screen_text(rest)),
        ("expect", [_, ..]) => Step::Expect(screen_text(rest)),
        ("text", []) => Step::Text,
        ("peek", [start]) => Step::Peek { address: address(start, 1)?, count: 1 },
        ("peek", [start, count]) => {
            let count = number(count, "a count", MEMORY_SIZE as u64)? as usize;
            Step::Peek { address: address(start, count)?, count }
        }
        ("poke", [start, bytes @ ..]) if !bytes.is_empty() => {
            let byte = |text: &&str| Ok(number(text, "a byte", u8::MAX.into())? as u8);
            let bytes = bytes.iter().map(byte).collect::<Result<Vec<u8>>>()?;
            Step::Poke { address: address(start, bytes.len())?, bytes }
        }
        ("regs", []) => Step::Regs,
        ("open", [_, ..]) => Step::Open(file(rest)),
        ("reset", []) => Step::Reset,
        ("nmi", []) => Step::Nmi,
        ("tape", [word]) if word.eq_ignore_ascii_case("play") => Step::Tape(Transport::Play),
        ("tape", [word]) if word.eq_ignore_ascii_case("stop") => Step::Tape(Transport::Stop),
        ("tape", [word]) if word.eq_ignore_ascii_case("rewind") => Step::Tape(Transport::WindTo(0)),
        ("tape", [word, place]) if word.eq_ignore_ascii_case("block") => {
            let block = number(place, "a block", BLOCK_LIMIT as u64)?.checked_sub(1);
            Step::Tape(Transport::WindTo(block.context("blocks are numbered from 1")? as usize))
        }
        ("rewind", [length]) => Step::Rewind(time(length)?),
        ("wait-for-end", []) => Step::WaitForEnd,
        ("save", [_, ..]) => {
            match Format::of_name(rest.trim())
                .filter(|&format| !matches!(format, Format::Pok | Format::Rzx))
            {
                Some(format) => Step::Save(file(rest), format),
                None => bail!("the name must end in {SAVED_AS}"),
            }
        }
        ("record", [word]) if word.eq_ignore_ascii_case("stop") => Step::StopRecording,
        ("record", [_, ..]) => match Recorded::of_name(rest.trim()) {
            Some(recorded) => Step::Record(file(rest), recorded),
            None => bail!(
                "give FILE.wav for sound, FILE.gif for pictures, FILE.rzx for play, or `stop`"
            ),
        },
        _ => match usage(&name) {
            Some(usage) => bail!("this step is written {usage}"),
            None => bail!("there is no such step; the steps are {STEPS}"),
        },
    })
}

fn usage(name: &str) -> Option<String> {
    let arguments = match name {
        "press" => " KEYS [TIME]",
        "hold" | "release" => " KEYS",
        "wait" | "rewind" => " TIME",
        "wait-for" | "expect" => " TEXT",
        "peek" => " ADDRESS [COUNT]",
        "poke" => " ADDRESS BYTE...",
        "open" | "save" => " FILE",
        "tape" => " play`, `tape stop`, `tape rewind` or `tape block N",
        "record" => " FILE` or `record stop",
        "text" | "regs" | "reset" | "nmi" | "wait-for-end" => "",
        _ => return None,
    };
    Some(format!("`{name}{arguments}`"))
}

fn file(text: &str) -> PathBuf {
    text.trim().into()
}

fn spectrum_text(text: &str) -> Result<Vec<u8>> {
    let code = |character| {
        charset::from_unicode(character).with_context(|| format!("a Spectrum has no {character:?}"))
    };
    text.chars().map(code).collect()
}

/// The text as the screen would show it, so that `^` finds `↑`.
fn screen_text(text: &str) -> String {
    let shown = |character| charset::from_unicode(character).and_then(charset::to_unicode);
    text.chars().map(|character| shown(character).unwrap_or(character)).collect()
}

/// Shifts come first, as they do when a person presses them.
fn keys(names: &str) -> Result<Vec<Button>> {
    let mut buttons = names.split('+').map(button).collect::<Result<Vec<Button>>>()?;
    buttons.sort_by_key(|button| !matches!(button, Button::Key(key) if key.is_shift()));
    Ok(buttons)
}

fn button(name: &str) -> Result<Button> {
    let button = match name.to_ascii_lowercase().as_bytes() {
        b"enter" => Some(Button::Key(Key::ENTER)),
        b"space" => Some(Button::Key(Key::SPACE)),
        b"caps" => Some(Button::Key(Key::CAPS_SHIFT)),
        b"sym" => Some(Button::Key(Key::SYMBOL_SHIFT)),
        b"up" => Some(Button::Joystick(Switch::Up)),
        b"down" => Some(Button::Joystick(Switch::Down)),
        b"left" => Some(Button::Joystick(Switch::Left)),
        b"right" => Some(Button::Joystick(Switch::Right)),
        b"fire" => Some(Button::Joystick(Switch::Fire)),
        &[legend] => Key::with_legend(legend).map(Button::Key),
        _ => None,
    };
    button.ok_or_else(|| {
        anyhow!(
            "`{name}` is not a key; the keys are a-z, 0-9, enter, space, caps and sym, and the \
             joystick's up, down, left, right and fire, joined by +"
        )
    })
}

fn time(text: &str) -> Result<Time> {
    let time = match text.strip_suffix(['s', 'S']) {
        Some(digits) => seconds(digits).map(Time::Seconds),
        None => whole_number(text).map(Time::Frames),
    };
    time.with_context(|| format!("`{text}` is not a time; give frames (50) or seconds (2s, 0.5s)"))
}

pub fn seconds(text: &str) -> Option<f64> {
    let decimal = text.parse().ok().filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0);
    decimal.or_else(|| whole_number(text).map(|seconds| seconds as f64))
}

/// The start of `length` bytes of memory.
fn address(text: &str, length: usize) -> Result<u16> {
    let address = number(text, "an address", u16::MAX.into())?;
    ensure!(address as usize + length <= MEMORY_SIZE, "that goes past the end of memory at 65535");
    Ok(address as u16)
}

fn number(text: &str, what: &str, most: u64) -> Result<u64> {
    whole_number(text).filter(|&number| number <= most).with_context(|| {
        format!("`{text}` is not {what} from 0 to {most}, in decimal or hex after 0x")
    })
}

fn whole_number(text: &str) -> Option<u64> {
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(hex) => u64::from_str_radix(hex, 16).ok(),
        None => text.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn arguments_are_read_as_documented() {
        let p = Button::Key(Key::with_legend(b'p').unwrap());
        for (line, expected) in [
            ("type PRINT \"£↑\" # 1", Step::Type(b"PRINT \"\x60\x5E\" # 1".to_vec())),
            ("type", Step::Type(Vec::new())),
            ("PRESS P+Sym", Step::Press(vec![Button::Key(Key::SYMBOL_SHIFT), p], Time::Frames(4))),
            ("press p 0.5s", Step::Press(vec![p], Time::Seconds(0.5))),
            ("  wait\t0x10 ", Step::Wait(Time::Frames(16))),
            ("expect 2^3 ", Step::Expect("2↑3 ".into())),
            ("peek 0xFFFE 2", Step::Peek { address: 65534, count: 2 }),
            ("poke 30000 1 0xff", Step::Poke { address: 30000, bytes: vec![1, 255] }),
            ("save My Game.PNG", Step::Save("My Game.PNG".into(), Format::Png)),
            ("tape Block 3", Step::Tape(Transport::WindTo(2))),
            ("record stop", Step::StopRecording),
        ] {
            assert_eq!(step(line).unwrap(), expected);
        }
    }

    #[test]
    fn mistakes_are_explained() {
        for (line, expected) in [
            ("jump", "no such step"),
            ("wait", "`wait TIME`"),
            ("wait -1s", "not a time"),
            ("wait infs", "not a time"),
            ("press shift", "`shift` is not a key"),
            ("press a+", "is not a key"),
            ("peek 65536", "not an address"),
            ("peek 65535 2", "past the end"),
            ("poke 30000 256", "not a byte"),
            ("type é", "has no 'é'"),
            ("save a.jpg", "must end in .png"),
            ("tape block 0", "numbered from 1"),
            ("tape eject", "`tape rewind`"),
            ("record a.mp3", "FILE.wav"),
            ("text now", "`text`"),
        ] {
            let message = format!("{:#}", step(line).unwrap_err());
            assert!(message.contains(expected), "{line}: {message}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn no_line_panics_or_reaches_past_memory(
            name in "(type|press|hold|wait|wait-for|peek|poke|save|record|\\PC{0,3})",
            arguments in "( (0x)?[0-9]{1,21}s?| \\PC{0,6}){0,3}",
        ) {
            match step(&format!("{name}{arguments}")) {
                Ok(Step::Peek { address, count }) => prop_assert!(usize::from(address) + count <= 65536),
                Ok(_) => {}
                Err(error) => prop_assert!(!error.to_string().is_empty()),
            }
        }
    }
}
