//! What a key's, a variable's or an option's name says about its value.

/// How strongly a name says "secret", weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    /// Says nothing.
    #[default]
    Plain,
    /// Is about a secret, as `token_type` and `key_env` are.
    About,
    /// Has a secret word inside it, or stands below a secret name.
    Partly,
    /// Ends in a secret word.
    Secret,
    /// A PIN.
    Pin,
    /// A password.
    Password,
    /// Is declared secret by the app.
    Declared,
}

/// What the last word of a name calls the value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Topic {
    #[default]
    Unknown,
    /// Code that is run.
    Command,
    /// A mode, a size or a place.
    Setting,
    /// A variable's name.
    Variable,
    /// A commit or a checksum.
    Digest,
    /// An account or an address, which is harmless unless it stands below a secret name.
    Account,
    /// Something that looks random and is published, such as a public key.
    Public,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Name {
    pub(super) class: Class,
    pub(super) topic: Topic,
    /// Whether it names an API key or a token.
    pub(super) is_token: bool,
    /// Whether it starts as an option without a value does, such as `--no-auth`.
    pub(super) is_switch: bool,
}

impl Name {
    pub(super) fn of(name: &str) -> Self {
        let lower = name.to_ascii_lowercase();
        let mut found = Self::default();
        let (mut previous, mut strongest, mut last) = ("", Class::Plain, Class::Plain);
        let (mut is_setting, mut is_count, mut is_public) = (false, false, false);
        let mut words = words(name).map(|word| &lower[word]).peekable();
        while let Some(word) = words.next() {
            let is_product = word == "onepassword" || word == "password" && lower.starts_with("1p");
            last = if is_product {
                Class::Plain
            } else {
                class_of(previous, word, words.peek().copied())
            };
            found.topic = topic_of(previous, word);
            found.is_token |= last > Class::Plain
                && previous != "private"
                && (word.ends_with("key") && word != "privatekey" || word.ends_with("token"));
            // Only before the secret word: `MAX_TOKEN` is a count, and `API_KEY_MAX` a plan's key.
            is_count |= strongest == Class::Plain && matches!(word, "max" | "min" | "num");
            is_setting |= strongest == Class::Plain && (is_count || starts_switch(word));
            found.is_switch |= previous.is_empty() && starts_switch(word);
            is_public |= matches!(word, "public" | "publickey" | "pubkey");
            strongest = strongest.max(last);
            previous = word;
        }
        let is_about = match found.topic {
            Topic::Command | Topic::Setting | Topic::Variable => true,
            Topic::Digest => strongest < Class::Pin && previous != "hash",
            _ => is_setting && previous == "tokens",
        };
        found.class = match strongest {
            Class::Plain => Class::Plain,
            _ if is_about => Class::About,
            // On its own, `key` more often names an entry or a button.
            _ if lower == "key" && name != "KEY" => Class::About,
            _ if matches!(previous, "url" | "uri" | "endpoint") => Class::Partly,
            Class::Secret if last != Class::Secret || is_count => Class::Partly,
            // `require_password` is a switch, but `NO_REPLY_PASSWORD` is a password.
            Class::Pin | Class::Password if is_setting => Class::Secret,
            _ => strongest,
        };
        if found.class == Class::Plain && is_public && previous.ends_with("key") {
            found.topic = Topic::Public;
        } else if found.topic == Topic::Unknown && (is_count || previous == "tokens") {
            found.topic = Topic::Setting;
        }
        found.is_token &= strongest < Class::Pin;
        found
    }
}

/// Where the words of a name are, in any of the usual styles.
fn words(name: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let (bytes, mut at) = (name.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(u8::is_ascii_alphabetic)?;
        at = start + 1;
        while at < bytes.len() && bytes[at].is_ascii_alphabetic() && !starts_word(bytes, at) {
            at += 1;
        }
        Some(start..at)
    })
}

