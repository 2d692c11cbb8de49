//! The kinds of argument that steps take.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};

use super::step::{Button, Time};
use crate::basic::charset;
use crate::debug::{Expression, MEMORY_SIZE, ensure_in_memory};
use crate::emulator::Input;
use crate::emulator::names::input_named;
use crate::hardware::machine::MouseButton;
use crate::text::number::parse as whole_number;

pub fn file(text: &str) -> PathBuf {
    text.trim().into()
}

/// The part of `text` after its first `count` words, with its spacing unchanged.
pub fn after_words(text: &str, count: usize) -> &str {
    (0..count)
        .fold(text, |text, _| text.trim_start().trim_start_matches(|it: char| !it.is_whitespace()))
}

pub fn spectrum_text(text: &str) -> Result<Vec<u8>> {
    let code = |character| {
        charset::from_unicode(character).with_context(|| format!("a Spectrum has no {character:?}"))
    };
    text.chars().map(code).collect()
}

/// The text as the screen would show it, so that `^` finds `↑`.
pub fn screen_text(text: &str) -> String {
    let shown = |character| charset::from_unicode(character).and_then(charset::to_unicode);
    text.chars().map(|character| shown(character).unwrap_or(character)).collect()
}

/// Parses key names joined by `+`, such as `caps+space`. The shift keys are moved to the front, so
/// that they are pressed first.
pub fn keys(names: &str) -> Result<Vec<Button>> {
    let mut buttons = names.split('+').map(button).collect::<Result<Vec<Button>>>()?;
    buttons
        .sort_by_key(|button| !matches!(button, Button::Input(Input::Key(key)) if key.is_shift()));
    Ok(buttons)
}

fn button(name: &str) -> Result<Button> {
    let button = match name.to_ascii_lowercase().as_bytes() {
        b"mouse-left" => Some(Button::Mouse(MouseButton::Left)),
        b"mouse-right" => Some(Button::Mouse(MouseButton::Right)),
        _ => input_named(name).map(Button::Input),
    };
    button.ok_or_else(|| {
        anyhow!(
            "`{name}` is not a key; the keys are a-z, 0-9, enter, space, caps and sym, the \
             joystick's up, down, left, right, fire and fire2 to fire4, and mouse-left and mouse-right, joined by +"
        )
    })
}

pub fn time(text: &str) -> Result<Time> {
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

/// Parses the address of a block of `length` bytes. A plain number is checked now to see that the
/// block fits in memory. Any other expression is checked when its step runs.
pub fn address(text: &str, length: usize) -> Result<Expression> {
    let address = Expression::parse(text)?;
    if let Expression::Number(start) = address {
        let is_address = start.fract() == 0.0 && start < MEMORY_SIZE as f64;
        ensure!(is_address, "`{}` is not an address from 0 to 65535", text.trim());
        ensure_in_memory(start as u16, length)?;
    }
    Ok(address)
}

pub fn distance(text: &str) -> Result<i16> {
    text.parse().ok().with_context(|| format!("`{text}` is not a distance, such as 10 or -3"))
}

/// Parses a byte. One from -128 to -1 is stored in two's complement.
pub fn byte(word: &str) -> Result<u8> {
    match word.strip_prefix('-').and_then(whole_number) {
        Some(size @ 1..=128) => Ok((size as u8).wrapping_neg()),
        _ => Ok(number(word, "a byte", u8::MAX.into())? as u8),
    }
}

pub fn bytes(words: &[&str]) -> Result<Vec<u8>> {
    words.iter().copied().map(byte).collect()
}

pub fn number(text: &str, what: &str, most: u64) -> Result<u64> {
    whole_number(text).filter(|&number| number <= most).with_context(|| {
        format!("`{text}` is not {what} from 0 to {most}, in decimal or hex after 0x")
    })
}
