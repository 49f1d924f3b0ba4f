//! An ordinary app of 30 keys, each with a default, as each library has its author declare it.
#![allow(dead_code, reason = "the structs are compared through `Debug`")]

pub(crate) const FILES: [&str; 2] = [
    r#"# This machine's settings.
[server]
host = "0.0.0.0"
port = 8000
workers = 8
origins = ["https://app.example.com", "https://admin.example.com"]

[database]
url = "postgres://db.example.com/app"
user = "service"
pool = 20

[log]
level = "warn"
format = "json"
rotate = true

[mail]
host = "mail.example.com"
port = 587
enabled = true
"#,
    r#"[server]
port = 9000
timeout = 60

[database]
migrate = true
schema = "shop"

[cache]
url = "redis://cache.example.com"
size = 1024

[log]
targets = ["app", "sql"]
"#,
];

pub(crate) const VARIABLES: [(&str, &str); 5] = [
    ("APP_SERVER__PORT", "9001"),
    ("APP_DATABASE__URL", "postgres://replica.example.com/app"),
    ("APP_CACHE__ENABLED", "false"),
    ("APP_LOG__LEVEL", "debug"),
    ("APP_MAIL__RETRIES", "5"),
];

/// Declares one struct for serde and schemars, and one for confique, from the same keys.
macro_rules! settings {
    ($($section:ident: $name:ident { $($key:ident: $type:ty = $default:tt $variable:literal,)* })*) => {
        pub(crate) mod plain {
            use schemars::JsonSchema;
            use serde::Deserialize;

            #[derive(Debug, Default, Deserialize, JsonSchema)]
            #[serde(default)]
            pub(crate) struct Settings { $($section: $name,)* }
            $(
                #[derive(Debug, Deserialize, JsonSchema)]
                #[serde(default)]
                struct $name { $(#[doc = "One setting, in a line of plain words."] $key: $type,)* }

                impl Default for $name {
                    fn default() -> Self {
                        Self { $($key: settings!(@value $default),)* }
                    }
                }
            )*
        }

        pub(crate) mod confique {
            #[derive(Debug, confique::Config)]
            pub(crate) struct Settings { $(#[config(nested)] $section: $name,)* }
            $(
                #[derive(Debug, confique::Config)]
                pub(crate) struct $name { $(#[config(default = $default, env = $variable)] $key: $type,)* }
            )*
        }
    };
    (@value []) => { Vec::new() };
    (@value $default:tt) => { $default.to_owned() };
}

settings! {
    server: Server {
        host: String = "127.0.0.1" "APP_SERVER__HOST",
        port: u16 = 8080 "APP_SERVER__PORT",
        workers: u16 = 4 "APP_SERVER__WORKERS",
        timeout: u32 = 30 "APP_SERVER__TIMEOUT",
        compress: bool = true "APP_SERVER__COMPRESS",
        origins: Vec<String> = [] "APP_SERVER__ORIGINS",
    }
    database: Database {
        url: String = "postgres://localhost/app" "APP_DATABASE__URL",
        user: String = "app" "APP_DATABASE__USER",
        pool: u16 = 10 "APP_DATABASE__POOL",
        timeout: u32 = 5 "APP_DATABASE__TIMEOUT",
        migrate: bool = false "APP_DATABASE__MIGRATE",
        schema: String = "public" "APP_DATABASE__SCHEMA",
    }
    cache: Cache {
        url: String = "redis://localhost" "APP_CACHE__URL",
        size: u32 = 256 "APP_CACHE__SIZE",
        lifetime: u32 = 300 "APP_CACHE__LIFETIME",
        enabled: bool = true "APP_CACHE__ENABLED",
        prefix: String = "app" "APP_CACHE__PREFIX",
        shards: u16 = 1 "APP_CACHE__SHARDS",
    }
    log: Log {
        level: String = "info" "APP_LOG__LEVEL",
        format: String = "text" "APP_LOG__FORMAT",
        file: String = "app.log" "APP_LOG__FILE",
        rotate: bool = false "APP_LOG__ROTATE",
        keep: u16 = 7 "APP_LOG__KEEP",
        targets: Vec<String> = [] "APP_LOG__TARGETS",
    }
    mail: Mail {
        host: String = "localhost" "APP_MAIL__HOST",
        port: u16 = 25 "APP_MAIL__PORT",
        sender: String = "app@example.com" "APP_MAIL__SENDER",
        secure: bool = true "APP_MAIL__SECURE",
        retries: u16 = 3 "APP_MAIL__RETRIES",
        enabled: bool = false "APP_MAIL__ENABLED",
    }
}
