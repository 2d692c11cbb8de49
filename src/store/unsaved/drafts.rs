//! Decides which versions of the user's programs need a copy. A draft is one program as it is being
//! worked on: each edit takes its place, and any other program gets a draft of its own.

use std::collections::HashSet;

use super::folder::ProgramCopy;
use crate::basic::{Program, lister, stored};
use crate::emulator::{Edit, EditKind, ProgramLines};

pub struct Draft {
    /// The program's lines as they are stored in memory. Empty if the user has deleted them all.
    pub lines: ProgramLines,
    /// The name, with no extension, that the draft's file is given.
    pub stem: String,
    /// The file that the draft was last written to.
    pub copy: Option<ProgramCopy>,
    pub status: DraftStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DraftStatus {
    /// The draft's copy is missing or out of date.
    Changed,
    Copied,
    /// The user has saved the program, so it needs no copy.
    Saved,
}

/// What an edit does to the BASIC program's existing lines.
#[derive(Clone, Copy, PartialEq, Eq)]
enum EditEffect {
    Keeps,
    Replaces,
    Deletes,
    /// Several new lines arrive at once and replace existing lines, so they may be a different
    /// program.
    PastesOver,
    /// A command has changed bytes in place. That may be machine code going into a REM, or a crash.
    Pokes,
}

/// A series of consecutive edits that remove or replace lines. They may be corrections, or may be
/// turning the program into a different one.
struct Rework {
    effect: EditEffect,
    /// The program as it was before the first edit of the series.
    original: ProgramLines,
    /// Whether `original` needs no new copy, because it has a draft of its own or came from a file.
    is_original_safe: bool,
}

#[derive(Default)]
pub struct Drafts {
    /// The drafts, oldest first. Only the last can still change.
    pub all: Vec<Draft>,
    rework: Option<Rework>,
}

pub fn listing(lines: &[u8]) -> String {
    lister::list(&Program { lines: lines.to_vec(), ..Program::default() })
}

/// How many lines of `program` have no identical line in `other`.
fn count_missing(program: &[u8], other: &[u8]) -> usize {
    let others: HashSet<&[u8]> = stored::lines(other).map(|line| line.stored).collect();
    stored::lines(program).filter(|line| !others.contains(line.stored)).count()
}

impl EditEffect {
    fn of(Edit { kind, before, after }: &Edit) -> Self {
        match (kind, count_missing(before, after), count_missing(after, before)) {
            (EditKind::Poked, ..) => Self::Pokes,
            (EditKind::Renumbered, ..) | (_, 0, _) => Self::Keeps,
            (_, _, 0) => Self::Deletes,
            (_, _, 1) => Self::Replaces,
            _ => Self::PastesOver,
        }
    }
}

impl Rework {
    /// Whether the program `now` differs too much from the original to replace the original's copy.
    fn has_left_original(&self, now: &[u8]) -> bool {
        let lost = count_missing(&self.original, now);
        let all = stored::lines(&self.original).count();
        matches!(self.effect, EditEffect::PastesOver | EditEffect::Pokes)
            || now.is_empty()
            || lost > 1 && 2 * lost > all
    }
}

impl Draft {
    fn new(lines: ProgramLines, stem: &str) -> Self {
        Self { lines, stem: stem.to_owned(), copy: None, status: DraftStatus::Changed }
    }
}

impl Drafts {
    /// Updates the drafts for an edit. `stem` names any draft that the edit starts.
    pub fn follow(&mut self, edit: Edit, stem: &str) {
        let effect = EditEffect::of(&edit);
        let is_continued =
            |last: &Draft| last.lines == edit.before && last.status != DraftStatus::Saved;
        let continues = self.all.last().is_some_and(is_continued);
        if effect == EditEffect::Pokes && !continues {
            return;
        }
        // Running a DEF FN leaves values in its line, which a listing does not show.
        let is_unseen =
            effect == EditEffect::Pokes && listing(&edit.before) == listing(&edit.after);
        let mut draft = match self.all.pop_if(|_| continues) {
            Some(draft) => Draft { lines: edit.after, ..draft },
            None => Draft::new(edit.after, stem),
        };
        if !is_unseen {
            draft.status = DraftStatus::Changed;
            let original = self.follow_rework(effect, edit.before, &draft.lines, continues);
            self.all.extend(original.map(|lines| Draft::new(lines, &draft.stem)));
        }
        self.all.push(draft);
    }

    /// Adds an edit to the current series of destructive edits. Returns the program from before
    /// that series if the edits have now changed so much that it needs a draft of its own.
    /// `continues` is true if the edit continues the latest draft.
    fn follow_rework(
        &mut self,
        effect: EditEffect,
        before: ProgramLines,
        after: &[u8],
        continues: bool,
    ) -> Option<ProgramLines> {
        let goes_on = |rework: &Rework| {
            rework.effect == effect
                || (rework.effect, effect) == (EditEffect::Deletes, EditEffect::Replaces)
        };
        let mut rework = match self.rework.take().filter(|it| continues && goes_on(it)) {
            _ if effect == EditEffect::Keeps => return None,
            Some(rework) => Rework { effect, ..rework },
            None => Rework { effect, original: before, is_original_safe: !continues },
        };
        let is_split = !rework.is_original_safe && rework.has_left_original(after);
        let original = is_split.then(|| rework.original.clone());
        rework.is_original_safe |= is_split;
        // Once the original is safe, end a series that has brought in new lines, so that the next
        // series protects those lines in turn.
        let brings_lines = matches!(effect, EditEffect::Replaces | EditEffect::PastesOver);
        self.rework = Some(rework).filter(|it| !(brings_lines && it.is_original_safe));
        original
    }

    /// Starts a draft for a version that a rewind has brought back, unless an existing draft has
    /// all its lines.
    pub fn follow_rewind(&mut self, lines: &ProgramLines, stem: &str) {
        if !self.all.iter().rev().any(|draft| count_missing(lines, &draft.lines) == 0) {
            self.start(Draft::new(lines.clone(), stem));
        }
    }

    /// Adds `draft` as the latest draft, which the next edit may continue.
    pub fn start(&mut self, draft: Draft) {
        self.all.push(draft);
        self.rework = None;
    }
}
