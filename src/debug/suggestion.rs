//! Suggests what a misspelled name was meant to be.

/// Returns "; did you mean ...?", to end an error with, if one of `known` is close to `word`.
pub fn suggestion<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    const LONGEST: usize = 80;
    let word = Some(word.to_lowercase()).filter(|word| word.len() <= LONGEST)?;
    let distance = |name: &str| match name.to_lowercase() {
        name if word.len() > 2 && name.starts_with(&word) => 1,
        name => strsim::osa_distance(&word, &name),
    };
    let (distance, name) = known.map(|name| (distance(name), name)).min_by_key(|pair| pair.0)?;
    (distance <= word.len().div_ceil(3).min(3)).then(|| format!("; did you mean `{name}`?"))
}
