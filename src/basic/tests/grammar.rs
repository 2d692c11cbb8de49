//! Random BASIC, as words: keywords in capitals, names in small letters, and signs.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRng;

pub const NUMBER: &str =
    "(0|[1-9][0-9]{0,11}|[0-9]{0,5}\\.[0-9]{1,12}|[0-9]{1,3}\\.)([eE][-+]?[0-9]{1,2})?";

/// `#` stands for a number, `$` for a string, `?` for either, and `<...>` for another table.
const STATEMENTS: &[&str] = &[
    "LET <number-variable> = #",
    "LET <string-variable> = $",
    "PRINT <items>",
    "LPRINT <items>",
    "PRINT",
    "IF # THEN <statement>",
    "FOR i = # TO #",
    "FOR n = # TO # STEP #",
    "NEXT i",
    "GO_TO #",
    "GO_SUB #",
    "INPUT <inputs>",
    "READ <number-variable> , <string-variable>",
    "DATA ? , ?",
    "DIM a ( # , # )",
    "DIM b$ ( # )",
    "DEF_FN f ( ) = #",
    "DEF_FN g ( x , y$ ) = #",
    "DEF_FN h$ ( a$ , n , i ) = $",
    "DEF_FN k ( x ) = x",
    "PLOT # , #",
    "PLOT INK # ; OVER # , # , #",
    "DRAW # , #",
    "DRAW PAPER # ; # , # , #",
    "CIRCLE # , # , #",
    "POKE # , #",
    "OUT # , #",
    "BEEP # , #",
    "PAUSE #",
    "BORDER #",
    "INK #",
    "PAPER #",
    "FLASH #",
    "BRIGHT #",
    "INVERSE #",
    "OVER #",
    "STOP",
    "RETURN",
    "NEW",
    "CONTINUE",
    "CLS",
    "COPY",
    "RUN",
    "RUN #",
    "RANDOMIZE",
    "RANDOMIZE #",
    "CLEAR #",
    "RESTORE #",
    "LIST",
    "LLIST #",
    "LIST \\# # ; #",
    "OPEN_# # , $",
    "CLOSE_# #",
    "MOVE $ , $",
    "SAVE $",
    "SAVE $ LINE #",
    "SAVE $ CODE # , #",
    "LOAD $ CODE",
    "LOAD $ CODE #",
    "VERIFY $ SCREEN$",
    "LOAD $ DATA b$ ( )",
    "MERGE $",
    "",
];
/// What only one of the two ROMs takes.
const STATEMENTS_48: &[&str] = &["CAT", "FORMAT $", "ERASE $"];
const STATEMENTS_128: &[&str] = &[
    "SAVE ! $",
    "SAVE ! $ LINE #",
    "SAVE ! $ CODE # , #",
    "SAVE ! $ DATA a ( )",
    "LOAD ! $",
    "LOAD ! $ CODE",
    "LOAD ! $ CODE # , #",
    "LOAD ! $ SCREEN$",
    "VERIFY ! $",
    "MERGE ! $",
    "CAT !",
    "ERASE ! $",
    "FORMAT \"p\" ; #",
    "FORMAT ( $ ) ; #",
    "PLAY a$",
    "PLAY ( $ ) , $ , $",
    "SPECTRUM",
];
const NUMBERS: &[&str] = &[
    "# + #",
    "# - #",
    "# * #",
    "# / #",
    "# ^ #",
    "( # AND # )",
    "( # OR # )",
    "( # <= # )",
    "( $ <> $ )",
    "( $ >= $ )",
    "( # < # )",
    "( $ = $ )",
    "- #",
    "+ #",
    "( NOT # )",
    "INT #",
    "SIN #",
    "ATN #",
    "PEEK #",
    "IN #",
    "USR #",
    "USR ( $ )",
    "ABS #",
    "EXP #",
    "LN #",
    "CODE ( $ )",
    "VAL ( $ )",
    "LEN ( $ )",
    "POINT ( # , # )",
    "ATTR ( # , # )",
    "FN g ( # , $ )",
    "FN f ( )",
    "<number-variable>",
];
const STRINGS: &[&str] = &[
    "$ + $",
    "( $ AND # )",
    "CHR$ ( # )",
    "STR$ ( # )",
    "VAL$ ( $ )",
    "SCREEN$ ( # , # )",
    "FN h$ ( $ )",
    "<string-variable>",
    "( $ ) ( # TO # )",
    "\"abc\" ( TO # )",
    "INKEY$ \\# ( # )",
];
const PLAIN_NUMBERS: &[&str] = &[
    "i", "n", "x", "total", "a2", "PI", "RND", "BIN 1011", "BIN", "0", "7", "65536", ".5",
    "2.34e-2",
];
const PLAIN_STRINGS: &[&str] = &["a$", "INKEY$", "\"\"", "\"to_be:_\"\"PRINT\"\"_1\""];

