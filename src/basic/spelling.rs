//! Turns what someone types, letter by letter, into the tokenised line that they mean.
//!
//! On a 48K each keyword has its own key: at the start of a statement, P enters PRINT. People now
//! expect to spell keywords out, so both ways are accepted. The typed text is read afresh after
//! every key. So `p` is PRINT, `pr` is PRINT r, and `print` is PRINT again.

use super::keywords::{
    self, ALIASES, AND, DATA, IF, OR, REM, STEP, STOP, THEN, TO, spelled_length,
};

/// What the ROM's editor is reading a line for: a command, or the answer to some kind of INPUT.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A command or a program line.
    Command,
    NumberInput,
    /// The line answers an INPUT of a string. The ROM has put a pair of quotes in it already.
    StringInput,
    /// The line answers an INPUT LINE, which takes text with no quotes.
    LineInput,
}

/// The part of a line that a byte falls in, which decides whether it can start a keyword.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    /// The start of a statement, where the ROM shows its K cursor.
    StatementStart,
    Expression,
    Quoted,
    /// Text with no keywords in it: after REM, or in the answer to an INPUT of a string.
    Verbatim,
}

/// The abbreviations of keywords that are printed on the Spectrum's keys, each with its token.
const ABBREVIATIONS: [(u8, &str); 2] =
    [(keywords::RANDOMIZE, "RAND"), (keywords::CONTINUE, "CONT")];
/// The characters that, when typed after `if`, show that the keyword IF is meant. Without one, `i`
/// is taken as the key for INPUT, which gives `INPUT f`.
const AFTER_IF: &[u8] = b" (\"-";

/// Returns the tokenised line that results from typing the characters `typed` after `kept`, which
/// is the start of the line and is already tokenised.
pub fn spell(kept: &[u8], typed: &[u8], purpose: Purpose) -> Vec<u8> {
    if purpose == Purpose::NumberInput && kept.is_empty() && typed.eq_ignore_ascii_case(b"stop") {
        return vec![STOP];
    }
    let mut line = kept.to_vec();
    let mut context = Context::after(kept, purpose);
    let mut after_operand = false;
    let mut rest = typed;
    while let Some(&first) = rest.first() {
        let start = line.len();
        let in_code = matches!(context, Context::StatementStart | Context::Expression);
        let token = match context {
            _ if in_code && is_token(first) => Some((first, 1)),
            Context::StatementStart => statement(rest),
            Context::Expression => inner_keyword(rest, after_operand),
            Context::Quoted | Context::Verbatim => None,
        };
        if let Some((token, length)) = token {
            // The ROM prints its own spaces round a keyword, so typed ones are dropped.
            while line.pop_if(|byte| *byte == b' ').is_some() {}
            line.push(token);
            context = context.next(token, purpose);
            after_operand = false;
            rest = &rest[length..];
            if token == REM {
                rest = rest.strip_prefix(b" ").unwrap_or(rest);
            }
            continue;
        }
        let length = if in_code { name_length(rest).max(1) } else { 1 };
        if !(in_code && first == b' ' && line.last().copied().is_some_and(is_token)) {
            line.extend(&rest[..length]);
        }
        if first != b' ' {
            after_operand = first.is_ascii_digit() || b")\"$".contains(&first);
        }
        context = line[start..].iter().fold(context, |context, &byte| context.next(byte, purpose));
        rest = &rest[length..];
    }
    line
}

/// How many bytes at the end of `line` could grow into a keyword as more are typed.
pub fn unfinished_word(line: &[u8], purpose: Purpose) -> usize {
    let length = match line.last() {
        Some(b'<' | b'>') => 1,
        _ => line.iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count(),
    };
    let context = Context::after(&line[..line.len() - length], purpose);
    if context == Context::Expression { length } else { 0 }
}

impl Context {
    fn after(line: &[u8], purpose: Purpose) -> Self {
        let start = match purpose {
            Purpose::Command => Self::StatementStart,
            Purpose::NumberInput => Self::Expression,
            Purpose::StringInput | Purpose::LineInput => Self::Verbatim,
        };
        line.iter().fold(start, |context, &byte| context.next(byte, purpose))
    }

    fn next(self, byte: u8, purpose: Purpose) -> Self {
        match (self, byte) {
            (Self::Verbatim, _) => self,
            (Self::Quoted, b'"') => Self::Expression,
            (Self::Quoted, _) | (_, b'"') => Self::Quoted,
            (_, REM) => Self::Verbatim,
            (_, b':' | THEN) if purpose == Purpose::Command => Self::StatementStart,
            (_, ..=b' ' | b'0'..=b'9') => self,
            _ => Self::Expression,
        }
    }
}

fn is_token(byte: u8) -> bool {
    byte >= keywords::FIRST_TOKEN
}

/// The length of the name that starts `text`. A name is a letter, and then letters and digits.
fn name_length(text: &[u8]) -> usize {
    if !text.first().is_some_and(u8::is_ascii_alphabetic) {
        return 0;
    }
    text.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()
}

