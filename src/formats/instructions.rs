//! A game's instructions, from a text file or a web page, as plain text.

use anyhow::{Result, ensure};
use html5gum::{DefaultEmitter, Token, Tokenizer};

use crate::text::unicode;

/// The most bytes of instructions that are read.
const LIMIT: usize = 2 << 20;
const TAB_WIDTH: usize = 8;
/// The character with which old editors end a file.
const END_OF_FILE: char = '\u{1A}';
/// The elements whose text is not for the reader.
const UNSEEN: [&[u8]; 4] = [b"script", b"style", b"title", b"template"];
const PARAGRAPHS: [&[u8]; 13] = [
    b"p",
    b"pre",
    b"h1",
    b"h2",
    b"h3",
    b"h4",
    b"h5",
    b"h6",
    b"hr",
    b"ul",
    b"ol",
    b"table",
    b"blockquote",
];
const LINES: [&[u8]; 5] = [b"div", b"li", b"tr", b"dt", b"dd"];
const CELLS: [&[u8]; 2] = [b"td", b"th"];

/// Reads instructions, and gives them with `\n` between lines and with no tabs.
pub fn read(name: &str, bytes: &[u8]) -> Result<String> {
    ensure!(
        bytes.len() <= LIMIT,
        "it is larger than the limit of {} MiB for instructions",
        LIMIT >> 20
    );
    let decoded = unicode::decode(bytes);
    // Most of these files were typed in the 1990s, and their only odd character is the pound sign.
    let text = if decoded.has_errors { unicode::from_windows_1252(bytes) } else { decoded.text };
    let text = text.replace("\r\n", "\n").replace(['\r', '\u{C}'], "\n").replace(END_OF_FILE, "");
    let text = if is_html(name, &text) { from_html(&text) } else { text };
    let lines = text.trim_end().lines().skip_while(|line| line.trim().is_empty());
    Ok(Vec::from_iter(lines.map(without_tabs)).join("\n"))
}

fn is_html(name: &str, text: &str) -> bool {
    let start = String::from_iter(text.trim_start().chars().take(14)).to_ascii_lowercase();
    let is_named = ["html", "htm"].iter().any(|extension| super::has_extension(name, extension));
    is_named && text.contains('<') || start == "<!doctype html" || start.starts_with("<html")
}

fn without_tabs(line: &str) -> String {
    let mut spaced = String::new();
    let mut column = 0;
    for character in line.trim_end().chars() {
        let (shown, count) =
            if character == '\t' { (' ', TAB_WIDTH - column % TAB_WIDTH) } else { (character, 1) };
        spaced.extend(std::iter::repeat_n(shown, count));
        column += count;
    }
    spaced
}

fn from_html(html: &str) -> String {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut text = String::new();
    let mut is_unseen = false;
    let mut keeps_spaces = false;
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        let (name, is_start) = match token {
            Token::StartTag(tag) => (tag.name, true),
            Token::EndTag(tag) => (tag.name, false),
            Token::String(words) if !is_unseen => {
                add_words(&String::from_utf8_lossy(&words), keeps_spaces, &mut text);
                continue;
            }
            _ => continue,
        };
        match &name[..] {
            b"br" => text.push('\n'),
            name if UNSEEN.contains(&name) => is_unseen = is_start,
            name if CELLS.contains(&name) && !is_start => text.push('\t'),
            name if LINES.contains(&name) => end_with("\n", &mut text),
            name if PARAGRAPHS.contains(&name) => end_with("\n\n", &mut text),
            _ => {}
        }
        if &name[..] == b"pre" {
            keeps_spaces = is_start;
        }
    }
    text
}

/// Adds text as a browser shows it, where a run of white space is one space unless `keeps_spaces`.
fn add_words(words: &str, keeps_spaces: bool, text: &mut String) {
    for character in words.chars() {
        if keeps_spaces || !character.is_ascii_whitespace() {
            text.push(character);
        } else if !text.is_empty() && !text.ends_with([' ', '\t', '\n']) {
            text.push(' ');
        }
    }
}

fn end_with(line_ends: &str, text: &mut String) {
    while !text.ends_with(line_ends) {
        text.push('\n');
    }
}

#[cfg(test)]
mod tests {
    use super::read;

    #[test]
    fn a_text_is_the_same_however_it_was_saved() {
        let utf_16: Vec<u8> =
            "\u{FEFF}Q\tUp\r\n£5".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let files: [&[u8]; 4] = [
            b"Q\tUp\n\xC2\xA35\n",
            b"\xEF\xBB\xBF\n\nQ\tUp \r\n\xC2\xA35",
            b"Q\tUp\r\xA35\r\x1A",
            &utf_16,
        ];
        for file in files {
            assert_eq!(read("a.txt", file).unwrap(), "Q       Up\n£5");
        }
    }

    #[test]
    fn a_page_gives_what_a_browser_would_show() {
        let page = "<!DOCTYPE html><title>No</title><script>if (a<b) no()</script><h1>Keys</h1>\n\
            <p>Fish &amp;\n  <b>chips</b><br>&pound;5<pre>Q  <i>Up</i>\nA  &lt;Down&gt;</pre>\
            <table><tr><td>O</td><td>Left</td></tr></table>";
        let shown = "Keys\n\nFish & chips\n£5\n\nQ  Up\nA  <Down>\n\nO       Left";
        assert_eq!(
            ["a.html", "a.txt"].map(|name| read(name, page.as_bytes()).unwrap()),
            [shown; 2]
        );
    }
}
