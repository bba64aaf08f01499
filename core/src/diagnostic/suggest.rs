//! Finds what a misspelt name was meant to be.

/// The candidate closest to `name`, if one is close enough to be worth suggesting.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let tolerance = name.len() / 3;
    let mut best: Option<(usize, &str)> = None;
    for candidate in candidates {
        if candidate == name || candidate.len().abs_diff(name.len()) > tolerance {
            continue;
        }
        let edits = distance(name.as_bytes(), candidate.as_bytes());
        if edits <= tolerance && best.is_none_or(|best| (edits, candidate) < best) {
            best = Some((edits, candidate));
        }
    }
    best.map(|(_, candidate)| candidate)
}

/// The edit distance, ignoring case. It counts insertions, removals, replacements and swaps of
/// adjacent letters.
fn distance(a: &[u8], b: &[u8]) -> usize {
    let mut older = vec![0; b.len() + 1];
    let mut old: Vec<usize> = (0..=b.len()).collect();
    let mut row = vec![0; b.len() + 1];
    for i in 0..a.len() {
        row[0] = i + 1;
        for j in 0..b.len() {
            let replace = old[j] + usize::from(!a[i].eq_ignore_ascii_case(&b[j]));
            row[j + 1] = replace.min(old[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j] {
                row[j + 1] = row[j + 1].min(older[j - 1] + 1);
            }
        }
        std::mem::swap(&mut older, &mut old);
        std::mem::swap(&mut old, &mut row);
    }
    old[b.len()]
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn only_near_names_are_suggested() {
        let names = ["color", "normal", "uv"];
        assert_eq!(nearest("nromal", names), Some("normal"));
        assert_eq!(nearest("UV", names), Some("uv"));
        assert_eq!(nearest("depth", names), None);
    }
}
