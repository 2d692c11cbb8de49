//! The debugger's steps, and how they are written.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::arguments::{address, after_words, byte, bytes, file, number, spectrum_text};
use crate::basic::LAST_LINE;
use crate::debug::{
    Breakpoint, Comparison, Expression, Grouping, MEMORY_SIZE, Target, profile_view,
};
use crate::formats::Format;
use crate::hardware::machine::AccessKind;
use crate::session::debugging::{Motion, StepUnit};

const USUAL_LISTING: usize = 10;
const USUAL_DUMP: usize = 128;
/// The highest statement number that the ROM allows in a line.
const LAST_STATEMENT: u64 = 127;

#[derive(Clone, Debug, PartialEq)]
pub enum DebugStep {
    AddBreakpoint(Breakpoint),
    /// Deletes the breakpoints with these numbers. With no numbers, it deletes them all.
    Delete(Vec<u32>),
    Run(Motion),
    /// Runs backwards by this many instructions, statements or source lines, as the unit says.
    Back(StepUnit, u64),
    ReverseContinue,
    LastWrite(Expression),
    LastJump,
    Until(Expression),
    Call(Expression),
    /// Gives a register or a BASIC variable a value.
    Set {
        target: Expression,
        value: Expression,
    },
    SaveCoverage(PathBuf),
    SaveExecutionMap(PathBuf),
    SaveBeam(PathBuf),
    /// Saves memory as a picture, whose `size` is its width in bytes and its height in rows.
    SaveGraphics {
        address: Expression,
        size: [usize; 2],
        path: PathBuf,
    },
    StartSearch,
    NarrowSearch(Comparison),
    Labels(PathBuf),
    Trace(Option<PathBuf>),
    StartStopwatch,
    TimeLaps([Expression; 2]),
    StartProfile,
    StopProfile,
    Show(Query),
}

/// A step that prints something, and does not change the machine.
#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    Breakpoints,
    Where,
    Disassemble(Option<Expression>, usize),
    Dump(Expression, usize),
    Find {
        wanted: Vec<u8>,
        includes_rom: bool,
    },
    Search,
    Print(Expression),
    Variables,
    GoSubs,
    Backtrace,
    /// Lists the source around a BASIC line or a line of a file. With `None`, lists around the
    /// current position.
    List(Option<Target>),
    Stopwatch,
    /// Shows up to this many rows of the profile.
    Profile(Option<Grouping>, usize),
}

impl DebugStep {
    /// Whether the step may use the rewind history. `continue` searches it for a breakpoint that
    /// `type` or `press` ran past, and `line` replays it to learn whether BASIC is running.
    pub fn needs_history(&self) -> bool {
        matches!(
            self,
            Self::Run(Motion::Continue | Motion::IntoLine)
                | Self::Run(Motion::Over(StepUnit::Line) | Motion::Out(StepUnit::Line))
                | Self::Back(..)
                | Self::ReverseContinue
                | Self::LastWrite(_)
                | Self::LastJump
                | Self::Show(Query::Backtrace)
        )
    }

    /// Whether an empty line at the prompt repeats the step.
    pub fn repeats(&self) -> bool {
        matches!(self, Self::Run(_) | Self::Back(..) | Self::LastJump)
    }

    /// The step's address expressions. Every name in them must be a label or a register, so they
    /// can be checked before the script runs.
    pub fn addresses(&self) -> &[Expression] {
        match self {
            // A lone name that is watched for writes may be a BASIC variable, so it cannot be
            // checked in advance.
            Self::LastWrite(Expression::Name(_))
            | Self::AddBreakpoint(Breakpoint {
                target: Target::Access([AccessKind::Write], Expression::Name(_), 1),
                ..
            }) => &[],
            Self::AddBreakpoint(Breakpoint {
                target: Target::Address(address) | Target::Access(_, address, _),
                ..
            })
            | Self::LastWrite(address)
            | Self::Until(address)
            | Self::Call(address)
            | Self::SaveGraphics { address, .. }
            | Self::Show(Query::Disassemble(Some(address), _) | Query::Dump(address, _)) => {
                std::slice::from_ref(address)
            }
            Self::TimeLaps(ends) => ends,
            Self::AddBreakpoint(Breakpoint { target: Target::Range(ends), .. }) => &ends[..],
            _ => &[],
        }
    }
}

