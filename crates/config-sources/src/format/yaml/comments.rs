//! Finding the comments of a YAML text, and putting back those that left with a moved value.

use std::ops::Range;

use granit_parser::Event;

use super::Dialect;
use super::syntax::{self, offset};
use crate::format::patch::{Patch, indent_before, line_end, line_start, skip_blanks};

/// See [`Format::restore_comments`](crate::Format::restore_comments).
pub(super) fn restore(dialect: Dialect, old: &str, new: &str, moves: &[(usize, usize)]) -> String {
    let remaining = find(dialect, new);
    let mut kept = remaining.iter().map(|range| new[range.clone()].trim_end()).peekable();
    let mut patch = Patch::new(new);
    let mut homeless = Vec::new();
    for comment in find(dialect, old) {
        let text = old[comment.clone()].trim_end();
        if kept.next_if_eq(&text).is_some() {
            continue;
        }
        let next = moves.partition_point(|&(from, _)| from < comment.start);
        let beside =
            moves[..next].last().filter(|(from, _)| *from >= line_start(old, comment.start));
        let Some(&(_, to)) = beside.or(moves.get(next)) else {
            homeless.push(text);
            continue;
        };
        let (start, end) = (line_start(new, to), line_end(new, to));
        let is_free = remaining.binary_search_by_key(&end, |other| other.end).is_err();
        if beside.is_some() && is_free {
            patch.insert(end, &format!(" {text}"));
        } else {
            let indent = indent_before(new, skip_blanks(new, start)).unwrap_or_default();
            patch.insert(start, &format!("{indent}{text}\n"));
        }
    }
    if !homeless.is_empty() {
        patch.append(&homeless.join("\n"));
    }
    patch.finish()
}

/// Each comment, from its `#` to the end of its line. They lie in the gaps between scalars.
pub(super) fn find(dialect: Dialect, text: &str) -> Vec<Range<usize>> {
    let scalars =
        syntax::parser(dialect, text).map_while(Result::ok).filter_map(|(event, span)| {
            matches!(event, Event::Scalar { .. }).then(|| (offset(&span.start), offset(&span.end)))
        });
    let (mut found, mut at) = (Vec::new(), 0);
    for (start, end) in scalars.filter(|(start, end)| start < end).chain([(text.len(), text.len())])
    {
        while let Some(hash) =
            text.get(at..start).and_then(|gap| gap.find('#')).map(|hash| at + hash)
        {
            at = hash + 1;
            if hash == 0 || text[..hash].ends_with([' ', '\t', '\r', '\n']) {
                at = line_end(text, hash);
                found.push(hash..at);
            }
        }
        at = at.max(end);
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_inside_a_value_is_no_comment() {
        let text = "# a\r\nx: 'b # c' # d # e\ny: | # f\n  # g\n# h\nz: [i#j, # k\n  l] # m";
        let found: Vec<_> = find(Dialect::PyYaml, text).into_iter().map(|at| &text[at]).collect();
        assert_eq!(found, ["# a", "# d # e", "# f", "# h", "# k", "# m"]);
    }
}
