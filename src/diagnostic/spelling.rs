//! Suggestions for a misspelt variable, key, function or attribute.

/// Longer names are data, not something that a person typed.
const LONGEST_TYPED_NAME: usize = 64;

/// The candidate that `wrong` is most likely a slip for, ignoring letter case.
pub fn nearest<S: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    if wrong.len() > LONGEST_TYPED_NAME {
        return None;
    }
    let wrong = wrong.to_lowercase();
    let allowed = wrong.chars().count() / 3;
    candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref().len().abs_diff(wrong.len()) <= allowed)
        .map(|candidate| {
            (strsim::osa_distance(&wrong, &candidate.as_ref().to_lowercase()), candidate)
        })
        .filter(|(distance, _)| (1..=allowed).contains(distance))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_a_close_name() {
        let names = ["total", "arrayLen", "x"];
        assert_eq!(nearest("TOTLA", names), Some("total"));
        assert_eq!(nearest("arraylength", names), Some("arrayLen"));
        assert_eq!(nearest("y", names), None);
    }
}
