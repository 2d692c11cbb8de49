//! The breakpoints that a source's comments ask for, in the notation of the DeZog debugger.
//!
//! | Comment | Meaning |
//! |---|---|
//! | `ASSERTION a < 5` | Stop before this instruction, or the next, unless the condition holds |
//! | `WPMEM address, length, w` | Stop at an access. The defaults are this line's address, 1 and `rw` |
//! | `LOGPOINT [group] A is ${a:hex}` | Print a message before this instruction, or the next |

use anyhow::{Context, Result, bail, ensure};

use super::breakpoint::{Breakpoint, CommentKind, Target};
use super::expression::{Expression, Unary};
use super::labels::Labels;
use super::register::Register;
use super::source_map::SourceLine;
use super::when_hit::{LogMessage, Notation, WhenHit};
use crate::hardware::machine::AccessKind;
use crate::text::number;

const KEYWORDS: [(&str, CommentKind); 3] = [
    ("ASSERTION", CommentKind::Assertion),
    ("WPMEM", CommentKind::Watchpoint),
    ("LOGPOINT", CommentKind::Logpoint),
];

/// Each breakpoint that a comment asks for, or what is wrong with it, after the comment's place.
pub fn breakpoints(labels: &Labels) -> Vec<(String, Result<Breakpoint>)> {
    let mut found = Vec::new();
    for (file, source) in labels.source.files.iter().enumerate() {
        for (&number, text) in &source.text {
            let line = SourceLine { file, number };
            if let Some((word, kind, rest)) =
                keyword_in(text).filter(|_| !labels.source.is_basic(file))
            {
                let place = labels.source.describe(line);
                let text = format!("{word} {rest}").trim_end().to_owned() + " at " + &place;
                let named = |it| Breakpoint { text, comment: Some(kind), ..it };
                found.push((place, breakpoint(kind, rest, line, labels).map(named)));
            }
        }
    }
    found
}

/// The keyword that starts one of a line's comments, with its kind and its arguments.
fn keyword_in(text: &str) -> Option<(&'static str, CommentKind, &str)> {
    text.split(';').skip(1).chain(text.split("//").skip(1)).find_map(|comment| {
        KEYWORDS.into_iter().find_map(|(word, kind)| {
            let rest = comment.trim_start().strip_prefix(word)?;
            (!rest.starts_with(char::is_alphanumeric)).then_some((word, kind, rest.trim()))
        })
    })
}

fn breakpoint(
    kind: CommentKind,
    rest: &str,
    line: SourceLine,
    labels: &Labels,
) -> Result<Breakpoint> {
    let here = Target::Source(labels.source.files[line.file].name.clone(), line.number);
    Ok(match kind {
        CommentKind::Assertion if rest.is_empty() => here.into(),
        CommentKind::Assertion => {
            let condition = Expression::Unary(Unary::Not, expression(rest)?.into());
            Breakpoint { condition: Some(condition), ..here.into() }
        }
        CommentKind::Logpoint => {
            let log = Some(LogMessage::parse_with(rest, "${", &field)?);
            Breakpoint { when_hit: Some(WhenHit { count: None, log }.into()), ..here.into() }
        }
        CommentKind::Watchpoint => watchpoint(rest, line, labels)?,
    })
}

fn watchpoint(rest: &str, line: SourceLine, labels: &Labels) -> Result<Breakpoint> {
    let mut arguments =
        rest.splitn(4, ',').map(str::trim).map(|it| Some(it).filter(|it| !it.is_empty()));
    let [address, length, access, condition] = [(); 4].map(|()| arguments.next().flatten());
    let address = match address {
        Some(address) => expression(address)?,
        None => {
            let own = labels.source.line_address(line).context(
                "its address is unknown; give the line a label, or add `SLDOPT COMMENT WPMEM`",
            )?;
            let value = Expression::Number(own.value.into());
            own.bank.into_iter().fold(value, |value, bank| Expression::Banked(bank, value.into()))
        }
    };
    let value_of =
        |word| number::parse(word).or_else(|| Some(labels.address_of(word)?.value.into()));
    let length =
        length.map_or(Some(1), value_of).context("its length must be a number or a label")?;
    ensure!((1..=1 << 16).contains(&length), "its length must be from 1 to 65536");
    let kinds: &[AccessKind] = match access.unwrap_or("rw").to_ascii_lowercase().as_str() {
        "r" => &[AccessKind::Read],
        "w" => &[AccessKind::Write],
        "rw" => &[AccessKind::Read, AccessKind::Write],
        _ => bail!("its access must be r, w or rw"),
    };
    let condition = condition.map(expression).transpose()?;
    Ok(Breakpoint { condition, ..Target::Access(kinds, address, length as usize).into() })
}

/// Parses one of DeZog's expressions, in which `b@(hl)` and `w@(hl)` read memory.
fn expression(text: &str) -> Result<Expression> {
    let reads = [("b@(", "peek("), ("B@(", "peek("), ("w@(", "dpeek("), ("W@(", "dpeek(")];
    match text.trim() {
        "true" => Ok(Expression::Number(1.0)),
        "false" => Ok(Expression::Number(0.0)),
        text => Expression::parse(
            &reads.iter().fold(text.to_owned(), |text, (theirs, ours)| text.replace(theirs, ours)),
        ),
    }
}

/// Parses what is between a logpoint's `${` and `}`. There, `(hl)` does read a byte of memory.
fn field(text: &str) -> Result<(Expression, Notation)> {
    let (text, modifier) = text.rsplit_once(':').unwrap_or((text, "unsigned"));
    let text = text.trim();
    let is_read = text.starts_with('(') && text.find(')') == Some(text.len() - 1);
    let value = expression(&if is_read { format!("peek{text}") } else { text.to_owned() })?;
    let is_byte = matches!(value, Expression::Unary(Unary::Peek, _))
        || Register::named(text).is_some_and(|register| register.largest() <= 0xFF);
    let bits = if is_byte { 8 } else { 16 };
    let notation = match modifier.trim() {
        "unsigned" => Notation::Decimal,
        "signed" => Notation::Signed(bits),
        "hex" => Notation::Hex(bits),
        "bits" | "flags" => Notation::Bits(bits),
        other => bail!("`{other}` is not signed, unsigned, hex, bits or flags"),
    };
    Ok((value, notation))
}
