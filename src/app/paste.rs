//! Puts the clipboard's text into the machine, as a whole listing or by typing it.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use crate::basic::{charset, listing};
use crate::emulator::{Command, Source, Stroke};
use crate::firmware::program;
use crate::hardware::machine::Key;
use crate::session::Session;

/// The source of pasted keys. No PC key has this number.
const PASTE_SOURCE: Source = Source::Host(u32::MAX - 1);
/// The most bytes that can be pasted, which is more than a 48K could hold.
const LONGEST: usize = 1 << 20;

/// Pastes text, and returns a short message that says what was done. If any of the text cannot be
/// pasted, nothing is pasted.
pub fn paste(text: &str, session: &mut Session) -> Result<String> {
    ensure!(!text.is_empty(), "The clipboard has no text");
    ensure!(text.len() <= LONGEST, "The clipboard has over {} MiB of text", LONGEST >> 20);
    // A listing of several lines that is pasted at an empty prompt is merged straight into the
    // program in memory, instead of being typed.
    if text.trim().contains(['\n', '\r'])
        && listing::is_likely(text)
        && session.emulator().is_at_empty_prompt()
    {
        let (pasted, _) =
            listing::read(text).map_err(|mistakes| anyhow!("Not pasted: {mistakes}"))?;
        let merged = program::in_memory(session.emulator().machine().memory()).merged_with(&pasted);
        ensure!(
            program::fits(session.emulator().machine().memory(), &merged),
            "Not pasted: there is no room in memory for the listing"
        );
        ensure!(
            !merged.uses_128_basic() || session.emulator().model_for(&merged).hardware.has_paging(),
            "Not pasted: the listing uses 128 BASIC, which needs a 128K"
        );
        session.apply(Command::PasteProgram(Arc::new(merged)));
        return Ok("Pasted the listing: type RUN or LIST".to_owned());
    }
    let stroke = |character| match character {
        '\n' | '\r' => Ok(Stroke::keys(Key::ENTER)),
        '\t' => Ok(Stroke::keys(Key::SPACE)),
        _ => charset::from_unicode(character)
            .map(Stroke::character)
            .ok_or(anyhow!("Not pasted: a Spectrum has no {character:?}")),
    };
    let strokes =
        text.replace("\r\n", "\n").chars().map(stroke).collect::<Result<Vec<Stroke>>>()?;
    for &stroke in &strokes {
        session.apply(Command::KeyDown(PASTE_SOURCE, stroke));
        session.apply(Command::KeyUp(PASTE_SOURCE));
    }
    Ok(format!("Pasted {} characters", strokes.len()))
}
