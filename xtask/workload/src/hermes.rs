//! A Hermes Agent home: `config.yaml`, and the `.env` that it refers to.

use fastrand::Rng;

use crate::names::{Names, variable};

const SERVERS: usize = 8;

const HEAD: &str = r#"# Settings for Hermes Agent; its keys are in .env.
model:
  default: anthropic/claude-sonnet-4  # as OpenRouter names it
  provider: openrouter

agent:
  max_turns: 90

terminal:
  backend: local
  timeout: 180

compression:
  enabled: yes  # YAML 1.1 reads true
  threshold: 0.5

display:
  compact: off  # and here false
  tool_progress: "off"  # quoted, so it stays text

toolsets:
- hermes-cli

mcp_servers:
"#;

pub(crate) fn files(rng: &mut Rng, scale: usize) -> Vec<(String, String)> {
    let mut config = HEAD.to_owned();
    let mut dotenv = format!("# None of these is real\n{}", secret(rng, "OPENROUTER_API_KEY"));
    for name in Names::new(&["{}"]).layer(rng, SERVERS * scale) {
        let (token, timeout) = (variable(&name, "TOKEN"), rng.u16(10..=300));
        config += &format!(
            r#"  # The {name} server
  {name}:
    command: npx
    args: ["-y", "@example/{name}"]
    timeout: {timeout}
    env:
      API_TOKEN: ${{{token}}}
"#
        );
        dotenv += &secret(rng, &token);
    }
    vec![("home/.hermes/config.yaml".into(), config), ("home/.hermes/.env".into(), dotenv)]
}

/// A line of `.env`, in one of the ways that people write them.
fn secret(rng: &mut Rng, name: &str) -> String {
    let value = format!("fake-{:024x}", rng.u128(..1 << 96));
    match rng.u8(..4) {
        0 => format!("{name}={value}\n"),
        1 => format!("{name}=\"{value}\"\n"),
        2 => format!("export {name}='{value}'\n"),
        _ => format!("{name}={value}  # expires in May\n"),
    }
}
