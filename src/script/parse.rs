//! Parses a line of text as a step.

use anyhow::{Context, Result, bail};

use super::arguments::{
    address, after_words, bytes, distance, file, keys, number, screen_text, spectrum_text, time,
};
use super::step::{Aspect, Step, Time};
use super::{debug_step, help};
use crate::debug::{Expression, MEMORY_SIZE};
use crate::emulator::Transport;
use crate::formats::Format;
use crate::hardware::disk::DriveLetter;
use crate::hardware::tape::BLOCK_LIMIT;
use crate::session::CaptureKind;

const SAVED_AS: &str = ".png or .scr for the screen, .szx, .z80 or .sna for the machine, \
                        .bas for the program, .dsk, .trd, .scl or .fdi for the disk, or \
                        .tap, .tzx, .pzx, .csw or .wav for what SAVE has written";
const MAX_TRACKS: u64 = 256;
const DEFAULT_PRESS: Time = Time::Frames(4);

pub fn step(line: &str) -> Result<Step> {
    let line = line.trim_start();
    let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let name = name.to_ascii_lowercase();
    let name = help::in_full(&name);
    let words: Vec<&str> = rest.split_whitespace().collect();
    Ok(match (name, words.as_slice()) {
        ("type", _) => Step::Type(spectrum_text(rest)?),
        ("press", [names]) => Step::Press(keys(names)?, DEFAULT_PRESS),
        ("press", [names, length]) => Step::Press(keys(names)?, time(length)?),
        ("hold", [names]) => Step::Hold(keys(names)?),
        ("release", [names]) => Step::Release(keys(names)?),
        ("wait", [length]) => Step::Wait(time(length)?),
        ("wait-for", [_, ..]) => Step::WaitFor(screen_text(rest)),
        ("expect", [_, ..]) => Step::Expect(screen_text(rest)),
        ("wait-until", [_, ..]) => Step::WaitUntil(Expression::parse(rest)?),
        ("expect-not", [_, ..]) => Step::ExpectNot(screen_text(rest)),
        ("expect-screen", [_, ..]) => Step::ExpectScreen(file(rest)),
        ("assert", [_, ..]) => Step::Assert(Expression::parse(rest)?),
        ("text", []) => Step::Text,
        ("text", [word]) if word.eq_ignore_ascii_case("graphics") => Step::Cells(Aspect::Graphics),
        ("text", [word]) if word.eq_ignore_ascii_case("ink") => Step::Cells(Aspect::Ink),
        ("text", [word]) if word.eq_ignore_ascii_case("paper") => Step::Cells(Aspect::Paper),
        ("load-bytes", [start, _, ..]) => {
            Step::LoadBytes(address(start, 1)?, file(after_words(rest, 1)))
        }
        ("save-bytes", [start, count, _, ..]) => {
            let count = number(count, "a count", MEMORY_SIZE as u64)? as usize;
            Step::SaveBytes(address(start, count)?, count, file(after_words(rest, 2)))
        }
        ("peek", [start]) => Step::Peek { address: address(start, 1)?, count: 1 },
        ("peek", [start, count]) => {
            let count = number(count, "a count", MEMORY_SIZE as u64)? as usize;
            Step::Peek { address: address(start, count)?, count }
        }
        ("poke", [start, values @ ..]) if !values.is_empty() => {
            Step::Poke { address: address(start, values.len())?, bytes: bytes(values)? }
        }
        ("regs", []) => Step::Regs,
        ("find-delay", []) => Step::FindDelay,
        ("find-keys", []) => Step::FindKeys,
        ("find-controls", []) => Step::FindControls,
        ("find-controls", [word]) if word.eq_ignore_ascii_case("why") => Step::ExplainControls,
        ("find-lives", []) => Step::FindLives,
        ("open", [_, ..]) => Step::Open(file(rest)),
        ("reset", []) => Step::Reset,
        ("nmi", []) => Step::Nmi,
        ("tape", [word]) if word.eq_ignore_ascii_case("play") => Step::Tape(Transport::Play),
        ("tape", [word]) if word.eq_ignore_ascii_case("stop") => Step::Tape(Transport::Stop),
        ("tape", [word]) if word.eq_ignore_ascii_case("rewind") => Step::Tape(Transport::WindTo(0)),
        ("tape", [word, digits]) if word.eq_ignore_ascii_case("block") => {
            let block = number(digits, "a block", BLOCK_LIMIT as u64)?.checked_sub(1);
            Step::Tape(Transport::WindTo(block.context("blocks are numbered from 1")? as usize))
        }
        ("disk", [word]) if word.eq_ignore_ascii_case("blank") => Step::BlankDisk(DriveLetter::A),
        ("disk-b", [word]) if word.eq_ignore_ascii_case("blank") => Step::BlankDisk(DriveLetter::B),
        ("disk-b", [_, ..]) => Step::OpenInDriveB(file(rest)),
        ("save-disk-b", [_, ..]) => {
            let format = Format::of_name(rest.trim()).filter(|it| it.disk_system().is_some());
            Step::SaveDiskB(
                file(rest),
                format.context("the name must end in .dsk, .trd, .scl or .fdi")?,
            )
        }
        ("save-printout", [_, ..]) => Step::SavePrintout(file(rest)),
        ("track", [digits]) => Step::Track(
            number(digits, "a track", MAX_TRACKS)?
                .checked_sub(1)
                .context("tracks are numbered from 1")? as usize,
        ),
        ("mouse", [right, down]) => Step::Mouse(distance(right)?, distance(down)?),
        ("rewind", [length]) => Step::Rewind(time(length)?),
        ("wait-for-end", []) => Step::WaitForEnd,
        ("save", [_, ..]) => {
            match Format::of_name(rest.trim()).filter(|&format| {
                !matches!(
                    format,
                    Format::Pok
                        | Format::Rzx
                        | Format::Rom
                        | Format::Ay
                        | Format::Hex
                        | Format::Hobeta
                )
            }) {
                Some(format) => Step::Save(file(rest), format),
                None => bail!("the name must end in {SAVED_AS}"),
            }
        }
        ("record", [word]) if word.eq_ignore_ascii_case("stop") => Step::StopRecording,
        ("record", [_, ..]) => match CaptureKind::of_name(rest.trim()) {
            Some(kind) => Step::Record(file(rest), kind),
            None => bail!(
                "give FILE.wav for sound, FILE.gif for pictures, FILE.rzx for play, or `stop`"
            ),
        },
        ("help", []) => Step::Help(help::everything()),
        ("help", [name]) => Step::Help(help::about(help::in_full(&name.to_ascii_lowercase()))?),
        ("quit", []) => Step::Quit,
        _ => Step::Debug(debug_step::parse(name, rest)?.ok_or_else(|| help::misuse(name))?),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::debug::Expression::Number;
    use crate::hardware::machine::Key;
    use crate::script::step::Button;

    #[test]
    fn arguments_are_read_as_documented() {
        let button = |key| Button::Input(crate::emulator::Input::Key(key));
        let p = button(Key::with_letter_or_digit(b'p').unwrap());
        for (line, expected) in [
            ("type PRINT \"£↑\" # 1", Step::Type(b"PRINT \"\x60\x5E\" # 1".to_vec())),
            ("type", Step::Type(Vec::new())),
            ("PRESS P+Sym", Step::Press(vec![button(Key::SYMBOL_SHIFT), p], Time::Frames(4))),
            ("press p 0.5s", Step::Press(vec![p], Time::Seconds(0.5))),
            ("  wait\t0x10 ", Step::Wait(Time::Frames(16))),
            ("expect 2^3 ", Step::Expect("2↑3 ".into())),
            ("peek 0xFFFE 2", Step::Peek { address: Number(65534.0), count: 2 }),
            ("poke 30000 1 0xff", Step::Poke { address: Number(30000.0), bytes: vec![1, 255] }),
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
            ("contineu", "did you mean `continue`?"),
            ("disas", "did you mean `disassemble`?"),
            ("break", "`break line N[:S]`"),
            ("break 1 if", "missing at the end"),
            ("break line 5:0", "numbered from 1"),
            ("watch read", "`watch ADDRESS [COUNT]`"),
            ("set 5 1", "not a register"),
            ("print (1", "`)` is missing"),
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
            name in "(type|press|hold|wait|wait-for|peek|poke|save|record|break|watch|set|find|print|step|dump|stopwatch|assert|list|save-bytes|statement|\\PC{0,3})",
            arguments in "( (0x)?[0-9]{1,21}s?| \\PC{0,6}){0,3}",
        ) {
            match step(&format!("{name}{arguments}")) {
                Ok(Step::Peek { address: Number(address), count }) => prop_assert!(address as usize + count <= 65536),
                Ok(_) => {}
                Err(error) => prop_assert!(!error.to_string().is_empty()),
            }
        }
    }
}
