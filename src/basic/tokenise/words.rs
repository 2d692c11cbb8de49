//! Decides whether some letters are a keyword or a name.
//!
//! On a Spectrum there is no doubt, since a keyword has its own key. In text both are letters, and
//! there may be no spaces between them: `FORi=1TOn`. Where the grammar allows either, three kinds
//! of evidence decide. They are the names that the program gives values to, a change from capitals
//! to lower case, and whether the rest of the word makes sense.

use super::scanner::{Checked, FoundKeyword, Scanner};
use crate::basic::keywords::{self, *};

/// The depth limit of the look-ahead that tells keywords from names. A word that splits into this
/// many keywords and operands in a row is assumed not to be a name.
const CONVINCING_PARTS: usize = 3;
/// The keywords that can come straight after an operand. This module calls them joiners.
const JOINERS: [u8; 5] = [OR, AND, THEN, TO, STEP];

/// Whether `keyword` is all in capitals and the letter at `beside` is lower case, as in `SINx`
/// or `xTO`.
fn is_case_change(line: &Scanner, keyword: std::ops::Range<usize>, beside: usize) -> bool {
    line.text().get(beside).is_some_and(u8::is_ascii_lowercase)
        && !line.text()[keyword].iter().any(u8::is_ascii_lowercase)
}

/// If a keyword that `wanted` accepts comes next, stores it and returns its token. Use this where a
/// name or another operand could come instead, so that `total` is not read as TO.
pub fn take_operand_keyword(line: &mut Scanner, wanted: impl Fn(u8) -> bool) -> Option<u8> {
    line.peek();
    let others = (*FUNCTIONS.end() + 1..=u8::MAX).filter(|&token| wanted(token));
    let found = meant_keyword(line, line.at(), FUNCTIONS.chain(others), 0)
        .filter(|&(token, _)| wanted(token))?;
    Some(line.store_keyword(found))
}

/// If the keyword `token` (such as THEN, TO or STEP) comes next after an operand, stores it.
/// Returns whether it was there.
pub fn take_joiner(line: &mut Scanner, token: u8) -> bool {
    keyword_after_operand(line, [token]).map(|found| line.store_keyword(found)).is_some()
}

pub fn expect_joiner(line: &mut Scanner, token: u8) -> Checked {
    if take_joiner(line, token) {
        return Ok(());
    }
    line.expected(keywords::name(token).unwrap_or_default())
}

/// Each of `tokens` that is spelled at the atom `at`, with its length. A keyword of three or more
/// letters is left out if only its last letter is in lower case: `ATn` is AT and the name `n`, and
/// not ATN.
pub fn keywords_at(
    line: &Scanner,
    at: usize,
    tokens: impl Iterator<Item = u8>,
) -> impl Iterator<Item = FoundKeyword> {
    line.spelled_at(at, tokens).filter(move |&(_, length)| {
        length < 3 || !is_case_change(line, at..at + length - 1, at + length - 1)
    })
}

/// The longest of `tokens` at the atom `at` that `is_meant` judges to be a keyword. For example,
/// `INtotal` starts with the letters of INT, but means IN followed by `total`.
fn meant_keyword(
    line: &Scanner,
    at: usize,
    tokens: impl Iterator<Item = u8>,
    depth: usize,
) -> Option<FoundKeyword> {
    let spelled = keywords_at(line, at, tokens);
    spelled.filter(|&found| is_meant(line, at, found, depth)).max_by_key(|&(_, length)| length)
}

/// Finds one of `tokens` straight after an operand. No name can be there, so the keyword may
/// run on into what follows, as in `1TO9`. But a word after a space, as in `1 order`, is split
/// only if its parts make sense.
pub fn keyword_after_operand(
    line: &mut Scanner,
    tokens: impl IntoIterator<Item = u8>,
) -> Option<FoundKeyword> {
    line.peek();
    let stands_apart = line.at() > 0 && line.text()[line.at() - 1] == b' ';
    line.keyword_at(line.at(), tokens).filter(|&(_, length)| {
        !stands_apart || length >= line.word_at(line.at()).len() || joiner_at(line, line.at(), 0)
    })
}