fn count(words: &[&str], usual: usize) -> Result<usize> {
    let count = |word: &&str| Ok(number(word, "a count", MEMORY_SIZE as u64)? as usize);
    words.first().map_or(Ok(usual), count)
}

fn times(words: &[&str]) -> Result<u64> {
    words.first().map_or(Ok(1), |word| number(word, "a count", u64::MAX))
}

/// Parses the debugger step called `name`, whose arguments are `rest`. Returns `None` if there is
/// no such step, or if the arguments fit none of its forms.
pub fn parse(name: &str, rest: &str) -> Result<Option<DebugStep>> {
    use {DebugStep::*, Query::*};

    let words: Vec<&str> = rest.split_whitespace().collect();
    let choice = words.first().unwrap_or(&"").to_ascii_lowercase();
    Ok(Some(match (name, choice.as_str(), &words[..]) {
        ("break" | "watch", ..) => return Ok(breakpoint(name, rest)?.map(AddBreakpoint)),
        ("breaks", _, []) => Show(Breakpoints),
        ("delete", ..) => {
            let number = |word: &&str| Ok(number(word, "a number", u32::MAX.into())? as u32);
            Delete(words.iter().map(number).collect::<Result<_>>()?)
        }
        ("continue", _, []) => Run(Motion::Continue),
        ("step", _, [] | [_]) => Run(Motion::Instructions(times(&words)?)),
        ("next", _, []) => Run(Motion::Over(StepUnit::Instruction)),
        ("finish", _, []) => Run(Motion::Out(StepUnit::Instruction)),
        ("until", _, [_, ..]) => Until(address(rest, 1)?),
        ("call", _, [_, ..]) => Call(address(rest, 1)?),
        ("statement", "over", [_]) => Run(Motion::Over(StepUnit::Statement)),
        ("statement", "out", [_]) => Run(Motion::Out(StepUnit::Statement)),
        ("statement", "back", [_] | [_, _]) => Back(StepUnit::Statement, times(&words[1..])?),
        ("statement", _, [] | [_]) => Run(Motion::Statements(times(&words)?)),
        ("line", _, []) => Run(Motion::IntoLine),
        ("line", "over", [_]) => Run(Motion::Over(StepUnit::Line)),
        ("line", "out", [_]) => Run(Motion::Out(StepUnit::Line)),
        ("line", "back", [_]) => Back(StepUnit::Line, 1),
        ("back", _, [] | [_]) => Back(StepUnit::Instruction, times(&words)?),
        ("reverse-continue", _, []) => ReverseContinue,
        ("last-write", _, [_, ..]) => LastWrite(address(rest, 1)?),
        ("last-jump", _, []) => LastJump,
        ("backtrace", _, []) => Show(Backtrace),
        ("list", _, []) => Show(List(None)),
        ("list", _, [_, ..]) => {
            Show(List(Some(source_line(rest.trim()).map_or_else(|| line(rest.trim()), Ok)?)))
        }
        ("save-beam", _, [_, ..]) => SaveBeam(png_file(rest)?),
        ("save-graphics", _, [start, width, height, _, ..]) => {
            let size = [count(&[width], 0)?, count(&[height], 0)?];
            let length = size[0].saturating_mul(size[1]);
            ensure!(
                (1..=MEMORY_SIZE).contains(&length),
                "the picture must have from 1 to {MEMORY_SIZE} bytes"
            );
            SaveGraphics {
                address: address(start, length)?,
                size,
                path: png_file(after_words(rest, 3))?,
            }
        }
        ("search", _, []) => Show(Search),
        ("search", "start", [_]) => StartSearch,
        ("search", "less", [_]) => NarrowSearch(Comparison::Less),
        ("search", "more", [_]) => NarrowSearch(Comparison::More),
        ("search", "same", [_]) => NarrowSearch(Comparison::Same),
        ("search", "changed", [_]) => NarrowSearch(Comparison::Changed),
        ("search", ..) if choice.starts_with('=') => {
            NarrowSearch(Comparison::Equals(byte(rest.trim().trim_start_matches('=').trim())?))
        }
        ("where", _, []) => Show(Where),
        ("disassemble", _, []) => Show(Disassemble(None, USUAL_LISTING)),
        ("disassemble", _, [start] | [start, _]) => {
            Show(Disassemble(Some(address(start, 1)?), count(&words[1..], USUAL_LISTING)?))
        }
        ("dump", _, [start] | [start, _]) => {
            Show(Dump(address(start, 1)?, count(&words[1..], USUAL_DUMP)?))
        }
        ("find", _, [_, ..]) => {
            let includes_rom = choice == "rom";
            let rest = after_words(rest, includes_rom.into());
            let words = &words[includes_rom.into()..];
            let quoted = rest.trim().strip_prefix('"').and_then(|text| text.strip_suffix('"'));
            let wanted = quoted.map_or_else(|| bytes(words), spectrum_text)?;
            ensure!((1..=256).contains(&wanted.len()), "give from 1 to 256 bytes to look for");
            Show(Find { wanted, includes_rom })
        }
        ("print", _, [_, ..]) => Show(Print(Expression::parse(rest)?)),
        ("set", ..) => {
            // Split the name from the value outside any brackets, because an array's subscripts may
            // have spaces in them.
            let mut depth = 0;
            let parts = rest.trim().split_once(|character| {
                depth += i32::from(character == '(') - i32::from(character == ')');
                depth == 0 && " \t=".contains(character)
            });
            let Some((name, value)) = parts else { return Ok(None) };
            let value = Expression::parse(value.trim_start().trim_start_matches('='))?;
            let target = Expression::parse(name).ok().filter(|target| {
                matches!(
                    target,
                    Expression::Name(_) | Expression::Qualified(..) | Expression::Element(..)
                )
            });
            let target = target.with_context(|| {
                format!("`{name}` is not a register, a flag or a BASIC variable")
            })?;
            Set { target, value }
        }
        ("vars", _, []) => Show(Variables),
        ("gosubs", _, []) => Show(GoSubs),
        ("labels", _, [_, ..]) => Labels(file(rest)),
        ("trace", "stop", [_]) => Trace(None),
        ("trace", _, [_, ..]) => Trace(Some(file(rest))),
        ("stopwatch", _, []) => Show(Stopwatch),
        ("stopwatch", "start", [_]) => StartStopwatch,
        ("stopwatch", _, [from, to]) => TimeLaps([address(from, 1)?, address(to, 1)?]),
        ("profile", "start", [_]) => StartProfile,
        ("profile", "stop", [_]) => StopProfile,
        ("profile", "lcov", [_, _, ..]) => SaveCoverage(file(after_words(rest, 1))),
        ("profile", "map", [_, _, ..]) => SaveExecutionMap(file(after_words(rest, 1))),
        ("profile", ..) => return Ok(profile_table(&choice, &words).map(Show)),
        _ => return Ok(None),
    }))
}

