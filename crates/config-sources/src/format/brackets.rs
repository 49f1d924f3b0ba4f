//! A bracket that nothing closes, which a parser notices only further on.

use config_core::{Diagnostic, Document, flaw};

/// Blames the innermost bracket that is open at `at`, if the text has too few that could close it.
/// `brackets` are the offsets of all that are outside quotes and comments.
pub(super) fn unclosed(document: &Document, brackets: &[usize], at: usize) -> Option<Diagnostic> {
    let text = document.text();
    let byte = |offset: usize| text.as_bytes()[offset];
    let (mut open, mut suspects) = (Vec::new(), Vec::new());
    for &offset in brackets.iter().take_while(|&&offset| offset < at) {
        if matches!(byte(offset), b'[' | b'{') {
            open.push(offset);
        } else if let Some(opening) = open.pop()
            && let Some(own) = margin(text, offset)
            && own < indentation(text, opening)
        {
            // It stands further out than the line that it closes, so it was meant for an outer one.
            suspects.push(opening);
        }
    }
    let innermost = *open.last()?;
    let closing = if byte(innermost) == b'[' { b']' } else { b'}' };
    let count = |wanted: u8| brackets.iter().filter(|&&offset| byte(offset) == wanted).count();
    let inner = suspects.into_iter().find(|&it| it > innermost && byte(it) == byte(innermost));
    (count(byte(innermost)) > count(closing)).then(|| {
        let flaw = flaw!(
            "problems.open_bracket",
            "this bracket is never closed",
            "add the matching ] or } after its last entry"
        );
        super::syntax_error(flaw, document, inner.unwrap_or(innermost))
    })
}

/// How many blanks come before `offset`, if nothing else on its line does.
fn margin(text: &str, offset: usize) -> Option<usize> {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.ends_with('\n').then_some(offset - before.len())
}

/// How many blanks start the line of `offset`.
fn indentation(text: &str, offset: usize) -> usize {
    let line = &text[text[..offset].rfind('\n').map_or(0, |end| end + 1)..];
    line.len() - line.trim_start_matches([' ', '\t']).len()
}
