//! Tells which piece of code is in memory, where several were assembled for the same address.
//!
//! A source map has no bytes. So the instructions in memory are disassembled, and compared with each
//! piece's source: by their lengths, and by their words and numbers.

use super::address::Address;
use super::labels::Labels;
use super::source_map::{Origin, SourceLine};
use super::view::decode_plainly;
use crate::hardware::machine::Memory;
use crate::text::number;

/// How many instructions are compared on each side of the one in question.
const REACH: usize = 6;

/// How one instruction in memory differs from its source.
struct Difference {
    has_other_mnemonic: bool,
    has_other_length: bool,
    /// The operands in memory that the source does not have.
    other_operands: usize,
}

fn words(text: &str) -> Vec<String> {
    let code = text.split(';').next().unwrap_or_default().to_lowercase();
    let is_in_word = |character: char| character.is_alphanumeric() || "_.$#%".contains(character);
    code.split(|it| !is_in_word(it)).filter(|it| !it.is_empty()).map(str::to_owned).collect()
}

fn differences(run: &[(Address, Origin)], labels: &Labels, memory: &Memory) -> Vec<Difference> {
    let difference = |(index, &(address, origin)): (usize, &(Address, Origin))| {
        let instruction = decode_plainly(memory, address);
        let source = labels.source.text(origin.in_macro.unwrap_or(origin.line)).map(words);
        let value_of = |word: &String| {
            number::parse(word).or_else(|| Some(labels.address_of(word)?.value.into()))
        };
        let is_missing = |word: &String| {
            let is_same = |own: &String| {
                own == word || number::parse(word).is_some_and(|it| value_of(own) == Some(it))
            };
            source.as_ref().is_some_and(|source| !source.iter().any(is_same))
        };
        let found = words(&instruction.text);
        let length = run.get(index + 1).map(|next| next.0.value.wrapping_sub(address.value));
        Difference {
            has_other_mnemonic: found.first().is_some_and(is_missing),
            has_other_length: length.is_some_and(|it| it != instruction.length),
            other_operands: found.iter().skip(1).filter(|word| is_missing(word)).count(),
        }
    };
    run.iter().enumerate().map(difference).collect()
}

/// Whether memory has other code than the source's. One or two differences may be the program's own
/// changes, and if only the words differ, the source has been edited since it was assembled.
fn is_other_code(differences: &[Difference]) -> bool {
    let count = |test: fn(&Difference) -> bool| differences.iter().filter(|it| test(it)).count();
    count(|it| it.has_other_mnemonic) > (differences.len() / 2).max(2)
        && count(|it| it.has_other_length) > 1
}

/// The origins of the instruction at a resolved address, leaving out any whose code is not in memory.
/// Pieces that look alike are all given.
fn present(address: Address, labels: &Labels, memory: &Memory) -> Vec<Origin> {
    let runs = labels.source.assembled_around(address, REACH);
    let compared = runs.map(|(origin, run)| (origin, differences(run, labels, memory)));
    let compared = Vec::from_iter(compared.filter(|(_, found)| !is_other_code(found)));
    // Each score is an average, since the pieces may have different lengths.
    let score = |found: &[Difference]| {
        let weight = |it: &Difference| {
            4 * (usize::from(it.has_other_mnemonic) + usize::from(it.has_other_length))
                + it.other_operands
        };
        100 * found.iter().map(weight).sum::<usize>() / found.len()
    };
    let best = compared.iter().map(|(_, found)| score(found)).min();
    compared.iter().filter(|(_, found)| Some(score(found)) == best).map(|it| it.0).collect()
}

/// Whether the code that `line` made for a resolved address is there now. It is taken to be, if the
/// source map does not have that code.
pub fn is_loaded(line: SourceLine, address: Address, labels: &Labels, memory: &Memory) -> bool {
    let is_from_line = |origin: &Origin| origin.line == line || origin.in_macro == Some(line);
    !labels.source.assembled_around(address, REACH).any(|(origin, _)| is_from_line(&origin))
        || present(address, labels, memory).iter().any(is_from_line)
}

/// The source of the instruction that is now at a resolved address.
pub fn origin(address: Address, labels: &Labels, memory: &Memory) -> Option<Origin> {
    let is_shared = labels.source.assembled_around(address, REACH).nth(1).is_some();
    let loaded = is_shared.then(|| present(address, labels, memory).into_iter().next());
    loaded.flatten().or_else(|| labels.source.origin(address))
}
