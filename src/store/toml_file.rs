//! A TOML file that people edit, and that several instances share.
//!
//! A line that is not valid TOML costs only that line. While the file is being read or changed,
//! such a line is turned into a comment with a mark of our own, which is taken off again to write.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, ensure};
use toml_edit::{Document, Table};

use super::LOCK;
use super::files::Files;
use crate::text::diagnostics::InFile;
use crate::text::unicode;

const BAD_LINE_MARK: &str = "#\u{FFFC}";
/// The most lines that may be skipped for conflicting with other lines, as a duplicate key does. A
/// file with more is refused.
const MAX_CONFLICTS: usize = 50;

pub struct TomlFile {
    path: PathBuf,
    document: Document<String>,
    /// The number, from 1, of each line that was skipped as invalid TOML, with the parser's error
    /// message.
    bad_lines: Vec<(usize, String)>,
    is_valid_text: bool,
}

impl TomlFile {
    /// Reads the file. A missing file counts as empty.
    pub fn read(files: Files, path: &Path) -> Result<Self> {
        let is_there = files.canonical(path).is_some();
        let decoded = unicode::decode(&if is_there { files.read(path)? } else { Vec::new() });
        let mut bad_lines = Vec::new();
        // TOML allows LF and CRLF, but not a CR alone.
        let text = decoded.text.replace("\r\n", "\n").replace('\r', "\n");
        let document = match Document::parse(text.clone()) {
            Ok(document) => document,
            Err(_) => parse_good_lines(&text, &mut bad_lines)
                .map_err(|(line, reason)| InFile::at(path, line).says(reason))?,
        };
        Ok(Self { path: path.to_owned(), document, bad_lines, is_valid_text: !decoded.has_errors })
    }

    /// Reads the file, applies `change` to its table and writes it back, all under a lock. Comments
    /// and invalid lines are preserved, except for an invalid line whose key `change` has set.
    pub fn change(files: Files, path: &Path, change: impl FnOnce(&mut Table)) -> Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        files.make_folder(folder)?;
        let _lock = files.lock(&folder.join(LOCK))?;
        let file = Self::read(files, path)?;
        ensure!(
            file.is_valid_text,
            InFile::new(path).says("the file is not UTF-8, so the change was not written to it")
        );
        let mut document = file.document.into_mut();
        let before = document.clone();
        change(&mut document);
        let text = document.to_string();
        if text == before.to_string() {
            return Ok(());
        }
        let is_mended = |line: &str| {
            let key = line.split('=').next().unwrap_or_default().trim();
            document.contains_key(key) && !before.contains_key(key)
        };
        let lines = text.split_inclusive('\n').map(|line| match line.strip_prefix(BAD_LINE_MARK) {
            Some(bad_line) if is_mended(bad_line) => "",
            Some(bad_line) => bad_line,
            None => line,
        });
        files.write(path, lines.collect::<String>().as_bytes())
    }

    pub fn table(&self) -> &Table {
        self.document.as_table()
    }

    /// A warning for each line that is not valid TOML.
    pub fn bad_lines(&self) -> impl Iterator<Item = Error> {
        self.bad_lines.iter().map(|(line, reason)| {
            InFile::at(&self.path, line).says(format_args!("{reason}; this line is left out"))
        })
    }

    /// The file and the line number at which `key` is set, for use in a message.
    pub fn place_of(&self, key: &str) -> InFile {
        let span = self.table().key(key).and_then(|key| key.span());
        InFile::at(&self.path, line_at(self.document.raw(), span))
    }
}

/// Parses `text` after commenting out its invalid lines, which are added to `bad_lines`. The error
/// is a line number and a message about that line.
fn parse_good_lines(
    text: &str,
    bad_lines: &mut Vec<(usize, String)>,
) -> Result<Document<String>, (usize, String)> {
    let mut lines: Vec<String> = text.lines().map(|line| line.to_owned() + "\n").collect();
    for (number, line) in (1..).zip(&mut lines) {
        if let Err(error) = Document::parse(line.as_str()) {
            bad_lines.push((number, error.message().to_owned()));
            line.insert_str(0, BAD_LINE_MARK);
        }
    }
    let mut conflicts = 0;
    loop {
        let text = lines.concat();
        let error = match Document::parse(text.clone()) {
            Ok(document) => return Ok(document),
            Err(error) => error,
        };
        let number = line_at(&text, error.span());
        let fault = (number, error.message().to_owned());
        conflicts += 1;
        match lines.get_mut(number - 1) {
            Some(line) if conflicts <= MAX_CONFLICTS && !line.starts_with(BAD_LINE_MARK) => {
                line.insert_str(0, BAD_LINE_MARK);
                bad_lines.push(fault);
            }
            _ => return Err(fault),
        }
    }
}

/// The line, counted from 1, on which a span of some text starts.
fn line_at(text: &str, span: Option<Range<usize>>) -> usize {
    let before = text.bytes().take(span.map_or(0, |span| span.start));
    1 + before.filter(|&byte| byte == b'\n').count()
}
