//! Which names a hook's matcher fits.

/// The names in a matcher that is a list between commas or bars, and no regular expression.
pub(super) fn names(matcher: &str) -> Option<impl Iterator<Item = &str>> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_- ,|".contains(c);
    matcher.chars().all(is_plain).then(|| matcher.split([',', '|']).map(str::trim))
}

/// A matcher is a list of [`names`], or else a regular expression of JavaScript's.
pub(super) fn matches(matcher: Option<&str>, subject: &str) -> bool {
    let Some(matcher) = matcher.filter(|matcher| !["", "*"].contains(matcher)) else { return true };
    match names(matcher) {
        Some(mut names) => names.any(|name| name == subject),
        None => Expression::new(matcher, subject.len()).fits(subject),
    }
}

/// A regular expression of JavaScript's, ready to be tried in bounded time.
pub(super) enum Expression {
    /// JavaScript refuses it, so it fits nothing.
    Invalid,
    Exact(regress::Regex),
    /// It could backtrack for too long, so an engine that never does stands in.
    Linear(regex::bytes::Regex),
    /// Neither engine can try it. It is taken to fit, so as to hide no hook that may run.
    Untried,
}

/// Compiling takes more than linear time in their number.
const MOST_ALTERNATIVES: usize = 500;

/// Whether `pattern` may have syntax that the regex crate takes, and reads otherwise than JavaScript does.
fn is_read_differently(pattern: &str) -> bool {
    const MARKS: &[&str] = &[
        r"\A", r"\z", r"\a", r"\<", r"\>", r"\U", r"\x{", r"\u{", "&&", "--", "~~", "[]", "[^]",
        "{ ", ", ", " }",
    ];
    let has_nested_class = pattern.split(']').any(|piece| piece.matches('[').count() > 1);
    has_nested_class || MARKS.iter().any(|mark| pattern.contains(mark))
}

impl Expression {
    /// For names of up to `length` bytes.
    pub(super) fn new(pattern: &str, length: usize) -> Self {
        if pattern.matches('|').count() <= MOST_ALTERNATIVES {
            match regress::Regex::new(pattern) {
                Err(_) => return Self::Invalid,
                Ok(regex) if !is_too_costly(pattern, length) => return Self::Exact(regex),
                Ok(_) => {}
            }
        }
        if is_read_differently(pattern) {
            return Self::Untried;
        }
        let linear =
            regex::bytes::RegexBuilder::new(pattern).unicode(false).size_limit(1 << 16).build();
        linear.map_or(Self::Untried, Self::Linear)
    }

    pub(super) fn fits(&self, name: &str) -> bool {
        match self {
            Self::Invalid => false,
            Self::Exact(regex) => regex.find(name).is_some(),
            Self::Linear(regex) => regex.is_match(name.as_bytes()),
            Self::Untried => true,
        }
    }
}

/// Whether a regular expression could take too long on a text of `length` bytes. The engine
/// backtracks and cannot be stopped, so this estimates the ways that it may try.
fn is_too_costly(pattern: &str, length: usize) -> bool {
    const MOST_WAYS: f64 = 1e6;

    // A count repeats even what matches no text, as a group or a reference to one may.
    let has_large_count = |after: &str| after.bytes().take_while(u8::is_ascii_digit).count() > 2;
    if pattern.contains("){") || pattern.split('{').skip(1).any(has_large_count) {
        return true;
    }

    // The ways through the open group's earlier alternatives, its present one, and the last piece.
    let (mut earlier, mut present, mut last) = (0.0, 1.0, 1.0_f64);
    let (mut outer, mut rest, length) = (Vec::new(), pattern.chars(), length as f64);
    while let Some(next) = rest.next() {
        let piece = std::mem::replace(&mut last, 1.0);
        match next {
            '\\' => _ = rest.next(),
            '[' => {
                while let Some(member) = rest.next().filter(|&member| member != ']') {
                    if member == '\\' {
                        rest.next();
                    }
                }
            }
            '(' => {
                let looks =
                    ["?=", "?!", "?<=", "?<!"].iter().any(|it| rest.as_str().starts_with(it));
                rest = rest.as_str().trim_start_matches('?').chars();
                outer.push((earlier, present, looks));
                (earlier, present) = (0.0, 1.0);
            }
            ')' => {
                let Some((before, around, looks)) = outer.pop() else { continue };
                let group = earlier + present;
                if around * group > MOST_WAYS {
                    return true;
                }
                // Nothing backtracks into a look ahead or behind.
                last = if looks { 1.0 } else { group };
                (earlier, present) = (before, around * last);
            }
            '|' => (earlier, present) = (earlier + present, 1.0),
            '?' => present *= 2.0,
            '*' | '+' | '{' => present *= (length + 1.0) * piece.powf(length),
            _ => {}
        }
    }
    earlier + present > MOST_WAYS
}

#[cfg(test)]
mod tests {
    use super::{Expression, matches};

    #[test]
    fn a_matcher_is_absent_names_or_a_pattern() {
        let matches = |matcher| matches(matcher, "user_settings");
        let hits = [None, Some(""), Some("*"), Some("skills|user_settings"), Some("^user.*")];
        assert_eq!(hits.map(matches), [true; 5]);
        let lists = ["skills, user_settings", " user_settings ", "a-b | user_settings,c"];
        assert_eq!(lists.map(Some).map(matches), [true; 3]);
        let misses = ["user", "local_settings", "(", "user|a-b", "skills, user", "a b|settings"];
        assert_eq!(misses.map(Some).map(matches), [false; 6]);
    }

    #[test]
    fn a_matcher_that_could_take_too_long_is_answered_without_backtracking() {
        let tool = "mcp__filesystem__list_allowed_directories";
        for (costly, fits) in [
            ("(.*.*)*!", false),
            ("(Edit|Write)+", false),
            ("(list|read)+_", true),
            (&"(|)".repeat(99), true),
            (&".*".repeat(9), true),
            ("(.?){99}!", false),
            ("(){4000000000}!", false),
            ("(?:){4000000000}!", false),
            ("Write(**/tests/**/*.py)", false),
            ("(?i)(MCP|x)+", false),
            // Neither engine can try these.
            ("(a?){4000000000}!", true),
            (r"()\1{4000000000}!", true),
            (r"(\Agent|Task)+", true),
            ("(?=x)(.|.)+!", true),
            ("(list|read)+[a[_]a]?l", true),
            ("(list|read)+[^]a]?llowed", true),
            (&("!.|".repeat(9999) + "!"), true),
        ] {
            assert!(
                !matches!(Expression::new(costly, tool.len()), Expression::Exact(_)),
                "{costly}"
            );
            assert_eq!(matches(Some(costly), tool), fits, "{costly}");
        }
        for usual in
            ["mcp__.*__.*(write|edit).*", "^((?!list|read).)*$", r"[(*|]+\(*x", "(?:Edit)+"]
        {
            assert!(!matches(Some(usual), tool), "{usual}");
        }
    }
}
