//! Whole numbers, in the notations that assemblers use.

/// Reads `23296`, `0x5B00`, `$5B00`, `#5B00`, `5B00h`, `0b1010` or `%1010`, in either case.
pub fn parse(text: &str) -> Option<u64> {
    let text = text.to_ascii_lowercase();
    let with_suffix =
        text.strip_suffix('h').filter(|it| it.starts_with(|first: char| first.is_ascii_digit()));
    let with_prefix = |(prefix, base)| Some((text.strip_prefix(prefix)?, base));
    let prefixes = [("0x", 16), ("$", 16), ("#", 16), ("0b", 2), ("%", 2), ("", 10)];
    let (digits, base) =
        with_suffix.map(|digits| (digits, 16)).or(prefixes.into_iter().find_map(with_prefix))?;
    u64::from_str_radix(digits, base).ok()
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn each_notation_gives_its_value() {
        for text in ["176", "0xB0", "$b0", "#B0", "0B0h", "0b10110000", "%10110000"] {
            assert_eq!(parse(text), Some(176), "{text}");
        }
        for text in ["", "h", "B0h", "%2", "0x", "1.5", "-1"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
