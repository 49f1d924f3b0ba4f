//! Replacing `${NAME}` in text by the value of a variable.

use std::collections::HashSet;

use config_core::{
    Diagnostic, Draft, Error, KeyPath, Layer, MASK, Origin, Outcome, Secrets, Step, Value, msg,
};

use crate::codes;
use crate::passes::Pass;
use crate::source::Context;

/// The most bytes that variables may add in one expansion: 16 MiB.
pub const MAX_EXPANDED_BYTES: usize = 16 << 20;

/// Replaces `${NAME}` in text values, once and from left to right: what a variable holds is never
/// scanned again, nor is [untyped](Value::untyped) text, such as a setting from the environment.
/// Names of keys are left alone.
///
/// A value keeps its origin, and becomes [secret](Value::into_secret) if a secret, or a variable
/// named like one, went into it. As a final pass, it takes its variables from the environment:
///
/// ```
/// use config_sources::passes::Interpolate;
/// use config_sources::{App, Host, Inline};
///
/// let config = App::new("acme")
///     .layer("defaults", Inline::json(r#"{"url": "https://${REGION}.example.com"}"#))
///     .final_pass(Interpolate::strict())
///     .load_on(&Host::rooted("/nowhere").with_var("REGION", "eu"))?;
/// assert_eq!(config.get::<&str>("url")?, "https://eu.example.com");
/// # Ok::<(), config_sources::Error>(())
/// ```
///
/// The methods take a `lookup` that gives a variable's text. If that has an origin, such as a line
/// of a file, the explanation leads there; otherwise it names the environment.
#[derive(Clone, Copy, Debug)]
pub struct Interpolate {
    syntax: Syntax,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Syntax {
    Strict,
    Lenient,
    Shell,
}

/// Variables that the environment lacks, such as a `.env` file's. A layer that has these as a
/// [detail](Layer::set_detail) supplies them when a layer above it is [expanded](Interpolate::layer).
#[derive(Clone, Debug)]
pub struct Variables(Value);

impl Variables {
    /// Makes `layer` supply this map from names to text, and no settings.
    pub fn supply(layer: &mut Layer, variables: Value) {
        layer.set_detail(Self(variables));
        layer.reduce(Value::empty_map(), Outcome::Separate, "this is a variable, not a setting");
    }
}

impl Interpolate {
    /// `$$` is one `$`. A variable that is not set is the error `missing-variable` (an empty one is
    /// set), and braces around anything but letters, digits and `_` are `bad-interpolation`. The
    /// result is [untyped](Value::untyped), so `"${PORT}"` can be read as a number.
    pub const fn strict() -> Self {
        Self { syntax: Syntax::Strict }
    }

    /// Anything between the braces is a name, and one that is not set stays as written. There is no
    /// escape, and the result is text.
    pub const fn lenient() -> Self {
        Self { syntax: Syntax::Lenient }
    }

    /// Like [`lenient`](Self::lenient), with `$NAME` too, and `${NAME:-fallback}` for a variable that
    /// is unset or empty.
    pub const fn shell() -> Self {
        Self { syntax: Syntax::Shell }
    }

    /// Expands one layer before the merge, from the environment or else from the [`Variables`] below it.
    pub fn layer(self, layer: &mut Layer, context: &Context<'_>) -> Result<(), Error> {
        let lookup = |name: &str| {
            let supplied = || {
                context.below().iter().rev().find_map(|it| it.detail::<Variables>()?.0.get(name))
            };
            from_environment(name, context).or_else(|| supplied().cloned())
        };
        let Some(settings) = layer.value_mut() else { return Ok(()) };
        let steps = self.tree(settings, &KeyPath::root(), lookup);
        for step in steps.map_err(|error| layer.place(error.diagnostic().clone()))? {
            layer.trace(step);
        }
        Ok(())
    }

    /// Expands one text.
    pub fn text(
        self,
        text: &str,
        lookup: impl FnMut(&str) -> Option<Value>,
    ) -> Result<Value, Error> {
        let mut value = Value::from(text);
        self.tree(&mut value, &KeyPath::root(), lookup)?;
        Ok(value)
    }

