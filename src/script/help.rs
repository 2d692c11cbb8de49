//! The forms of the steps, for `--help`, `help`, completion and messages.

use anyhow::{Error, anyhow};

use crate::debug::{self, Labels};

type Forms = &'static [(&'static str, &'static str)];

#[rustfmt::skip]
const STEPS: Forms = &[
    ("type TEXT", "Wait for the prompt or an INPUT, type TEXT, press ENTER"),
    ("press KEYS [TIME]", "Tap keys: a-z, 0-9, enter, space, caps, sym, joined by +;\nor the joystick: up, down, left, right, fire, fire2-4;\nor mouse-left, mouse-right"),
    ("hold KEYS", "Hold keys down"),
    ("release KEYS", "Let them go"),
    ("mouse DX DY", "Move the Kempston mouse to the right and down"),
    ("wait TIME", "Run for frames (50) or seconds (2s)"),
    ("rewind TIME", "Go back that far"),
    ("wait-for TEXT", "Run until a row of the screen contains TEXT"),
    ("wait-until CONDITION", "Run until it holds at the end of a frame"),
    ("expect TEXT", "Fail unless a row contains TEXT now"),
    ("expect-not TEXT", "Fail if a row contains TEXT now"),
    ("expect-screen FILE", "Fail unless the screen equals this .scr or .png"),
    ("assert CONDITION", "Fail unless it holds now"),
    ("text", "Print the screen as 24 lines"),
    ("text graphics|ink|paper", "The same with user-defined graphics; or its colours"),
    ("peek ADDRESS [COUNT]", "Print bytes of memory"),
    ("poke ADDRESS BYTE...", "Change bytes of memory"),
    ("load-bytes ADDRESS FILE", "Put a file's bytes in memory"),
    ("save-bytes ADDRESS COUNT FILE", "Write bytes of memory to a file"),
    ("call ADDRESS", "Run a routine until it returns"),
    ("find-delay", "Print the fewest frames that pass before a key shows or sounds, up to 4"),
    ("find-keys", "Print the keys that the program would act on now"),
    ("find-controls", "Print the keys that move the player, and that fire"),
    ("find-lives", "Print the counter of a life just lost, and POKEs that hold it"),
    ("regs", "Print the registers"),
    ("open FILE", "Change the tape or disk, or open any other file"),
    ("tape play|stop", "Work the deck"),
    ("tape rewind", "Wind to the start"),
    ("tape block N", "Wind to a block"),
    ("disk blank", "Put a formatted, empty disk in the drive"),
    ("disk-b FILE|blank", "Put a disk in the second drive"),
    ("track N", "Play a track of an .ay file"),
    ("wait-for-end", "Run until the tape has played out or stopped itself,\nthe disk is idle, or the recording or track has ended"),
    ("reset", "Reset the machine"),
    ("nmi", "Trigger a non-maskable interrupt"),
    ("save FILE", "The screen (.png .scr), the machine (.szx .z80 .sna),\nthe program (.bas), the disk (.dsk .trd), or what SAVE\nhas written (.tap)"),
    ("save-disk-b FILE", "The disk in the second drive"),
    ("save-printout FILE", "The printer's paper, as a .png or as .txt"),
    ("record FILE", "Record sound (.wav), pictures (.gif) or play (.rzx)"),
    ("record stop", "Finish the recording"),
    ("help [STEP]", "Print these, or one of them"),
    ("quit", "Exit; also q"),
];

