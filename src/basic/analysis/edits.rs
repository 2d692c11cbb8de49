//! Renames and renumbers, as changes to a listing's text. All else in the text stays as it is.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use anyhow::{Context, Result, bail, ensure};

use super::{Analysis, Symbol};
use crate::basic::items::Item;
use crate::basic::listing;
use crate::basic::stored::LAST_LINE;

/// The gaps between line numbers that renumbering tries, in order, until the new numbers fit.
const STEPS: [u16; 4] = [10, 5, 2, 1];

/// A byte range of the text, and the string to replace it with.
pub type Edit = (Range<usize>, String);

/// The result of renaming or renumbering.
pub struct Renumbering {
    pub edits: Vec<Edit>,
    /// The lines, by their new numbers, that jump to a computed line number. Renumbering cannot
    /// update such a jump.
    pub computed: Vec<u16>,
}

/// Returns `text` with the edits applied. `edits` must be sorted by position.
pub fn applied(text: &str, edits: &[Edit]) -> String {
    let mut result = String::new();
    let mut copied = 0;
    for (range, new) in edits {
        result.extend([&text[copied..range.start], new]);
        copied = range.end;
    }
    result + &text[copied..]
}

/// Fails if the listing has a mistake. The rest of a line is not parsed after a mistake, so an edit
/// could miss a name there.
fn ensure_no_mistakes(analysis: &Analysis) -> Result<()> {
    match listing::read_all(&analysis.text) {
        Ok((listing, _)) if listing.programs.len() > 1 => {
            bail!("the listing has several programs, which may share names and line numbers")
        }
        Ok(_) => Ok(()),
        Err(mistakes) => bail!("the listing has a mistake at {mistakes}; fix it, and try again"),
    }
}

/// Gives a variable, a function or a label a new name, or a line a new number.
pub fn rename(analysis: &Analysis, symbol: &Symbol, new: &str) -> Result<Renumbering> {
    let new = new.trim().trim_start_matches('@');
    let old = match symbol {
        Symbol::Line(old) => {
            let first =
                new.parse().ok().context("a line number can be renamed only to another number")?;
            return renumber(analysis, *old..=*old, Some(first), None);
        }
        Symbol::Label(old)
        | Symbol::Function(old)
        | Symbol::Variable(old)
        | Symbol::Array(old)
        | Symbol::Parameter(old, _) => old,
    };
    ensure_no_mistakes(analysis)?;
    let new =
        if old.ends_with('$') && !new.ends_with('$') { format!("{new}$") } else { new.to_owned() };
    let edits: Vec<Edit> = analysis
        .occurrences_of(symbol)
        .map(|occurrence| (occurrence.range.clone(), new.clone()))
        .collect();
    let renamed = Analysis::of(applied(&analysis.text, &edits));
    if let Err(mistakes) = listing::read_all(&renamed.text) {
        bail!("`{new}` cannot be used as the new name: {}", mistakes.0[0].message);
    }
    ensure!(
        grammar(analysis).eq(grammar(&renamed)),
        "`{new}` would be read as something other than a name"
    );
    ensure!(
        first_occurrences(analysis) == first_occurrences(&renamed),
        "`{new}` is already in use"
    );
    Ok(Renumbering { edits, computed: Vec::new() })
}

/// The lexical items of every statement, with `None` in place of each name. A rename must leave
/// this sequence unchanged.
fn grammar(analysis: &Analysis) -> impl Iterator<Item = Option<&Item>> {
    let words = analysis.lines.iter().flat_map(|line| line.statements.iter().flatten());
    words.map(|word| Some(&word.item).filter(|item| !matches!(item, Item::Name(_))))
}

/// For each occurrence of a symbol, the index of that symbol's first occurrence. The list changes
/// if a rename merges two symbols.
fn first_occurrences(analysis: &Analysis) -> Vec<usize> {
    let mut first = std::collections::HashMap::new();
    let occurrences = analysis.occurrences.iter().enumerate();
    occurrences
        .map(|(index, occurrence)| *first.entry(&occurrence.symbol).or_insert(index))
        .collect()
}