    /// Expands every text in `value`, which stands at `path`, and returns a step for each variable
    /// in each. An error has the key and origin of the first text that fails; `value` is then as it was.
    pub fn tree(
        self,
        value: &mut Value,
        path: &KeyPath,
        lookup: impl FnMut(&str) -> Option<Value>,
    ) -> Result<Vec<Step>, Error> {
        let mut expansion = Expansion { syntax: self.syntax, lookup, added: 0, steps: Vec::new() };
        let (mut changes, mut failure, mut visited) = (Vec::new(), None, 0);
        value.descend(path.clone(), |key, node| {
            if failure.is_none()
                && !node.is_untyped()
                && node.as_str().is_some_and(|text| text.contains('$'))
            {
                match expansion.expand(node, key) {
                    Ok(changed) => changes.extend(changed.map(|changed| (visited, changed))),
                    Err(error) => failure = Some(error),
                }
            }
            visited += 1;
            failure.is_none()
        });
        failure.map_or(Ok(()), Err)?;
        // Changing a tree copies it, so a tree without references is only read.
        if !changes.is_empty() {
            let (mut changes, mut visited) = (changes.into_iter().peekable(), 0);
            value.walk_mut(|_, node| {
                if let Some((_, changed)) = changes.next_if(|change| change.0 == visited) {
                    node.rewrite(changed);
                }
                visited += 1;
            });
        }
        Ok(expansion.steps)
    }