/// Whether the letters of `token` at the atom `at` should be read as that keyword, and not as a
/// name or the start of a name. `depth` counts the levels of look-ahead used so far.
pub fn is_meant(line: &Scanner, at: usize, (token, length): FoundKeyword, depth: usize) -> bool {
    let word = line.word_at(at);
    let end = at + length;
    if word.len() < length {
        // The keyword is written as its one-byte code, or contains a sign such as `$`, so it cannot
        // be a name.
        return true;
    }
    let is_spelled_so = line.names().has_exactly(word);
    if word.len() > length && !is_spelled_so && is_case_change(line, at..end, end) {
        return token != PI && token != RND;
    }
    if known_name_at(line, at, depth).is_some_and(|name| name > length) {
        return false;
    }
    let is_constant = token == PI || token == RND;
    if word.len() > length {
        return match line.text()[end] {
            _ if is_constant => joiner_at(line, end, depth),
            b'0' | b'1' if token == BIN => is_likely_operand(line, end, depth),
            _ if token == BIN => joiner_at(line, end, depth),
            // CODE, VAL and LEN take a string, and FN takes a letter, so a digit after one of them
            // means that the word is a name. Also, `in1` is more likely a name than a read of port
            // 1.
            b'0'..=b'9' if matches!(token, CODE | VAL | LEN | FN) => false,
            b'0'..=b'9' if token == IN && word.len() == length + 1 && word[0] == b'i' => false,
            _ => is_likely_operand(line, end, depth),
        };
    }
    let is_signed = matches!(line.code_at(line.after_spaces(end)), b'+' | b'-');
    !line.names().has(word)
        || !is_constant && has_operand_at(line, end)
        || !is_spelled_so && (is_constant || is_signed || token == BIN)
}

/// Whether the keyword of a statement is at `at`, counting those of 128 BASIC.
fn has_statement_at(line: &Scanner, at: usize) -> bool {
    let text = line.text().get(at..).unwrap_or_default();
    line.keyword_at(at, STATEMENTS).is_some()
        || STATEMENTS_128.iter().any(|(_, name)| spelled_length(name, text).is_some())
}

/// Whether an operand starts at the atom `at`, after any spaces. A leading `+` or `-` does not
/// count.
pub fn has_operand_at(line: &Scanner, at: usize) -> bool {
    let at = line.after_spaces(at);
    let code = line.code_at(at);
    let is_joiner =
        line.keyword_at(at, JOINERS).is_some_and(|(_, length)| length >= line.word_at(at).len());
    (code.is_ascii_alphanumeric() || b"\"(.".contains(&code) || FUNCTIONS.contains(&code))
        && !is_joiner
}

/// Whether the rest of a word, from `at`, makes sense as an operand.
fn is_likely_operand(line: &Scanner, at: usize, depth: usize) -> bool {
    let word = line.word_at(at);
    let digits = word.iter().take_while(|code| code.is_ascii_digit()).count();
    if depth == CONVINCING_PARTS || word.is_empty() {
        return true;
    }
    if digits > 0 {
        let has_exponent = matches!(word[digits..], [b'e' | b'E', b'0'..=b'9', ..]);
        return digits == word.len() || has_exponent || joiner_at(line, at + digits, depth + 1);
    }
    word.len() == 1 && matches!(line.code_at(at + 1), b'$' | b'(')
        || known_name_at(line, at, depth + 1).is_some()
        || meant_keyword(line, at, FUNCTIONS, depth + 1).is_some()
}

/// Whether the letters at `at` should be read as OR, AND, THEN, TO or STEP, and not as part of a
/// name.
fn joiner_at(line: &Scanner, at: usize, depth: usize) -> bool {
    line.keyword_at(at, JOINERS).is_some_and(|(token, length)| {
        let end = at + length;
        token == THEN && has_statement_at(line, end)
            || is_case_change(line, at..end, end)
            || is_likely_operand(line, end, depth)
    })
}

