//! Asks the terminal what it can do.
//!
//! Every terminal answers the device attributes query, and answers come in order. So that query is
//! sent last. Any earlier query that is unanswered by the time of its answer is unsupported.

use std::io;

use termina::{Event, Parser, PlatformTerminal};

use super::Mode;

/// The flags of kitty's keyboard protocol that must both be on for a letter's release to be reported.
const RELEASE_FLAGS: u32 = 2 | 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Abilities {
    /// Whether the terminal answers queries. If it does, it can be asked whether it has received
    /// all that was sent.
    pub answers: bool,
    pub reports_releases: bool,
    pub has_true_colour: bool,
    pub has_sixel: bool,
    pub has_kitty_images: bool,
    /// The width and the height of a cell, in pixels.
    pub cell_size: Option<(usize, usize)>,
}

/// Queries the terminal. Returns its abilities, and any input that the user typed while the answers
/// were awaited.
pub fn ask(mode: Mode) -> io::Result<(Abilities, Vec<Event>)> {
    let (mut abilities, typed) = read_answers(&exchange(PlatformTerminal::new()?, mode)?);
    let colours = std::env::var("COLORTERM").unwrap_or_default();
    abilities.has_true_colour |= cfg!(windows) || matches!(&colours[..], "truecolor" | "24bit");
    let mut parser = Parser::default();
    parser.parse(typed.as_bytes(), false);
    Ok((abilities, std::iter::from_fn(|| parser.pop()).collect()))
}

/// Sends the queries, and returns all the input that comes back. It reads raw bytes, because the
/// termina crate's parser drops the answers that are needed here.
#[cfg(unix)]
fn exchange(mut terminal: PlatformTerminal, mode: Mode) -> io::Result<String> {
    use std::io::{Read, Write};
    use std::time::{Duration, Instant};

    use rustix::termios::{OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};

    const TIMEOUT: Duration = Duration::from_millis(1500);
    const KITTY_IMAGES: &str = "\x1b_Gi=1,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\";
    /// Tests for 24-bit colour, by setting the background to RGB (1, 2, 3) and asking the terminal
    /// to report it.
    const TRUE_COLOUR: &str = "\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[m";
    /// Asks for the flags of kitty's keyboard protocol that report releases, asks which were granted,
    /// and puts the flags back. Zellij knows the protocol, but grants none of those.
    const KEYBOARD: &str = "\x1b[>15u\x1b[?u\x1b[=0u\x1b[<u";
    /// The queries for the cell size and the device attributes. A terminal may print a query that it
    /// does not understand, so the line is also erased.
    const OTHER_QUERIES: &str = "\x1b[16t\r\x1b[K\x1b[c";

    // Skip the query for kitty images inside tmux and screen, which would treat it as a new title.
    let name = std::env::var("TERM").unwrap_or_default();
    let is_nested = name.starts_with("tmux")
        || name.starts_with("screen")
        || std::env::var_os("TMUX").is_some();
    let images = if mode == Mode::Auto && !is_nested { KITTY_IMAGES } else { "" };
    let mut input =
        std::fs::File::open("/dev/tty").or_else(|_| std::fs::File::open("/dev/stdin"))?;
    // Set raw mode, with reads that time out after 0.1 s. Dropping `terminal` restores the old mode.
    let mut raw = tcgetattr(&input)?;
    raw.make_raw();
    raw.special_codes[SpecialCodeIndex::VMIN] = 0;
    raw.special_codes[SpecialCodeIndex::VTIME] = 1;
    tcsetattr(&input, OptionalActions::Now, &raw)?;
    write!(terminal, "{images}{TRUE_COLOUR}{KEYBOARD}{OTHER_QUERIES}")?;
    terminal.flush()?;
    let start = Instant::now();
    let mut answers = Vec::new();
    let mut chunk = [0; 1024];
    while start.elapsed() < TIMEOUT && !read_answers(&String::from_utf8_lossy(&answers)).0.answers {
        let length = input.read(&mut chunk)?;
        answers.extend(&chunk[..length]);
    }
    Ok(String::from_utf8_lossy(&answers).into_owned())
}

#[cfg(not(unix))]
fn exchange(_: PlatformTerminal, _: Mode) -> io::Result<String> {
    Ok(String::new())
}

/// Parses the terminal's answers in `text`. Returns the abilities, and the rest of `text`, which
/// the user typed.
fn read_answers(text: &str) -> (Abilities, String) {
    let mut rest = text.to_owned();
    // Removes the first answer with this start and end, and returns what was between them.
    let mut take = |start: &str, end: &str, is_inside: fn(char) -> bool| {
        let (at, inside) = rest.match_indices(start).find_map(|(at, _)| {
            let (inside, _) = rest[at + start.len()..].split_once(end)?;
            inside.chars().all(is_inside).then(|| (at, inside.to_owned()))
        })?;
        rest.replace_range(at..at + start.len() + inside.len() + end.len(), "");
        Some(inside)
    };
    let is_number = |it: char| it.is_ascii_digit() || it == ';';
    let attributes = take("\x1b[?", "c", is_number);
    let cell = take("\x1b[6;", "t", is_number).unwrap_or_default();
    let cell = cell
        .split_once(';')
        .and_then(|(height, width)| Some((width.parse().ok()?, height.parse().ok()?)));
    let has_kitty_images = take("\x1b_G", "\x1b\\", |_| true).is_some_and(|it| it.ends_with(";OK"));
    let colour = take("\x1bP", "\x1b\\", |_| true).unwrap_or_default().replace(':', ";");
    let flags: Option<u32> = take("\x1b[?", "u", is_number).and_then(|flags| flags.parse().ok());
    let abilities = Abilities {
        answers: attributes.is_some(),
        reports_releases: flags.is_some_and(|flags| flags & RELEASE_FLAGS == RELEASE_FLAGS),
        has_true_colour: has_kitty_images || colour.contains("1;2;3"),
        has_sixel: attributes.is_some_and(|it| it.split(';').skip(1).any(|feature| feature == "4")),
        has_kitty_images,
        cell_size: cell.filter(|&(width, height)| width > 0 && height > 0),
    };
    (abilities, rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_are_told_from_each_other_and_from_keys() {
        let kitty = read_answers("r\x1b_Gi=1;OK\x1b\\u\x1b[?15u\x1b[6;18;9t\x1b[A\x1b[?62;cn");
        assert!(kitty.0.has_kitty_images && kitty.0.reports_releases && !kitty.0.has_sixel);
        assert_eq!((kitty.0.cell_size, &kitty.1[..]), (Some((9, 18)), "ru\x1b[An"));
        let zellij = read_answers("\x1b[?1u\x1b[?62c");
        assert!(!zellij.0.reports_releases && zellij.1.is_empty());
        let xterm = read_answers("\x1bP1$r0;48:2::1:2:3m\x1b\\\x1b[?63;1;2;4;6;9;15;22c").0;
        assert!(xterm.has_sixel && xterm.has_true_colour && !xterm.reports_releases);
        assert_eq!(
            read_answers("\x1b[?1;2c").0,
            Abilities { answers: true, ..Abilities::default() }
        );
    }
}