fn table(name: &str, depth: u32) -> Option<&'static [&'static str]> {
    Some(match name {
        "<statement>" => STATEMENTS,
        "<statement-48>" => STATEMENTS_48,
        "<statement-128>" => STATEMENTS_128,
        "#" if depth == 0 => PLAIN_NUMBERS,
        "$" if depth == 0 => PLAIN_STRINGS,
        "#" => NUMBERS,
        "$" => STRINGS,
        "?" => &["#", "$"],
        "<number-variable>" => &["i", "total", "a2", "a ( # )", "a ( # , # )"],
        "<string-variable>" => {
            &["a$", "b$ ( # )", "b$ ( # , # TO )", "a$ ( TO )", "b$ ( # ) ( # TO # )", "a$ ( )"]
        }
        "<items>" => &[
            "?",
            "? ; <items>",
            "AT # , # ; <items>",
            "TAB # , ' ?",
            "INK # ; ? ;",
            "\\# # ; ?",
            "; ,",
        ],
        "<inputs>" => &[
            "n",
            "\"?\" ; LINE a$",
            "( <items> ) ; <number-variable> , <string-variable>",
            "AT # , # ; i",
        ],
        _ => return None,
    })
}

fn expand(template: &str, depth: u32, rng: &mut TestRng, words: &mut Vec<String>) {
    for word in template.split_whitespace() {
        let depth = if rng.random() { depth } else { depth.saturating_sub(1) };
        match table(word, depth) {
            Some(choices) => expand(
                choices[rng.random_range(0..choices.len())],
                depth.saturating_sub(1),
                rng,
                words,
            ),
            None => words.push(word.replace('_', " ").replace('\\', "")),
        }
    }
}

/// A line that the 48K's ROM takes.
pub fn line() -> impl Strategy<Value = Vec<String>> {
    line_like(vec![
        "PRINT : <statement>",
        "CLS : <statement> : <statement>",
        "<statement> : REM a:_TO\"",
        "<statement> : <statement-48>",
    ])
}

/// A line that only the 128K's ROM takes.
pub fn line_128() -> impl Strategy<Value = Vec<String>> {
    line_like(vec![
        "<statement-128>",
        "<statement-128> : <statement>",
        "<statement> : IF # THEN <statement-128>",
    ])
}

fn line_like(templates: Vec<&'static str>) -> impl Strategy<Value = Vec<String>> {
    select(templates).prop_perturb(|template, mut rng| {
        let mut words = Vec::new();
        expand(template, 4, &mut rng, &mut words);
        words
    })
}

/// Joins the words, with a space only where leaving it out would change their meaning.
pub fn crunched(words: &[String]) -> String {
    let is_keyword = |word: &str| crate::basic::keywords::token(word).is_some();
    let mut text = String::new();
    for (place, word) in words.iter().enumerate() {
        let before = place.checked_sub(1).map_or("", |place| &words[place]);
        let would_join = |first: &str, second: &str| {
            first.ends_with(|last: char| last.is_alphanumeric() || last == '.')
                && second.starts_with(|first: char| first.is_alphanumeric() || first == '.')
        };
        if would_join(before, word) && !is_keyword(before) && !is_keyword(word) {
            text.push(' ');
        }
        text += word;
    }
    text
}