/// The length of the longest name at `at` that the program assigns to. The name may contain spaces,
/// and a keyword such as TO may follow it with no space between.
fn known_name_at(line: &Scanner, at: usize, depth: usize) -> Option<usize> {
    let text = &line.text()[at..line.text().len().min(at + line.names().longest() + 1)];
    let reach =
        text.iter().take_while(|&&code| code.is_ascii_alphanumeric() || code == b' ').count();
    let is_whole = |&length: &usize| !line.code_at(at + length).is_ascii_alphanumeric();
    let is_known = |&length: &usize| line.names().has(&text[..length]);
    let runs_on = |&length: &usize| line.keyword_at(at + length, JOINERS).is_some();
    let is_name = |length: &usize| is_known(length) && joiner_at(line, at + length, depth);
    let whole = (1..=reach).rev().filter(is_whole).find(is_known);
    whole.or_else(|| (1..reach).rev().filter(runs_on).find(is_name))
}

/// Whether the next word is a keyword or starts with one, and so cannot continue a name.
fn ends_name(line: &Scanner) -> bool {
    let at = line.at();
    let word = line.word_at(line.at()).len();
    let is_keyword = |(token, length): FoundKeyword| {
        length >= word || STATEMENTS.contains(&token) && line.code_at(at + length).is_ascii_digit()
    };
    joiner_at(line, at, 0) || line.keyword_at(at, FIRST_TOKEN..=u8::MAX).is_some_and(is_keyword)
}

/// Parses the name of a numeric variable whose value an expression reads.
pub fn name_in_use(line: &mut Scanner) -> Checked {
    let start = line.at();
    let word = line.word_at(line.at());
    let length = match known_name_at(line, start, 0) {
        Some(known) => known,
        None if is_reserved(line, word) => {
            return line.expected("an expression, but this is a keyword");
        }
        None => {
            let is_joined = |&length: &usize| {
                line.keyword_at(start + length, JOINERS).is_some_and(|(token, joiner)| {
                    let joiner = start + length..start + length + joiner;
                    token == THEN && has_statement_at(line, joiner.end)
                        || is_case_change(line, joiner, start + length - 1)
                            && joiner_at(line, start + length, 0)
                })
            };
            (1..word.len()).find(is_joined).unwrap_or(word.len())
        }
    };
    (0..length).for_each(|_| line.copy());
    if !joiner_at(line, line.at(), 0) {
        rest_of_name(line, ends_name);
    }
    Ok(())
}

/// Whether `word`, which the program never assigns to, is a keyword and so cannot be a name. A
/// statement's keyword with lower-case letters in it, such as `next`, is still allowed as a name.
fn is_reserved(line: &Scanner, word: &[u8]) -> bool {
    line.keyword_at(line.at(), keywords::FIRST_TOKEN..=u8::MAX).is_some_and(|(token, length)| {
        length >= word.len()
            && !(STATEMENTS.contains(&token) && word.iter().any(u8::is_ascii_lowercase))
    })
}

/// Parses the name of a numeric variable that is being assigned to, and records the name. After LET
/// (`is_let`), the name is everything before the `=`, even if it includes a keyword.
pub fn name_assigned(line: &mut Scanner, is_let: bool) {
    let start = line.at();
    line.copy();
    rest_of_name(line, |line| !is_let && ends_name(line));
    line.note_assigned(line.text()[start..line.at()].trim_ascii_end().to_vec());
}

/// Stores the rest of a variable's name. The ROM allows spaces and colour codes inside a name, so
/// the name continues after them unless `is_over` returns true there.
fn rest_of_name(line: &mut Scanner, is_over: impl Fn(&Scanner) -> bool) {
    loop {
        while line.code_at(line.at()).is_ascii_alphanumeric() {
            line.copy();
        }
        let spaces = line.after_spaces(line.at()) - line.at();
        if !line.peek().is_ascii_alphanumeric() || is_over(line) {
            return;
        }
        line.store_for(0, std::iter::repeat_n(b' ', spaces));
    }
}
