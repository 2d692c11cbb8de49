//! Statements, by the ROM's syntax table.

use super::expression::{Kind, Use};
use super::scanner::{Insertion, Parsed, Scanner};
use crate::basic::charset::control::ENTER;
use crate::basic::keywords::*;

/// The ROM counts them in seven bits.
const MOST_STATEMENTS: usize = 127;
const MOST_PLAY_STRINGS: usize = 8;

/// Statements of related machines, and what to say of them.
const FOREIGN: [(&[&str], &str); 2] = [
    (
        &["FAST", "SLOW", "SCROLL", "UNPLOT"],
        "is a ZX81 statement, which the Spectrum does not have",
    ),
    (&["RAND"], "is the ZX81's word; the Spectrum's is RANDOMIZE"),
];

impl Scanner<'_> {
    pub fn line(&mut self) -> Parsed {
        for _ in 0..MOST_STATEMENTS {
            let goes_on = !self.is_at_statement_end() && self.statement()? == IF;
            if !goes_on && !self.take(b':') {
                return if self.peek() == ENTER {
                    Ok(())
                } else {
                    self.expected("`:` or the end of the line")
                };
            }
        }
        self.fail(self.at, format!("a line can have up to {MOST_STATEMENTS} statements"))
    }

    fn statement(&mut self) -> Parsed<u8> {
        let Some(token) = self.statement_keyword() else { return self.no_statement() };
        match token {
            STOP | RETURN | NEW | CONTINUE | CLS | COPY | SPECTRUM => {}
            CAT => _ = self.take(RAM_DISK),
            PLAY => {
                let mut count = 0;
                while count == 0 || count < MOST_PLAY_STRINGS && self.take(b',') {
                    self.expression_of(Kind::String)?;
                    count += 1;
                }
            }
            RUN | RANDOMIZE | CLEAR | RESTORE => self.optional_number()?,
            POKE | OUT | BEEP => self.numbers(2)?,
            REM => self.remark()?,
            LET => {
                let kind = self.variable(Use::Let)?;
                self.expect(b'=')?;
                self.expression_of(kind)?;
            }
            IF => self.numbers(1).and_then(|()| self.expect_joiner(THEN))?,
            FOR => {
                self.loop_variable()?;
                self.expect(b'=')?;
                self.numbers(1)?;
                self.expect_joiner(TO)?;
                self.numbers(1)?;
                if self.take_joiner(STEP) {
                    self.numbers(1)?;
                }
            }
            NEXT => self.loop_variable()?,
            PRINT | LPRINT => self.items(Self::print_item)?,
            INPUT if self.is_at_statement_end() => self.expected("something to input")?,
            INPUT => self.items(Self::input_item)?,
            READ => self.list(|scanner| scanner.variable(Use::Filled).map(drop))?,
            DATA => self.list(|scanner| scanner.expression().map(drop))?,
            DIM => {
                self.short_name("an array")?;
                self.expect(b'(')?;
                self.list(|scanner| scanner.numbers(1))?;
                self.expect(b')')?;
            }
            DEF_FN => self.definition()?,
            PLOT | DRAW | CIRCLE => self.drawing(token)?,
            LIST | LLIST if self.take(b'#') => {
                self.numbers(1)?;
                if self.take(b';') || self.take(b',') {
                    self.numbers(1)?;
                }
            }
            LIST | LLIST => self.optional_number()?,
            SAVE | LOAD | VERIFY | MERGE => self.tape(token)?,
            ERASE => {
                self.take(RAM_DISK);
                self.expression_of(Kind::String)?;
            }
            FORMAT => {
                self.expression_of(Kind::String)?;
                // On a 128K, the speed of the printer's port follows.
                if self.take(b';') {
                    self.numbers(1)?;
                }
            }
            OPEN | MOVE => {
                self.expression_of(if token == OPEN { Kind::Number } else { Kind::String })?;
                self.expect(b',')?;
                self.expression_of(Kind::String)?;
            }
            _ => self.numbers(1)?,
        }
        Ok(token)
    }

    pub fn statement_keyword(&mut self) -> Option<u8> {
        self.take_keyword(STATEMENTS).or_else(|| {
            // `player=1` lacks its LET, and is no PLAY.
            let (text, word) = (self.text.get(self.at..)?, self.word_at(self.at).len());
            let spelled = |(token, name)| Some((token, spelled_length(name, text)?));
            let found = STATEMENTS_128.into_iter().find_map(spelled)?;
            let is_assigned = text[word..].trim_ascii_start().starts_with(b"=");
            (!is_assigned).then(|| self.store_keyword(found))
        })
    }

    fn no_statement<T>(&mut self) -> Parsed<T> {
        let word = String::from_utf8_lossy(self.word_at(self.at)).to_ascii_uppercase();
        let rest = self.text[self.at + word.len()..].trim_ascii_start();
        if word.starts_with(char::is_alphabetic) && matches!(rest, [b'=', ..] | [b'$', b'=', ..]) {
            return self.fail(self.at, "an assignment starts with LET");
        }
        let letters = word.trim_end_matches(char::is_numeric);
        match FOREIGN.iter().find(|(words, _)| words.contains(&letters)) {
            Some((_, verdict)) => self.fail(self.at, format!("{letters} {verdict}")),
            None if word.starts_with(char::is_alphabetic) => {
                self.fail(self.at, format!("{word} is not a statement"))
            }
            None => self.expected("a statement"),
        }
    }

    fn optional_number(&mut self) -> Parsed {
        if self.is_at_statement_end() { Ok(()) } else { self.numbers(1) }
    }

    /// Notes the name, which is about to be taken, as one that has a value.
    fn note_letter(&mut self) {
        let letter = self.peek();
        self.assigned.push(vec![letter]);
    }

    fn loop_variable(&mut self) -> Parsed {
        self.note_letter();
        let start = self.at;
        match self.short_name("a loop's variable")? {
            Kind::Number => Ok(()),
            Kind::String => self.fail(start, "a loop's variable cannot be a string"),
        }
    }

    /// Items with any number of `;`, `,` and `'` around them, and at least one between.
    fn items(&mut self, item: fn(&mut Self) -> Parsed) -> Parsed {
        let mut may_have_item = true;
        loop {
            if self.take(b';') || self.take(b',') || self.take(b'\'') {
                may_have_item = true;
            } else if self.is_at_statement_end() || self.peek() == b')' {
                return Ok(());
            } else if std::mem::take(&mut may_have_item) {
                item(self)?;
            } else {
                return self.expected("`;`, `,` or `'` between items");
            }
        }
    }

    fn print_item(&mut self) -> Parsed {
        match self
            .take_operand_keyword(|token| token == AT || token == TAB || COLOURS.contains(&token))
        {
            Some(AT) => self.numbers(2),
            Some(_) => self.numbers(1),
            None if self.take(b'#') => self.numbers(1),
            None => self.expression().map(drop),
        }
    }

    fn input_item(&mut self) -> Parsed {
        if self.take(b'(') {
            self.items(Self::print_item)?;
            return self.expect(b')');
        }
        let (start, word) = (self.at, self.word_at(self.at).len());
        // A word is a variable to be filled, unless it is a keyword with something to work on.
        let is_keyword = self.keywords_at(start, FUNCTIONS.chain(COLOURS).chain([LINE])).any(
            |(token, length)| {
                let may_run_on = [AT, TAB, LINE].contains(&token) || COLOURS.contains(&token);
                let takes_operand = token != PI && token != RND;
                let is_signed =
                    matches!(self.text[start + length..].trim_ascii_start(), [b'+' | b'-', ..]);
                length > word
                    || length == word
                        && (is_signed || takes_operand && self.has_operand_at(start + length))
                    || length < word && may_run_on && self.is_meant(start, (token, length), 0)
            },
        );
        if is_keyword && self.take_keyword([LINE]).is_some() {
            self.peek();
            let start = self.at;
            let is_string = self.variable(Use::Filled)? == Kind::String;
            return if is_string {
                Ok(())
            } else {
                self.fail(start, "INPUT LINE wants a string variable")
            };
        }
        if is_keyword || !self.peek().is_ascii_alphabetic() {
            self.print_item()
        } else {
            self.variable(Use::Filled).map(drop)
        }
    }

    fn definition(&mut self) -> Parsed {
        let kind = self.short_name("a function")?;
        self.expect(b'(')?;
        if !self.take(b')') {
            self.list(|scanner| {
                scanner.note_letter();
                let mut end = scanner.bytes.len() + 1;
                if scanner.short_name("a parameter")? == Kind::String {
                    end = scanner.bytes.len();
                }
                scanner.insertions.push((end, Insertion::Slot));
                Ok(())
            })?;
            self.expect(b')')?;
        }
        self.expect(b'=')?;
        self.expression_of(kind)
    }

    fn drawing(&mut self, token: u8) -> Parsed {
        while self.take_operand_keyword(|token| COLOURS.contains(&token)).is_some() {
            self.numbers(1)?;
            if !self.take(b',') {
                self.expect(b';')?;
            }
        }
        self.numbers(if token == CIRCLE { 3 } else { 2 })?;
        if token == DRAW && self.take(b',') { self.numbers(1) } else { Ok(()) }
    }

    fn tape(&mut self, token: u8) -> Parsed {
        self.take(RAM_DISK);
        self.expression_of(Kind::String)?;
        let forms: &[u8] = match token {
            SAVE => &[DATA, SCREEN, CODE, LINE],
            MERGE => &[],
            _ => &[DATA, SCREEN, CODE],
        };
        match self.take_keyword(forms.iter().copied()) {
            Some(DATA) => {
                self.short_name("an array")?;
                self.expect(b'(').and_then(|()| self.expect(b')'))
            }
            Some(CODE) if token == SAVE => self.numbers(2),
            Some(CODE) if !self.is_at_statement_end() => {
                self.numbers(1)?;
                if self.take(b',') { self.numbers(1) } else { Ok(()) }
            }
            Some(LINE) => self.numbers(1),
            _ => Ok(()),
        }
    }
}
