//! Constants that the ROM would refuse, with "Integer out of range" or "Invalid colour".

use crate::basic::items::{self, Item};
use crate::basic::keywords::{self, AT, CHR, DIM};
use crate::basic::variables::shown;

/// The lowest and highest values that an argument may have.
type Range = (f64, f64);

const WORD: Range = (0.0, 65535.0);
/// The range from `-most` to `most`, for statements such as PLOT and AT that ignore the sign.
const fn either_way(most: f64) -> Range {
    (-most, most)
}

/// The keywords whose arguments are checked, each with the valid range of each argument. A value is
/// rounded before the check, except for BEEP.
const LIMITS: [(&str, &[Range]); 16] = [
    ("BORDER", &[(0.0, 7.0)]),
    ("INK", &[(0.0, 9.0)]),
    ("PAPER", &[(0.0, 9.0)]),
    ("FLASH", &[(0.0, 8.0)]),
    ("BRIGHT", &[(0.0, 8.0)]),
    ("INVERSE", &[(0.0, 1.0)]),
    ("OVER", &[(0.0, 1.0)]),
    ("POKE", &[WORD, either_way(255.0)]),
    ("OUT", &[WORD, either_way(255.0)]),
    ("PAUSE", &[WORD]),
    ("RANDOMIZE", &[WORD]),
    ("PLOT", &[either_way(255.0), either_way(175.0)]),
    ("CIRCLE", &[either_way(255.0), either_way(175.0)]),
    ("DRAW", &[either_way(255.0), either_way(175.0)]),
    // AT allows all 24 rows, because the lower screen can grow to cover the whole display.
    ("AT", &[either_way(23.0), either_way(31.0)]),
    ("BEEP", &[(0.0, 10.5), (-60.0, 69.85)]),
];

/// The warnings for the constants in a statement that are out of range.
pub fn check(statement: &[Item]) -> Vec<String> {
    let mut warnings = Vec::new();
    let parts = items::split(statement, b";'");
    for (index, item) in statement.iter().enumerate() {
        if let (Item::Keyword(CHR), Some(&Item::Number(code @ 255.5..))) =
            (item, statement.get(index + 1))
        {
            warnings.push(format!("CHR$ takes 0 to 255, and not {}", shown(code)));
        }
    }
    for part in &parts {
        let arguments = items::split(part, b",");
        for (index, argument) in arguments.iter().enumerate() {
            // An argument may start with several keywords, as in PRINT INK 2. The last of them is
            // the one to check.
            let start = argument.iter().take_while(|item| matches!(item, Item::Keyword(_))).count();
            let Some(&Item::Keyword(token)) = start.checked_sub(1).map(|last| &argument[last])
            else {
                continue;
            };
            let all =
                [&argument[start..]].into_iter().chain(arguments[index + 1..].iter().copied());
            // AT is not checked in a statement that names a stream with `#`, because that stream's
            // driver may have a screen of any size.
            if token != AT || !statement.contains(&Item::Sign(b'#')) {
                warnings.extend(check_arguments(token, all));
            }
        }
    }
    // In a statement such as PLOT INK 2;300,0, the coordinates come after the last colour item.
    if let ([Item::Keyword(token), Item::Keyword(_), ..], [_, .., point]) = (statement, &parts[..])
    {
        warnings.extend(check_arguments(*token, items::split(point, b",").into_iter()));
    }
    if let [Item::Keyword(DIM), _, _, sizes @ .., _] = statement
        && items::split(sizes, b",").into_iter().filter_map(items::constant).any(|size| size < 0.5)
    {
        warnings.push("an array's size must be at least 1".to_owned());
    }
    warnings
}

fn check_arguments<'a>(token: u8, arguments: impl Iterator<Item = &'a [Item]>) -> Option<String> {
    let (name, ranges) = LIMITS.iter().find(|(name, _)| keywords::name(token) == Some(name))?;
    ranges.iter().zip(arguments).find_map(|(&(least, most), argument)| {
        let given = items::constant(argument)?;
        let value = if *name == "BEEP" { given } else { (given + 0.5).floor() };
        if matches!(*name, "FLASH" | "BRIGHT") && ![0.0, 1.0, 8.0].contains(&value) {
            return Some(format!("{name} takes 0, 1 or 8, and not {}", shown(given)));
        }
        let usual = if least == -most && *name != "DRAW" { 0.0 } else { least };
        (!(least..=most).contains(&value))
            .then(|| format!("{name} takes {usual} to {most} there, and not {}", shown(given)))
    })
}