/// Whether a word starts at `at`, as at each `K` of `apiKey` and `APIKey`.
fn starts_word(bytes: &[u8], at: usize) -> bool {
    bytes[at].is_ascii_uppercase()
        && (bytes[at - 1].is_ascii_lowercase()
            || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
}

fn class_of(previous: &str, word: &str, next: Option<&str>) -> Class {
    let is_plain_key = || {
        matches!(
            previous,
            "public"
                | "sort"
                | "cache"
                | "primary"
                | "foreign"
                | "record"
                | "hot"
                | "map"
                | "partition"
                | "project"
                | "send"
                | "shortcut"
                | "eos"
                | "bos"
                | "pad"
                | "stop"
        )
    };
    match word {
        "key" | "keys" | "token" if is_plain_key() => Class::Plain,
        "pass" if matches!(next, None | Some("word" | "phrase" | "code")) => Class::Password,
        "pass" | "pw" | "pwd" if !previous.is_empty() => Class::Password,
        "pw" | "passwords" | "passcode" | "mnemonic" => Class::Password,
        "pin" if !previous.is_empty() || matches!(next, None | Some("code" | "number")) => {
            Class::Pin
        }
        "pincode" | "cvv" | "otp" => Class::Pin,
        "phrase" if matches!(previous, "seed" | "recovery") => Class::Password,
        "code" | "codes" if matches!(previous, "access" | "recovery" | "backup") => Class::Pin,
        "psk" => Class::Password,
        "tokens" | "keys" => Class::Partly,
        "key" | "pwd" | "pat" | "auth" | "authorization" | "bearer" | "jwt" | "cookie"
        | "cookies" | "cred" | "creds" | "credential" | "credentials" | "secrets" | "apikeys"
        | "dsn" | "salt" | "pepper" | "totp" | "connectionstring" | "connstr" => Class::Secret,
        "string" | "strings" | "str" if matches!(previous, "connection" | "conn") => Class::Secret,
        "json" if previous == "account" => Class::Secret,
        // A telemetry collector's key is sent in these, under any name.
        "headers" if matches!(previous, "otlp" | "logs" | "metrics" | "traces") => Class::Secret,
        _ if word.len() < 5 => Class::Plain,
        _ if ["password", "passwd", "passphrase"].iter().any(|end| word.ends_with(end)) => {
            Class::Password
        }
        _ if ["token", "secret", "apikey", "privatekey", "accesskey", "secretkey", "authkey"]
            .iter()
            .any(|end| word.ends_with(end)) =>
        {
            Class::Secret
        }
        _ if word.strip_suffix("pass").is_some_and(is_owner) => Class::Password,
        _ if word.strip_suffix("key").is_some_and(is_owner) => Class::Secret,
        _ if word == "passwordless" || word.starts_with("secretar") || word.contains("tokeni") => {
            Class::Plain
        }
        _ if word.contains("passw") => Class::Password,
        _ if ["secret", "token", "apikey"].iter().any(|part| word.contains(part)) => Class::Partly,
        _ => Class::Plain,
    }
}

/// Whether `word` says whose a key or a password is, as in `DBPASS` and unlike in `bypass`.
fn is_owner(word: &str) -> bool {
    const OWNERS: &str = "admin app client db encryption ftp key keystore license mail master mysql \
                          pg proxy redis root session signing smtp ssh store sudo user wifi";
    OWNERS.split(' ').any(|owner| owner == word)
}

fn topic_of(previous: &str, word: &str) -> Topic {
    match word {
        "command" | "commands" | "cmd" | "helper" | "script" | "args" | "argv" | "exec" | "run"
        | "process" | "program" | "wrapper" | "shell" => Topic::Command,
        "refresh" | "export" if matches!(previous, "auth" | "credential") => Topic::Command,
        "commit" | "sha" | "rev" | "revision" | "ref" | "hash" | "digest" | "checksum"
        | "fingerprint" | "integrity" | "version" | "build" | "pinned" | "tag" | "head" => {
            Topic::Digest
        }
        "voice" => Topic::Public,
        "id" if previous == "voice" => Topic::Public,
        "id" if previous == "model" => Topic::Setting,
        "key" | "keys" if matches!(previous, "env" | "var") => Topic::Variable,
        "var" | "vars" | "variable" | "variables" | "env" => Topic::Variable,
        "name" | "names" | "path" | "paths" | "file" | "files" | "dir" | "folder" | "type"
        | "kind" | "mode" | "method" | "methods" | "scheme" | "scope" | "scopes" | "provider"
        | "backend" | "strategy" | "strategies" | "policy" | "source" | "store" | "storage"
        | "format" | "algorithm" | "level" | "model" | "region" | "host" | "hosts" | "port"
        | "ttl" | "limit" | "budget" | "length" | "size" | "count" | "chars" | "ms" | "seconds"
        | "minutes" | "hours" | "days" | "timeout" | "interval" | "expiry" | "retries"
        | "attempts" | "prompt" | "enabled" | "disabled" | "required" | "stdin" | "bindings"
        | "claims" | "transport" | "flow" => Topic::Setting,
        "user" | "users" | "username" | "nickname" | "email" | "address" | "channel"
        | "channels" | "room" | "rooms" | "domain" | "server" | "image" | "editor" | "lang"
        | "language" | "locale" | "tz" | "timezone" | "theme" | "cwd" | "home" | "environment"
        | "profile" | "project" | "branch" | "effort" => Topic::Account,
        _ => Topic::Unknown,
    }
}

fn starts_switch(word: &str) -> bool {
    matches!(
        word,
        "skip"
            | "use"
            | "require"
            | "requires"
            | "enable"
            | "disable"
            | "allow"
            | "show"
            | "hide"
            | "redact"
            | "ask"
            | "has"
            | "is"
            | "no"
            | "with"
    )
}
