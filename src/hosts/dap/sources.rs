//! The files that the editor shows, and how their lines and columns map to the program.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::protocol::{BreakpointLocation, BreakpointLocationsArguments, Source, StackFrame};
use crate::basic::analysis::{Analysis, EditorPosition, Line, Symbol};
use crate::basic::{Program, lister};
use crate::debug::{Code, SourceFile, SourceLine, Target};
use crate::firmware::interpreter::Position;
use crate::firmware::sysvars;
use crate::hardware::machine::Memory;
use crate::hosts::system::DISK;
use crate::session::Session;

pub struct Sources {
    /// The number that the editor gives to a file's first line: 0 or 1.
    first_line: i64,
    /// The number that the editor gives to a line's first column: 0 or 1.
    first_column: i64,
    /// The BASIC listings among the source maps.
    listings: Vec<(Source, Analysis)>,
    /// Listings of the BASIC program in memory, which the editor shows for a line that no listing
    /// file has. There is one `(tokenised lines, source, analysis)` for each version of the
    /// program, and its `sourceReference` is its index plus 1.
    in_memory: Vec<(Vec<u8>, Source, Analysis)>,
}

impl Default for Sources {
    fn default() -> Self {
        Self { first_line: 1, first_column: 1, listings: Vec::new(), in_memory: Vec::new() }
    }
}

fn source_of(file: &SourceFile) -> Source {
    let path = DISK.absolute(&file.path).to_string_lossy().into_owned();
    Source {
        name: Some(crate::store::files::name(&file.path)),
        path: Some(path),
        ..Source::default()
    }
}

/// Whether two sources are the same file, once symbolic links have been followed.
pub fn is_same(one: &Source, other: &Source) -> bool {
    let reference = |source: &Source| source.source_reference.filter(|&it| it > 0);
    let canonical = |source: &Source| {
        source
            .path
            .as_deref()
            .map(Path::new)
            .map(|path| DISK.canonical(path).unwrap_or(path.to_owned()))
    };
    reference(one) == reference(other)
        && (reference(one).is_some() || canonical(one) == canonical(other))
}

impl Sources {
    pub fn count_from(&mut self, first_line: i64, first_column: i64) {
        self.first_line = first_line;
        self.first_column = first_column;
    }

    pub fn first_column(&self) -> i64 {
        self.first_column
    }

    /// Reads the BASIC listings among the session's source maps. Call it after the label files are read.
    pub fn read(&mut self, session: &Session) {
        let map = &session.debugger().labels().source;
        let basic = map.code().filter(|(_, code)| matches!(code, Code::BasicLine(_)));
        let mut files = Vec::from_iter(basic.map(|(line, _)| line.file));
        files.dedup();
        let listing = |file: &SourceFile| {
            Some((source_of(file), Analysis::of(DISK.read_loose_text(&file.path).ok()?)))
        };
        self.listings =
            files.into_iter().filter_map(|number| listing(&map.files[number])).collect();
    }

    /// Adds a listing of the BASIC program in memory to `in_memory`, unless the program is
    /// unchanged since the last call.
    pub fn list_program_in(&mut self, memory: &Memory) {
        let lines = sysvars::program(memory);
        if self.in_memory.last().is_none_or(|(old, ..)| old != lines) {
            let text = lister::list(&Program { lines: lines.to_vec(), ..Program::default() });
            let name = Some("in-memory.bas".to_owned());
            let source_reference = Some(self.in_memory.len() as i64 + 1);
            self.in_memory.push((
                lines.to_vec(),
                Source { name, source_reference, ..Source::default() },
                Analysis::of(text),
            ));
        }
    }

    /// The text of the in-memory listing that a `source` request names.
    pub fn text(&self, arguments: &Value) -> Result<&str> {
        let number = arguments["source"]["sourceReference"]
            .as_u64()
            .or(arguments["sourceReference"].as_u64());
        let listed =
            number.and_then(|number| self.in_memory.get((number as usize).checked_sub(1)?));
        Ok(&listed.context("spectris has no source with this `sourceReference`")?.2.text)
    }

    fn listing(&self, source: &Source) -> Option<&Analysis> {
        let listed = self.in_memory.iter().map(|(_, source, analysis)| (source, analysis));
        let mut all =
            self.listings.iter().map(|(source, analysis)| (source, analysis)).chain(listed);
        all.find(|(own, _)| is_same(own, source)).map(|(_, analysis)| analysis)
    }

    fn for_editor(&self, EditorPosition { line, column }: EditorPosition) -> [i64; 2] {
        [i64::from(line) + self.first_line, i64::from(column) + self.first_column]
    }

    /// Converts one of the editor's line numbers to one that counts from 0.
    fn line_index(&self, line: i64) -> u32 {
        line.saturating_sub(self.first_line).clamp(0, (u32::MAX - 1).into()) as u32
    }