/// Finds the longest keyword among `candidates` that is spelled at the start of `text`, and for
/// which `fits(token, length)` is true. Returns that token and length.
fn longest<'a>(
    candidates: impl Iterator<Item = (u8, &'a str)>,
    text: &[u8],
    fits: impl Fn(u8, usize) -> bool,
) -> Option<(u8, usize)> {
    candidates
        .filter_map(|(token, name)| Some((token, spelled_length(name, text)?)))
        .filter(|&(token, length)| fits(token, length))
        .max_by_key(|&(_, length)| length)
}

/// Finds the keyword at the start of a statement, and returns its token and its length in `text`.
/// It may be spelled out or abbreviated. Otherwise the first letter gives the keyword on that
/// letter's key.
fn statement(text: &[u8]) -> Option<(u8, usize)> {
    let first = text.first().copied().filter(u8::is_ascii_alphabetic)?;
    let spelled = longest(keywords::all().chain(ALIASES), text, |token, length| match token {
        IF => text.get(length).is_some_and(|next| AFTER_IF.contains(next)),
        _ => keywords::STATEMENTS.contains(&token),
    });
    let ends_word = |_, length| !text.get(length).is_some_and(u8::is_ascii_alphabetic);
    spelled
        .or_else(|| longest(ABBREVIATIONS.into_iter(), text, ends_word))
        .or(Some((keywords::on_key(first), 1)))
}

/// Finds a keyword inside a statement. Only a whole word counts, so `total` stays a variable and is
/// not TO. The exception is just after an operand, where no name can be, as in `1to10`.
fn inner_keyword(text: &[u8], after_operand: bool) -> Option<(u8, usize)> {
    let name = name_length(text);
    longest(keywords::all(), text, |token, length| {
        let is_inner = !keywords::STATEMENTS.contains(&token)
            || keywords::COLOURS.contains(&token)
            || token == DATA;
        is_inner
            && (length >= name || after_operand && matches!(token, OR | AND | THEN | TO | STEP))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The line with each token's name in braces.
    fn shown(typed: &str, purpose: Purpose) -> String {
        let show = |&byte: &u8| match keywords::all().find(|&(token, _)| token == byte) {
            Some((_, name)) => format!("{{{name}}}"),
            None => char::from(byte).to_string(),
        };
        spell(&[], typed.as_bytes(), purpose).iter().map(show).collect()
    }

    #[test]
    fn commands_are_spelled_out_or_given_by_their_key() {
        for (typed, expected) in [
            ("RUN 30", "{RUN}30"),
            ("run30", "{RUN}30"),
            ("r30", "{RUN}30"),
            ("pi", "{PRINT}i"),
            ("fn", "{FOR}n"),
            ("if", "{INPUT}f"),
            ("ifx", "{INPUT}fx"),
            ("if a<=b then go to 10", "{IF}a{<=}b{THEN}{GO TO}10"),
            ("if(a<>b) then goto10", "{IF}(a{<>}b){THEN}{GO TO}10"),
            ("ua>=b then p1", "{IF}a{>=}b{THEN}{PRINT}1"),
            ("10 for n=1to10 step 2: next n", "10{FOR}n=1{TO}10{STEP}2:{NEXT}n"),
            ("format \"a\"", "{FORMAT}\"a\""),
            ("let total=dim+in1+tot", "{LET}total=dim+in1+tot"),
            ("print val$ a$;val a$;chr$65", "{PRINT}{VAL$}a$;{VAL}a$;{CHR$}65"),
            ("print ink 2;at 1,1;inkey$", "{PRINT}{INK}2;{AT}1,1;{INKEY$}"),
            ("print \"to be <= or: not\" and 1", "{PRINT}\"to be <= or: not\"{AND}1"),
            ("rem  to be: or not", "{REM} to be: or not"),
            ("def fn a(x)=x: open#4,\"s\"", "{DEF FN}a(x)=x:{OPEN #}4,\"s\""),
            ("save \"a\" data a()", "{SAVE}\"a\"{DATA}a()"),
            ("rand usr 0: randomise: cont", "{RANDOMIZE}{USR}0:{RANDOMIZE}:{CONTINUE}"),
        ] {
            assert_eq!(shown(typed, Purpose::Command), expected);
        }
    }

    #[test]
    fn only_a_numeric_input_has_keywords() {
        assert_eq!(shown("2*pi", Purpose::NumberInput), "2*{PI}");
        assert_eq!(shown("p", Purpose::NumberInput), "p");
        assert_eq!(shown("stop", Purpose::NumberInput), "{STOP}");
        assert_eq!(shown("stop at <= pi", Purpose::StringInput), "stop at <= pi");
        assert_eq!(shown("stop at <= pi", Purpose::LineInput), "stop at <= pi");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_bytes_give_a_line_no_longer(kept: Vec<u8>, typed: Vec<u8>) {
            prop_assert!(spell(&kept, &typed, Purpose::Command).len() <= kept.len() + typed.len());
            prop_assert!(unfinished_word(&kept, Purpose::Command) <= kept.len());
        }

        #[test]
        fn text_in_quotes_is_never_changed(text in "[ !#-~]{0,60}") {
            let expected = format!("{{PRINT}}\"{text}\"");
            prop_assert_eq!(shown(&format!("print \"{text}\""), Purpose::Command), expected);
        }
    }
}