    /// Expands the merged settings and records the steps, for a final pass with its own variables.
    /// An error names the file and line.
    pub fn draft(
        self,
        draft: &mut Draft,
        lookup: impl FnMut(&str) -> Option<Value>,
    ) -> Result<(), Error> {
        let steps = self
            .tree(draft.value_mut(), &KeyPath::root(), lookup)
            .map_err(|error| draft.place(error.diagnostic().clone()))?;
        for step in steps {
            draft.trace(step);
        }
        Ok(())
    }
}

impl Pass<Draft> for Interpolate {
    fn apply(&self, draft: &mut Draft, context: &Context<'_>) -> Result<(), Error> {
        self.draft(draft, |name| from_environment(name, context))
    }
}

fn from_environment(name: &str, context: &Context<'_>) -> Option<Value> {
    Some((&*context.host().var_os(name)?.to_string_lossy()).into())
}

struct Expansion<F> {
    syntax: Syntax,
    lookup: F,
    added: usize,
    steps: Vec<Step>,
}

impl<F: FnMut(&str) -> Option<Value>> Expansion<F> {
    /// The new content of a text, or `None` if it stays as it is.
    fn expand(&mut self, value: &Value, key: &KeyPath) -> Result<Option<Value>, Error> {
        let fail = |fault: Diagnostic| Err(fault.with_path(key.clone()).at(value.origin()).into());
        let (strict, is_shell) = (self.syntax == Syntax::Strict, self.syntax == Syntax::Shell);
        let mut rest = value.as_str().unwrap_or_default();
        let mut result = String::with_capacity(rest.len());
        // Where the secrets are in the result, and whether each is an API key or a token.
        let (mut changed, mut secrets) = (false, Vec::new());
        let mut traced = HashSet::new();
        // Knowing that no brace closes keeps a run of `${` from being searched again and again.
        let mut may_close = true;
        while let Some(dollar) = rest.find('$') {
            result.push_str(&rest[..dollar]);
            rest = &rest[dollar..];
            let mut end = None;
            if may_close && rest.starts_with("${") {
                end = rest.find('}');
                may_close = end.is_some();
            }
            let in_name = |byte: &u8| is_shell && (*byte == b'_' || byte.is_ascii_alphanumeric());
            let bare = rest.bytes().skip(1).take_while(in_name).count();
            let Some(end) = end.or((bare > 0).then_some(bare)) else {
                let escaped = strict && rest.starts_with("$$");
                changed |= escaped;
                result.push('$');
                rest = &rest[1 + usize::from(escaped)..];
                continue;
            };
            let token = &rest[..=end];
            let inside = if bare > 0 { &token[1..] } else { &token[2..end] };
            let (name, fallback) = match inside.split_once(":-") {
                Some((name, fallback)) if is_shell && !name.is_empty() => (name, Some(fallback)),
                _ => (inside, None),
            };
            rest = &rest[end + 1..];
            if strict && !is_variable_name(name) {
                return fail(malformed(token, key));
            }
            let found = Some(name).filter(|n| !n.is_empty()).and_then(&mut self.lookup);
            let fallback =
                fallback.filter(|_| found.as_ref().is_none_or(|found| found.as_str() == Some("")));
            let Some(found) = fallback.map(Value::from).or(found) else {
                if strict {
                    return fail(missing(name));
                }
                if is_variable_name(name) && traced.insert(name) {
                    let text = msg!(
                        "step.unexpanded",
                        "{token} is left as written: the variable is not set",
                        token
                    );
                    self.steps.push(Step::new(value.origin(), text));
                }
                result.push_str(token);
                continue;
            };
            let written = found.as_str().map_or_else(|| found.to_json(), str::to_owned);
            self.added += written.len();
            if self.added > MAX_EXPANDED_BYTES {
                return fail(expansion_too_large());
            }
            if !written.is_empty() && found.is_marked_secret()
                || Secrets::is_secret_variable(name, &written)
            {
                let span = result.len()..result.len() + written.len();
                secrets.push((span, Secrets::is_token_name(name)));
            }
            result.push_str(&written);
            changed = true;
            if traced.insert(name) {
                // A fallback may be a secret.
                let token = if inside == name { token.to_owned() } else { format!("${{{name}}}") };
                let text = match found.origin() {
                    _ if fallback.is_some() => {
                        format!("{token} is unset or empty, so its fallback is used").into()
                    }
                    Origin::UNKNOWN => msg!(
                        "step.from_environment",
                        "{token} is expanded from the environment",
                        token
                    ),
                    _ => msg!("step.expanded", "{token} is expanded", token),
                };
                self.steps.push(Step::new(value.origin(), text).with_source(found.origin()));
            }
        }
        result.push_str(rest);
        if !changed {
            return Ok(None);
        }
        let new = if strict { Value::untyped(&*result) } else { Value::from(&*result) };
        Ok(Some(match &secrets[..] {
            _ if value.is_marked_secret() => new.into_secret(),
            [] => new,
            [(span, true)] if span.len() == result.len() => new.into_secret(),
            _ => {
                let (mut shown, mut done) = (String::new(), 0);
                for (span, _) in secrets {
                    shown.extend([&result[done..span.start], MASK]);
                    done = span.end;
                }
                new.into_partly_secret(&(shown + &result[done..]))
            }
        }))
    }
}

/// Whether `text` is letters, digits and `_`, and starts with no digit.
pub(crate) fn is_variable_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.bytes().all(|byte| byte == b'_' || byte.is_ascii_alphanumeric())
}

fn missing(name: &str) -> Diagnostic {
    // People paste a key where the name of its variable belongs.
    let has = |class: fn(&u8) -> bool| name.as_bytes().iter().any(class);
    let is_key = name.len() >= 20 && has(u8::is_ascii_lowercase) && has(u8::is_ascii_digit);
    let name = if is_key { MASK } else { name };
    Diagnostic::error(codes::MISSING_VARIABLE, format!("the variable {name} is not set"))
        .with_help(format!("set {name} in the environment; an empty value will do"))
}

fn malformed(token: &str, key: &KeyPath) -> Diagnostic {
    // In `${API_KEY:-…}` the default is a secret. Short words and capitals are names or placeholders.
    let secrets = Secrets::default();
    let is_word = |c: char| c.is_alphanumeric() || "_-+/".contains(c);
    let guarded =
        secrets.is_secret_key(key) || token.split([':', '-', '=']).any(Secrets::is_secret_name);
    let mut shown = String::new();
    for piece in token.split_inclusive(|c| !is_word(c)) {
        let word = piece.trim_end_matches(|c| !is_word(c)).trim_start_matches('-');
        if guarded && word.len() > 8 && word.contains(char::is_lowercase) {
            shown.push_str(&piece.replacen(word, MASK, 1));
        } else {
            shown.push_str(piece);
        }
    }
    let shown = if guarded { shown.into() } else { secrets.mask_text(token) };
    Diagnostic::error(codes::BAD_INTERPOLATION, format!("{shown} does not name a variable"))
        .with_help(
            "write ${NAME} with letters, digits and _ only (no default), or $$ for a plain $",
        )
}