/// Renumbers the lines whose numbers are in `part`, starting at `first` and going up by `step`. The
/// default `step` is the largest of `STEPS` that fits. By default, `first` is equal to the step if
/// `part` starts at 0 (the whole program), and is otherwise the part's present first number.
pub fn renumber(
    analysis: &Analysis,
    part: RangeInclusive<u16>,
    first: Option<u16>,
    step: Option<u16>,
) -> Result<Renumbering> {
    ensure_no_mistakes(analysis)?;
    ensure!(!analysis.is_verbatim, "a listing with #verbatim cannot be renumbered");
    ensure!(
        analysis.lines.iter().all(|line| line.digits.is_some()),
        "the listing cannot be renumbered, because some lines are numbered automatically"
    );
    let all: BTreeSet<u16> = analysis.lines.iter().map(|line| line.number).collect();
    // Line 0 is never renumbered. It cannot be typed, and a program has one only so that the line
    // stays first.
    let selected: Vec<u16> =
        all.iter().copied().filter(|number| *number > 0 && part.contains(number)).collect();
    let (&lowest, &highest) =
        selected.first().zip(selected.last()).context("there are no lines to renumber")?;
    let floor = all.range(..lowest).next_back().map_or(1, |before| before + 1);
    let ceiling = all.range(highest + 1..).next().map_or(LAST_LINE, |after| after - 1);
    let numbered = |step: u16| {
        let first = first.unwrap_or(if *part.start() == 0 { step } else { lowest });
        let new = (first..=ceiling).step_by(step.max(1).into());
        let numbers: BTreeMap<u16, u16> = selected.iter().copied().zip(new).collect();
        (first >= floor && numbers.len() == selected.len()).then_some(numbers)
    };
    let numbers = step.map_or_else(|| STEPS.into_iter().find_map(numbered), numbered);
    let numbers = numbers
        .with_context(|| format!("the new line numbers must fit from {floor} to {ceiling}"))?;
    let new_of = |old: u16| numbers.get(&old).copied().unwrap_or(old);
    let [start, end] =
        [all.first(), all.last()].map(|number| new_of(number.copied().unwrap_or_default()));

    let mut edits = Vec::new();
    for occurrence in &analysis.occurrences {
        let Symbol::Line(reached) = occurrence.symbol else { continue };
        let range = occurrence.range.clone();
        let written: u16 = analysis.text[range.clone()].parse().unwrap_or(reached);
        // A jump past the last line stops the program, and a jump to before the first line restarts
        // it. Such a jump keeps its number if the number still has that effect.
        let new = if !all.contains(&reached) {
            written.max(end + 1)
        } else if written != reached && written <= start && new_of(reached) == start {
            written
        } else {
            new_of(reached)
        };
        if new != written {
            edits.push(if occurrence.is_definition {
                aligned(range, new, &analysis.text)
            } else {
                (range, new.to_string())
            });
        }
    }
    let lines = analysis.computed_jumps.iter().filter_map(|jump| analysis.line_at(jump.start));
    let computed = BTreeSet::from_iter(lines.map(|line| new_of(line.number)));
    Ok(Renumbering { edits, computed: computed.into_iter().collect() })
}

/// The edit that replaces the number at the start of a line with `new`. If the old number is
/// right-aligned with spaces, the new number ends in the same column.
fn aligned(digits: Range<usize>, new: u16, text: &str) -> Edit {
    let before = text[..digits.start].trim_end_matches(' ');
    let is_indented =
        before.len() < digits.start && (before.is_empty() || before.ends_with(['\n', '\r']));
    let range = if is_indented { before.len()..digits.end } else { digits };
    let width = if is_indented { range.len() } else { 0 };
    (range, format!("{new:width$}"))
}
