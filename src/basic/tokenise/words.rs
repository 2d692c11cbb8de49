//! Keyword or name? On a Spectrum the keys decide; in text both are letters, perhaps with no
//! spaces between. Where the grammar allows either, the names that the program assigns decide.

use std::collections::HashSet;

use super::scanner::{Parsed, Scanner};
use crate::basic::keywords::{self, *};
use crate::basic::notation::{Atom, Mark};

/// Letters that are looked at to decide. A name may be longer.
const LOOK_AHEAD: usize = 64;
/// A word that splits this many times in a row is not a name.
const CONVINCING_PARTS: usize = 3;
/// The keywords that can come straight after a name.
const JOINERS: [u8; 5] = [OR, AND, THEN, TO, STEP];

#[derive(Default)]
pub struct Names {
    spelled: HashSet<Vec<u8>>,
    lower_case: HashSet<Vec<u8>>,
    longest: usize,
}

impl Names {
    pub fn assigned_in<'a>(lines: impl Iterator<Item = &'a [Atom]>) -> Self {
        let (none, mut spelled) = (Self::default(), HashSet::new());
        for atoms in lines {
            let mut scanner = Scanner::new(atoms, &none);
            scanner.skip_mark(Mark::Unchecked);
            // With no names known, a good statement may fail. The next one is read all the same.
            while scanner.line().is_err() && scanner.skip_statement() {}
            spelled.extend(scanner.assigned);
        }
        let longest = spelled.iter().map(Vec::len).max().unwrap_or(0).min(LOOK_AHEAD);
        Self {
            longest,
            lower_case: spelled.iter().map(|name| name.to_ascii_lowercase()).collect(),
            spelled,
        }
    }

    fn has(&self, name: &[u8]) -> bool {
        self.lower_case.contains(&name.to_ascii_lowercase())
    }
}