fn png_file(text: &str) -> Result<PathBuf> {
    ensure!(Format::of_name(text.trim()) == Some(Format::Png), "the name must end in .png");
    Ok(file(text))
}

/// Parses the words after `profile` that ask for a table. `choice` is the first of them in lower case.
fn profile_table(choice: &str, words: &[&str]) -> Option<Query> {
    let grouping = match choice {
        "lines" => Some(Grouping::Lines),
        "statements" => Some(Grouping::Statements),
        "labels" => Some(Grouping::Labels),
        "calls" => Some(Grouping::Calls),
        _ => None,
    };
    let rows = match words[grouping.iter().count()..] {
        [] => profile_view::USUAL_ROWS,
        [all] if all.eq_ignore_ascii_case("all") => usize::MAX,
        [count] => count.parse().ok()?,
        _ => return None,
    };
    Some(Query::Profile(grouping, rows))
}

fn breakpoint(name: &str, rest: &str) -> Result<Option<Breakpoint>> {
    let all_words: Vec<&str> = rest.split_whitespace().collect();
    let words = all_words.split(|word| word.eq_ignore_ascii_case("if")).next().unwrap_or_default();
    // Parse the condition from the original text, and not from the words, so that a string in it
    // keeps its spaces.
    let condition = (words.len() < all_words.len())
        .then(|| Expression::parse(after_words(rest, words.len() + 1)));
    let condition = condition.transpose()?;
    let choice = words.first().unwrap_or(&"").to_ascii_lowercase();
    let memory = |kinds, words: &[&str]| -> Result<Target> {
        let count = count(&words[1..], 1)?;
        ensure!(count > 0, "a watch needs at least one byte");
        Ok(Target::Access(kinds, address(words[0], count)?, count))
    };
    let target = match (name, choice.as_str(), words) {
        ("break", "line", [_, position]) => line(position)?,
        ("break", _, [label]) if is_listing_label(label) => line(label)?,
        ("break", "error", [_]) => Target::Error,
        ("break", "range", [_, first, last]) if !first.starts_with(['+', '-']) => {
            Target::Range([address(first, 1)?, address(last, 1)?].into())
        }
        ("break", "", _) if condition.is_some() => Target::Anywhere,
        ("break", "" | "line", _) => return Ok(None),
        ("break", ..) => match source_line(&words.join(" ")) {
            Some(source) => source,
            None => Target::Address(address(&words.join(" "), 1)?),
        },
        (_, "read", [_, _] | [_, _, _]) => memory(&[AccessKind::Read], &words[1..])?,
        (_, "write", [_, _] | [_, _, _]) => memory(&[AccessKind::Write], &words[1..])?,
        (_, "access", [_, _] | [_, _, _]) => {
            memory(&[AccessKind::Read, AccessKind::Write], &words[1..])?
        }
        (_, "in", [_, port]) => Target::Access(&[AccessKind::In], address(port, 1)?, 1),
        (_, "out", [_, port]) => Target::Access(&[AccessKind::Out], address(port, 1)?, 1),
        (_, "port", [_, port]) => {
            Target::Access(&[AccessKind::In, AccessKind::Out], address(port, 1)?, 1)
        }
        (_, "read" | "write" | "access" | "in" | "out" | "port", _) => return Ok(None),
        (.., [_] | [_, _]) => memory(&[AccessKind::Write], words)?,
        _ => return Ok(None),
    };
    let text = format!("{name} {}", all_words.join(" "));
    Ok(Some(Breakpoint { condition, text, ..target.into() }))
}

/// Parses `FILE:LINE`. The file's name must contain a dot, which tells it from a bank and an
/// address such as `3:49152`.
fn source_line(text: &str) -> Option<Target> {
    let (file, line) = text.rsplit_once(':').filter(|(file, _)| file.contains('.'))?;
    Some(Target::Source(file.to_owned(), line.parse().ok()?))
}

fn is_listing_label(text: &str) -> bool {
    let is_in_name =
        |character: char| character.is_ascii_alphanumeric() || "_-.".contains(character);
    text.strip_prefix('@').is_some_and(|name| name.chars().all(is_in_name))
}

fn line(text: &str) -> Result<Target> {
    if is_listing_label(text) {
        return Ok(Target::Labelled(text.to_owned()));
    }
    let (line, statement) =
        text.split_once(':').map_or((text, None), |(line, it)| (line, Some(it)));
    let statement = statement.map(|it| number(it, "a statement", LAST_STATEMENT)).transpose()?;
    ensure!(statement != Some(0), "statements are numbered from 1");
    Ok(Target::Line(number(line, "a line", LAST_LINE.into())? as u16, statement.map(|it| it as u8)))
}