    /// A stack frame for a line of assembly or C, with only its source and position filled in.
    pub fn frame_at(&self, line: Option<SourceLine>, session: &Session) -> StackFrame {
        let Some(SourceLine { file, number }) = line else { return StackFrame::default() };
        let [line, column] =
            self.for_editor(EditorPosition { line: number.saturating_sub(1), column: 0 });
        let source = Some(source_of(&session.debugger().labels().source.files[file]));
        StackFrame { source, line, column, ..StackFrame::default() }
    }

    /// A stack frame for a BASIC statement, with only its source and position filled in.
    pub fn frame_of(&self, position: Position) -> StackFrame {
        let in_memory = self.in_memory.last().map(|(_, source, analysis)| (source, analysis));
        let mut all =
            self.listings.iter().map(|(source, analysis)| (source, analysis)).chain(in_memory);
        let frame = all.find_map(|(source, analysis)| {
            let line =
                analysis.line_from(position.line).filter(|line| line.number == position.line)?;
            let text = line.statement(position.statement.into()).unwrap_or(line.range.clone());
            let [[line, column], end] =
                [text.start, text.end].map(|it| self.for_editor(analysis.line_index.place(it)));
            let [end_line, end_column] = end.map(Some);
            Some(StackFrame {
                source: Some(source.clone()),
                line,
                column,
                end_line,
                end_column,
                ..StackFrame::default()
            })
        });
        frame.unwrap_or_default()
    }

    /// The number of the BASIC line that has the label `@name` in one of the listings.
    pub fn line_labelled(&self, name: &str) -> Option<u16> {
        let label = Symbol::Label(name.to_ascii_lowercase());
        self.listings
            .iter()
            .find_map(|(_, it)| Some(it.line_at(it.definition_of(&label)?.range.start)?.number))
    }

    /// The target for a breakpoint in a file, and the line that it ends up on. If the requested line
    /// has no code, the breakpoint moves to the next line that has some.
    pub fn target(
        &self,
        source: &Source,
        line: i64,
        column: Option<i64>,
        session: &Session,
    ) -> Result<(Target, BreakpointLocation)> {
        let name = source.name.as_deref().or(source.path.as_deref()).unwrap_or("this file");
        let no_code = || format!("{name} has no code from line {line} on");
        if let Some(analysis) = self.listing(source) {
            let own_column = column.map_or(0, |it| {
                it.saturating_sub(self.first_column).clamp(0, u32::MAX.into()) as u32
            });
            let offset = analysis
                .line_index
                .offset(EditorPosition { line: self.line_index(line), column: own_column });
            let is_kept = |line: &&Line| {
                analysis.line_from(line.number).is_some_and(|it| it.range == line.range)
            };
            let lines =
                analysis.lines.iter().filter(|line| line.range.end > offset).filter(is_kept);
            let mut statements = lines.flat_map(|line| statements(line).map(move |it| (line, it)));
            let (found, (number, text)) =
                statements.find(|(_, (_, text))| text.end > offset).with_context(no_code)?;
            let [line, start] = self.for_editor(analysis.line_index.place(text.start));
            return Ok((
                Target::Line(found.number, Some(number)),
                BreakpointLocation { line, column: column.map(|_| start) },
            ));
        }
        let map = &session.debugger().labels().source;
        let Some(file) = map.files.iter().find(|file| is_same(&source_of(file), source)) else {
            bail!(
                "{name} is not part of this program: it is not the `program`, and no source map in `labels` has it"
            )
        };
        let (found, _) =
            map.code_from(&file.name, self.line_index(line) + 1).ok().with_context(no_code)?;
        let line = self.frame_at(Some(found), session).line;
        Ok((
            Target::Source(file.name.clone(), found.number),
            BreakpointLocation { line, column: None },
        ))
    }

    /// The positions in a range of lines at which a breakpoint can be set. In BASIC, each statement is one.
    pub fn breakpoint_locations(
        &self,
        arguments: BreakpointLocationsArguments,
        session: &Session,
    ) -> Vec<BreakpointLocation> {
        let lines = arguments.line..=arguments.end_line.unwrap_or(arguments.line);
        let all: Vec<BreakpointLocation> = if let Some(analysis) = self.listing(&arguments.source) {
            let starts = analysis.lines.iter().flat_map(statements).map(|(_, text)| text.start);
            let places = starts.map(|start| self.for_editor(analysis.line_index.place(start)));
            places.map(|[line, column]| BreakpointLocation { line, column: Some(column) }).collect()
        } else {
            let map = &session.debugger().labels().source;
            let file =
                map.files.iter().position(|file| is_same(&source_of(file), &arguments.source));
            let own = map.code().filter(|(line, _)| Some(line.file) == file);
            own.map(|(line, _)| BreakpointLocation {
                line: i64::from(line.number) - 1 + self.first_line,
                column: None,
            })
            .collect()
        };
        all.into_iter().filter(|it| lines.contains(&it.line)).collect()
    }
}

/// The non-empty statements of a BASIC line, each as its number (from 1) and its byte range in the
/// listing.
fn statements(line: &Line) -> impl Iterator<Item = (u8, std::ops::Range<usize>)> {
    (1..=u8::MAX)
        .take(line.statements.len())
        .filter_map(|number| Some((number, line.statement(number.into())?)))
}