#[rustfmt::skip]
const DEBUGGING: Forms = &[
    ("break ADDRESS", "Stop at an address or a label; also b. Any break or\nwatch may end with `if CONDITION`"),
    ("break FILE:LINE", "Stop at a line of a listing or of assembly source"),
    ("break range FROM TO", "Stop at any instruction between those addresses"),
    ("break if CONDITION", "Stop when it becomes true"),
    ("break line N[:S]", "Stop at a BASIC line or its statement S, or at a @label"),
    ("break error", "Stop at any report but 0 OK"),
    ("watch ADDRESS [COUNT]", "Stop after a write to those bytes"),
    ("watch VARIABLE", "Stop after a statement changes a BASIC variable"),
    ("watch read|access ADDRESS [COUNT]", "Stop after a read, or after either"),
    ("watch in|out|port PORT", "Stop after an IN, an OUT, or either"),
    ("breaks", "List the breaks and watches"),
    ("delete [N...]", "Delete those, or all"),
    ("continue", "Run to the next break; also c"),
    ("step [N]", "Run N instructions; also s"),
    ("next", "Run an instruction and whatever it calls; also n"),
    ("finish", "Run until this routine returns"),
    ("until ADDRESS", "Run to an address"),
    ("statement [N]", "Run N BASIC statements"),
    ("statement over|out", "Run over a GO SUB, or out of this one"),
    ("statement back [N]", "Undo N BASIC statements"),
    ("line", "Run to the next line of source, or BASIC statement"),
    ("line over|out|back", "The same, but over any call; out of this routine\nor GO SUB; or backwards"),
    ("back [N]", "Undo N instructions"),
    ("reverse-continue", "Go back to the last break"),
    ("last-write ADDRESS", "Go back to the last instruction that wrote there,\nor the last statement that changed a variable"),
    ("last-jump", "Go back to the last jump, call or return"),
    ("backtrace", "Print the calls that have yet to return"),
    ("list [LINE]", "Print the source round the stop, a BASIC line or FILE:LINE"),
    ("where", "Print the instruction, flags, T-state, banks and statement"),
    ("disassemble [ADDRESS [COUNT]]", "Print instructions"),
    ("dump ADDRESS [COUNT]", "Print memory in hex"),
    ("find BYTE...", "Search RAM for bytes, or for \"text\""),
    ("find rom BYTE...", "The same, in the ROM too"),
    ("search start", "Remember all of RAM"),
    ("search == N", "Keep the bytes that are now N"),
    ("search less|more|same|changed", "Keep those that are so since the last `search` step"),
    ("search", "Print the addresses that are left, with their values"),
    ("save-graphics ADDRESS WIDTH HEIGHT FILE", "Draw memory as a .png, WIDTH bytes by HEIGHT rows"),
    ("print EXPRESSION", "Work out a value; also p"),
    ("set NAME VALUE", "Change a register, a flag or a BASIC variable"),
    ("vars", "Print the BASIC variables"),
    ("gosubs", "Print the GO SUB stack"),
    ("labels FILE", "Read a symbol file or a source map"),
    ("trace FILE", "Write each instruction to a file"),
    ("trace stop", "Finish the trace"),
    ("stopwatch start", "Count T-states from now"),
    ("stopwatch FROM TO", "Time each run from one address to another"),
    ("stopwatch", "Print the T-states"),
    ("profile start|stop", "Measure where the time goes"),
    ("profile [lines|statements|labels|calls] [ROWS]", "Print the top 20 rows of the table, or ROWS, or `all`"),
    ("profile map FILE", "Write the addresses that have run, for SkoolKit"),
    ("profile lcov FILE", "Write each source line's count, for coverage tools"),
    ("save-beam FILE", "Draw when and where the next frame writes, as a .png"),
];

const ABBREVIATIONS: [(&str, &str); 6] = [
    ("b", "break"),
    ("c", "continue"),
    ("s", "step"),
    ("n", "next"),
    ("p", "print"),
    ("q", "quit"),
];
const MEANING_COLUMN: usize = 24;

fn name_of(form: &str) -> &str {
    form.split(' ').next().unwrap_or(form)
}

fn all() -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    STEPS.iter().chain(DEBUGGING)
}