pub(crate) fn expansion_too_large() -> Diagnostic {
    let message = format!("variables add more than the limit of {MAX_EXPANDED_BYTES} bytes");
    Diagnostic::error(codes::TOO_LARGE, message).with_help("refer to long variables less often")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{App, Host, Inline};

    fn variable(name: &str) -> Option<Value> {
        let known = [("A", "1"), ("EMPTY", ""), ("NESTED", "${A}"), ("a b", "2"), ("TOKEN", "t")];
        known.iter().find(|known| known.0 == name).map(|known| known.1.into())
    }

    fn outcome(rules: Interpolate, text: &str) -> String {
        match rules.text(text, variable) {
            Ok(value) => value.as_str().unwrap().to_owned(),
            Err(error) => error.code().to_owned(),
        }
    }

    #[test]
    fn each_syntax_reads_a_text_its_own_way() {
        for (text, strict, lenient) in [
            ("x${A}é${EMPTY}${A}", "x1é1", "x1é1"),
            ("${NESTED}", "${A}", "${A}"),
            ("$${A}", "${A}", "$1"),
            ("$$${A}", "$1", "$$1"),
            ("$A ${A $$ $", "$A ${A $ $", "$A ${A $$ $"),
            ("${B}${A}", "missing-variable", "${B}1"),
            ("${}${A}", "bad-interpolation", "${}1"),
            ("${a b}", "bad-interpolation", "2"),
            ("${1A}", "bad-interpolation", "${1A}"),
            ("${A:-x}", "bad-interpolation", "${A:-x}"),
            ("${B${A}", "bad-interpolation", "${B${A}"),
        ] {
            assert_eq!(outcome(Interpolate::strict(), text), strict, "{text}");
            assert_eq!(outcome(Interpolate::lenient(), text), lenient, "{text}");
        }
    }

    #[test]
    fn growth_is_capped_and_unclosed_braces_are_scanned_once() {
        let half = Value::from("x".repeat(MAX_EXPANDED_BYTES / 2));
        let expand = |text| Interpolate::lenient().text(text, |_| Some(half.clone()));
        assert!(expand("${A}${A}").is_ok());
        assert_eq!(expand("${A}${A}${A}").unwrap_err().code(), "too-large");
        let unclosed = "${".repeat(200_000);
        assert_eq!(outcome(Interpolate::strict(), &unclosed), unclosed);
    }

    #[test]
    fn secrets_stay_hidden() {
        assert!(Interpolate::strict().text("x${TOKEN}", variable).unwrap().is_marked_secret());
        assert!(!Interpolate::strict().text("x${A}", variable).unwrap().is_marked_secret());
        let error = Interpolate::strict().text("${API_KEY:-hunter2hunter2}", variable).unwrap_err();
        assert_eq!(error.to_string(), "${API_KEY:-***} does not name a variable");
    }

    #[test]
    fn the_pass_explains_itself_and_places_its_errors() {
        let app = App::new("acme")
            .layer("defaults", Inline::json("{\"a\": [0,\n {\"port\": \"${PORT}\"}]}"))
            .final_pass(Interpolate::strict());
        let host = Host::rooted("/nowhere");
        let error = app.load_on(&host).unwrap_err();
        assert_eq!(error.diagnostic().location.as_ref().unwrap().position(), Some((2, 11)));
        let config = app.load_on(&host.with_var("PORT", "81")).unwrap();
        assert_eq!(config.get::<u16>("a[1].port").unwrap(), 81);
        let steps = config.explain("a[1].port").unwrap().steps;
        assert_eq!(steps[0].text, "${PORT} is expanded from the environment");
    }
}
