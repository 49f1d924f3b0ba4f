//! Telling a policy from an error message that a server or a proxy sent with the status 200.
//!
//! An app that declares all its keys needs no guess: what sets none of them is no policy. For any
//! other app, the words of error messages have to do.

use config_core::{Error, ErrorKind, KeyPath, Schema, Value};
use config_sources::App;

use crate::codes;

/// The keys that only an error message has.
const FAULT_KEYS: &str = "err errcode errmsg errno error errorcode errordescription errormessage \
    errormsg errors errorsummary errortype exception fault faultstring stacktrace traceback";
/// The keys of its text, which a setting could have too.
const TEXT_KEYS: &str = "detail message msg reason title";
/// The keys that say how a request went.
const OUTCOME_KEYS: &str =
    "code httpcode httpstatus ok responsecode result status statuscode success";
/// The keys that say which request it was.
const REQUEST_KEYS: &str = "correlationid requestid traceid";
/// The keys that the rest may be wrapped in.
const WRAPPER_KEYS: &str = "body data header meta metadata response result status";
/// The keys that stand beside those in RFC 9457 and in the replies of common gateways and frameworks.
const OTHER_KEYS: &str =
    "apiversion description details documentationurl instance kind path timestamp type";

/// Refuses `settings` that are not meant for `app`. `dangerous` are those of its keys that the tier
/// names, which the app therefore knows.
pub(super) fn refuse(app: &App, settings: &Value, dangerous: &[KeyPath]) -> Result<(), Error> {
    let root = app.schemas().describe(&[], None).unwrap_or_default();
    let is_declared = |name: &str| root.names.contains(&name);
    let is_known = |name: &str| {
        app.schemas().describe(&[name.into()], None).is_some()
            || dangerous.iter().any(|key| key.first().is_some_and(|top| top.as_name() == name))
    };
    let known: Vec<_> =
        settings.entries().map(|(name, _)| name).filter(|it| is_known(it)).collect();
    if known.iter().any(|name| is_declared(name) && !is_reply_key(name)) {
        return Ok(());
    }
    let message = match error_key(settings, &is_declared) {
        Some(key) => format!("the server sent an error message in place of the policy, in `{key}`"),
        None if root.complete && known.is_empty() && !settings.is_leaf() => {
            "what the server sent sets no key that the app has".to_owned()
        }
        None => return Ok(()),
    };
    let help = "check the address; if it is the policy, have the app declare its keys, or sign it";
    Err(Error::new(ErrorKind::Load, codes::NOT_A_POLICY, message).with_help(help))
}

/// The key that shows `reply` to be an error message. One that the app declares shows nothing.
fn error_key<'a>(reply: &'a Value, is_declared: &dyn Fn(&str) -> bool) -> Option<&'a str> {
    let undeclared = || reply.entries().filter(|(name, _)| !is_declared(name));
    let is_about_a_request = reply.entries().all(|(name, _)| is_reply_key(name))
        || undeclared().any(|(name, _)| among(OUTCOME_KEYS, name) || among(REQUEST_KEYS, name));
    for (name, value) in undeclared() {
        if among(FAULT_KEYS, name)
            || among(TEXT_KEYS, name) && is_about_a_request
            || among(OUTCOME_KEYS, name) && is_failure(value)
            || among(WRAPPER_KEYS, name) && error_key(value, &|_| false).is_some()
        {
            return Some(name);
        }
    }
    None
}

fn is_failure(outcome: &Value) -> bool {
    let word = outcome.as_str().unwrap_or_default();
    let status = outcome.as_i64().or_else(|| word.split(' ').next()?.parse().ok());
    outcome.as_bool() == Some(false)
        || status.is_some_and(|status| (400..600).contains(&status))
        || among("error fail failed failure forbidden notfound unauthorized", word)
}

fn is_reply_key(name: &str) -> bool {
    let all = [FAULT_KEYS, TEXT_KEYS, OUTCOME_KEYS, REQUEST_KEYS, WRAPPER_KEYS, OTHER_KEYS];
    all.iter().any(|words| among(words, name))
}

/// Whether `name` is one of `words`, in any letter case and however its parts are joined.
fn among(words: &str, name: &str) -> bool {
    let name = name.to_lowercase().replace(['_', '-', ' '], "");
    words.split(' ').any(|word| word == name)
}

#[cfg(test)]
mod tests {
    use config_core::{Field, Shape, Unknown, map};
    use config_sources::Json;

    use super::*;

    #[track_caller]
    fn check(app: &App, refused: &[&str], taken: &[&str]) {
        let is_taken = |json| {
            refuse(app, &Json::new().value(json).unwrap(), &[KeyPath::dotted("run")]).is_ok()
        };
        for json in refused {
            assert!(!is_taken(json), "{json} is taken");
        }
        for json in taken {
            assert!(is_taken(json), "{json} is refused");
        }
    }

    #[test]
    fn an_error_message_is_known_whatever_stands_beside_it() {
        let refused = [
            r#"{"error": "blocked", "category": "uncategorized", "client_ip": "10.0.0.1"}"#,
            r#"{"Code": "NoSuchKey", "Message": "no such key", "BucketName": "b"}"#,
            r#"{"__type": "AccessDenied", "message": "no"}"#,
            r#"{"errcode": 40001, "errmsg": "no", "rid": "1"}"#,
            r#"{"success": false, "payload": null}"#,
            r#"{"status": "503 Service Unavailable", "retry_after": 5}"#,
            r#"{"status": "Not Found"}"#,
            r#"{"response": {"header": {"status": 404}}, "took": 3}"#,
        ];
        let taken = [
            "{}",
            r#"{"message": "Welcome", "theme": "dark"}"#,
            r#"{"error_log": "/var/log/acme", "status": "beta"}"#,
            r#"{"log": {"error": "/var/log/acme"}, "limit": {"status": 429}}"#,
        ];
        check(&App::new("acme"), &refused, &taken);
    }

    #[test]
    fn a_declared_key_speaks_for_a_policy_unless_error_messages_have_it_too() {
        let app = App::new("acme").schema(map! { "port" => 80, "path" => "/", "status" => 200 });
        let taken = [r#"{"error": "log", "port": 1}"#, r#"{"status": 503}"#, r#"{"other": 1}"#];
        check(&app, &[r#"{"error": "Not Found", "path": "/p.json", "node": 3}"#], &taken);
    }

    #[test]
    fn where_all_keys_are_declared_a_policy_sets_one_of_them() {
        static SHAPE: Shape = Shape::object(
            &[Field::optional("uploads", &Shape::boolean())],
            Unknown::Keep(&Shape::any()),
        );
        let taken = ["{}", r#"{"uploads": false, "newer": 1}"#, r#"{"run": "audit"}"#];
        check(&App::new("acme").schema(&SHAPE), &[r#"{"fehler": "nicht gefunden"}"#], &taken);
    }
}