impl Scanner<'_> {
    /// Returns false at the end of the line.
    fn skip_statement(&mut self) -> bool {
        let mut is_quoted = false;
        while self.at < self.text.len() {
            is_quoted ^= self.text[self.at] == b'"';
            let then = self.keyword_at(self.at, [THEN]).map(|(_, length)| length);
            if let Some(length) =
                then.or((self.text[self.at] == b':').then_some(1)).filter(|_| !is_quoted)
            {
                self.at += length;
                return true;
            }
            self.at += 1;
        }
        false
    }

    pub fn word_at(&self, at: usize) -> &[u8] {
        let text = self.text.get(at..).unwrap_or_default();
        &text
            [..text.iter().take(LOOK_AHEAD).take_while(|code| code.is_ascii_alphanumeric()).count()]
    }

    fn after_spaces(&self, at: usize) -> usize {
        at + self
            .text
            .get(at..)
            .map_or(0, |text| text.iter().take_while(|&&code| code == b' ').count())
    }

    /// As between `SIN` and `x` in `SINx`, or `x` and `TO` in `xTO`.
    fn is_case_change(&self, keyword: std::ops::Range<usize>, beside: usize) -> bool {
        self.text.get(beside).is_some_and(u8::is_ascii_lowercase)
            && !self.text[keyword].iter().any(u8::is_ascii_lowercase)
    }

    /// Takes one of `wanted`, in a place where a name or any other operand could be instead.
    pub fn take_operand_keyword(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        self.peek();
        let others = (*FUNCTIONS.end() + 1..=u8::MAX).filter(|&token| wanted(token));
        let found = self
            .meant_keyword(self.at, FUNCTIONS.chain(others), 0)
            .filter(|&(token, _)| wanted(token))?;
        Some(self.store_keyword(found))
    }

    /// Those that are spelled at `at`, but for any that goes from capitals to small letters: `ATn`
    /// is AT and a name.
    pub fn keywords_at(
        &self,
        at: usize,
        tokens: impl Iterator<Item = u8>,
    ) -> impl Iterator<Item = (u8, usize)> {
        self.spelled_at(at, tokens).filter(move |&(_, length)| {
            length < 3 || !self.is_case_change(at..at + length - 1, at + length - 1)
        })
    }

    /// The longest that is meant: `INtotal` starts with INT, but is IN.
    fn meant_keyword(
        &self,
        at: usize,
        tokens: impl Iterator<Item = u8>,
        depth: usize,
    ) -> Option<(u8, usize)> {
        let spelled = self.keywords_at(at, tokens);
        spelled.filter(|&found| self.is_meant(at, found, depth)).max_by_key(|&(_, length)| length)
    }

    /// A keyword straight after an operand. No name can be there, so it may run on into what
    /// follows. But a word that stands apart, as in `1 order`, is not taken to pieces unless they
    /// make sense.
    pub fn keyword_after_operand(
        &mut self,
        tokens: impl IntoIterator<Item = u8>,
    ) -> Option<(u8, usize)> {
        self.peek();
        let stands_apart = self.at > 0 && self.text[self.at - 1] == b' ';
        self.keyword_at(self.at, tokens).filter(|&(_, length)| {
            !stands_apart || length >= self.word_at(self.at).len() || self.joiner_at(self.at, 0)
        })
    }

    /// Whether the keyword that is spelled at `at` is one. `depth` bounds the looking ahead.
    pub fn is_meant(&self, at: usize, (token, length): (u8, usize), depth: usize) -> bool {
        let (word, end) = (self.word_at(at), at + length);
        if word.len() < length {
            // It is given by its code or has a `$`, and no name could be like that.
            return true;
        }
        let is_spelled_so = self.names.spelled.contains(word);
        if word.len() > length && !is_spelled_so && self.is_case_change(at..end, end) {
            return token != PI && token != RND;
        }
        if self.known_name_at(at, depth).is_some_and(|name| name > length) {
            return false;
        }
        let is_constant = token == PI || token == RND;
        if word.len() > length {
            return match self.text[end] {
                _ if is_constant => self.joiner_at(end, depth),
                b'0' | b'1' if token == BIN => self.is_likely_operand(end, depth),
                _ if token == BIN => self.joiner_at(end, depth),
                // These want a string, and `in1` is hardly a port.
                b'0'..=b'9' if matches!(token, CODE | VAL | LEN | FN) => false,
                b'0'..=b'9' if token == IN && word.len() == length + 1 && word[0] == b'i' => false,
                _ => self.is_likely_operand(end, depth),
            };
        }
        let is_signed = matches!(self.code_at(self.after_spaces(end)), b'+' | b'-');
        !self.names.has(word)
            || !is_constant && self.has_operand_at(end)
            || !is_spelled_so && (is_constant || is_signed || token == BIN)
    }

    /// Whether the keyword of a statement is at `at`, counting those of 128 BASIC.
    fn has_statement_at(&self, at: usize) -> bool {
        let text = self.text.get(at..).unwrap_or_default();
        self.keyword_at(at, STATEMENTS).is_some()
            || STATEMENTS_128.iter().any(|(_, name)| spelled_length(name, text).is_some())
    }

    /// Whether an operand with no sign comes next.
    pub fn has_operand_at(&self, at: usize) -> bool {
        let at = self.after_spaces(at);
        let code = self.code_at(at);
        let is_joiner = self
            .keyword_at(at, JOINERS)
            .is_some_and(|(_, length)| length >= self.word_at(at).len());
        (code.is_ascii_alphanumeric() || b"\"(.".contains(&code) || FUNCTIONS.contains(&code))
            && !is_joiner
    }

    /// Whether the rest of a word, from `at`, makes sense by itself.
    fn is_likely_operand(&self, at: usize, depth: usize) -> bool {
        let word = self.word_at(at);
        let digits = word.iter().take_while(|code| code.is_ascii_digit()).count();
        if depth == CONVINCING_PARTS || word.is_empty() {
            return true;
        }
        if digits > 0 {
            let has_exponent = matches!(word[digits..], [b'e' | b'E', b'0'..=b'9', ..]);
            return digits == word.len() || has_exponent || self.joiner_at(at + digits, depth + 1);
        }
        word.len() == 1 && matches!(self.code_at(at + 1), b'$' | b'(')
            || self.known_name_at(at, depth + 1).is_some()
            || self.meant_keyword(at, FUNCTIONS, depth + 1).is_some()
    }

    /// Whether OR, AND, THEN, TO or STEP is at `at`, and not just letters that spell it.
    fn joiner_at(&self, at: usize, depth: usize) -> bool {
        self.keyword_at(at, JOINERS).is_some_and(|(token, length)| {
            let end = at + length;
            token == THEN && self.has_statement_at(end)
                || self.is_case_change(at..end, end)
                || self.is_likely_operand(end, depth)
        })
    }

    /// The length of the longest assigned name at `at`, which may have spaces in it.
    fn known_name_at(&self, at: usize, depth: usize) -> Option<usize> {
        let text = &self.text[at..self.text.len().min(at + self.names.longest + 1)];
        let reach =
            text.iter().take_while(|&&code| code.is_ascii_alphanumeric() || code == b' ').count();
        let is_whole = |&length: &usize| !self.code_at(at + length).is_ascii_alphanumeric();
        let is_known = |&length: &usize| self.names.has(&text[..length]);
        let runs_on = |&length: &usize| self.keyword_at(at + length, JOINERS).is_some();
        let is_name = |length: &usize| is_known(length) && self.joiner_at(at + length, depth);
        (1..=reach)
            .rev()
            .filter(is_whole)
            .find(is_known)
            .or_else(|| (1..reach).rev().filter(runs_on).find(is_name))
    }

    /// Whether the next word is a keyword, or starts with one, and so is not more of a name.
    fn ends_name(&self) -> bool {
        let word = self.word_at(self.at).len();
        self.joiner_at(self.at, 0)
            || self.keyword_at(self.at, keywords::FIRST_TOKEN..=u8::MAX).is_some_and(
                |(token, length)| {
                    length >= word
                        || STATEMENTS.contains(&token)
                            && self.code_at(self.at + length).is_ascii_digit()
                },
            )
    }

    /// A number's name in an expression. It starts with the next letter.
    pub fn name_in_use(&mut self) -> Parsed {
        let (start, word) = (self.at, self.word_at(self.at));
        let length = match self.known_name_at(start, 0) {
            Some(known) => known,
            None if self.is_reserved(word) => {
                return self.expected("an expression, but this is a keyword");
            }
            None => {
                let is_joined = |&length: &usize| {
                    self.keyword_at(start + length, JOINERS).is_some_and(|(token, joiner)| {
                        let joiner = start + length..start + length + joiner;
                        token == THEN && self.has_statement_at(joiner.end)
                            || self.is_case_change(joiner, start + length - 1)
                                && self.joiner_at(start + length, 0)
                    })
                };
                (1..word.len()).find(is_joined).unwrap_or(word.len())
            }
        };
        (0..length).for_each(|_| self.copy());
        if !self.joiner_at(self.at, 0) {
            self.rest_of_name(Self::ends_name);
        }
        Ok(())
    }

    /// A keyword that was never given a value is taken for a name only if it is a statement's, and
    /// not in capitals.
    fn is_reserved(&self, word: &[u8]) -> bool {
        self.keyword_at(self.at, keywords::FIRST_TOKEN..=u8::MAX).is_some_and(|(token, length)| {
            length >= word.len()
                && !(STATEMENTS.contains(&token) && word.iter().any(u8::is_ascii_lowercase))
        })
    }

    /// A number's name that is being given a value. After LET, it is all that comes before the `=`.
    pub fn name_assigned(&mut self, is_let: bool) {
        let start = self.at;
        self.copy();
        self.rest_of_name(|scanner| !is_let && scanner.ends_name());
        self.assigned.push(self.text[start..self.at].trim_ascii_end().to_vec());
    }

    /// The ROM allows spaces and colours within a name.
    fn rest_of_name(&mut self, is_over: impl Fn(&Self) -> bool) {
        loop {
            while self.code_at(self.at).is_ascii_alphanumeric() {
                self.copy();
            }
            let spaces = self.after_spaces(self.at) - self.at;
            if !self.peek().is_ascii_alphanumeric() || is_over(self) {
                return;
            }
            self.bytes.extend(std::iter::repeat_n(b' ', spaces));
        }
    }
}