/// Expands an abbreviation such as `c`. Any other name is returned as it is.
pub fn in_full(name: &str) -> &str {
    ABBREVIATIONS.iter().find(|(short, _)| *short == name).map_or(name, |(_, long)| long)
}

fn table<'a>(forms: impl IntoIterator<Item = &'a (&'a str, &'a str)>) -> String {
    let indent = format!("\n  {:MEANING_COLUMN$}", "");
    let row = |(form, meaning): &(&str, &str)| {
        let gap = if form.len() + 2 > MEANING_COLUMN { &indent } else { "" };
        format!("  {form:MEANING_COLUMN$}{gap}{}\n", meaning.replace('\n', &indent))
    };
    forms.into_iter().map(row).collect()
}

pub fn everything() -> String {
    format!("Steps:\n{}\nSteps for debugging:\n{}", table(STEPS), table(DEBUGGING))
}

pub fn about(name: &str) -> Result<String, Error> {
    let text = table(all().filter(|(form, _)| name_of(form) == name));
    if text.is_empty() { Err(misuse(name)) } else { Ok(text) }
}

/// The error for a step that is unknown, or whose arguments fit none of its forms.
pub fn misuse(name: &str) -> Error {
    let own = all().filter(|(form, _)| name_of(form) == name);
    let forms: Vec<String> = own.map(|(form, _)| format!("`{form}`")).collect();
    if !forms.is_empty() {
        return anyhow!("this step is written {}", forms.join(" or "));
    }
    let suggestion = debug::suggestion(name, all().map(|(form, _)| name_of(form)));
    anyhow!(
        "there is no such step in scripts or the debugger{}",
        suggestion.as_deref().unwrap_or("; `help` lists them")
    )
}

/// The words that could follow the text `before` at the prompt, for completion. Returns `None` if a
/// file's name comes next.
pub fn next_words(before: &str, labels: &Labels) -> Option<Vec<String>> {
    let before = before.to_lowercase();
    let typed: Vec<&str> = before.split_whitespace().collect();
    let mut words: Vec<&str> = match typed[..] {
        [] | ["help"] => all().map(|(form, _)| name_of(form)).collect(),
        [name, ..] => {
            let own = all().filter(|(form, _)| name_of(form) == in_full(name));
            let arguments = own.flat_map(|(form, _)| form.split(' ').enumerate().skip(1));
            let mut words = Vec::new();
            for (index, argument) in arguments {
                match argument.trim_matches(['[', ']']) {
                    "FILE" if index <= typed.len() => return None,
                    "ADDRESS" | "EXPRESSION" | "CONDITION" | "VALUE" | "FROM" => {
                        words.extend(labels.names())
                    }
                    choice if index == typed.len() && choice.starts_with(char::is_lowercase) => {
                        words.extend(choice.split('|'))
                    }
                    _ => {}
                }
            }
            words
        }
    };
    words.sort_unstable();
    words.dedup();
    Some(words.into_iter().map(str::to_owned).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_every_step() {
        let manual = concat!(
            include_str!("../../docs/command-line.md"),
            include_str!("../../docs/debugging.md"),
            include_str!("../../docs/program-tests.md")
        );
        let names = all().map(|(form, _)| name_of(form));
        assert_eq!(
            Vec::from_iter(names.filter(|name| !manual.contains(&format!("`{name}")))),
            [""; 0],
            "these steps need a row in docs/command-line.md, or on the debugger's page"
        );
    }

    #[test]
    fn completion_offers_steps_their_words_labels_and_files() {
        let offered = |before| next_words(before, &Labels::default());
        assert!(offered("").unwrap().contains(&"reverse-continue".to_owned()));
        assert_eq!(offered("tape ").unwrap(), ["block", "play", "rewind", "stop"]);
        assert!(
            ["line", "LD-BYTES"]
                .iter()
                .all(|word| offered("b ").unwrap().contains(&word.to_string()))
        );
        assert_eq!(offered("labels "), None);
    }
}
