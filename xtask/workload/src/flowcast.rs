//! flowcast's providers and agents, in the home and in the project.

use fastrand::Rng;

use crate::json::Json;
use crate::names::{Names, WORDS, pick, variable};

const ENTRIES: usize = 5;

pub(crate) fn files(rng: &mut Rng, scale: usize) -> Vec<(String, String)> {
    let (mut provider_names, mut agent_names) = (Names::new(&["{}"]), Names::new(&["{}-agent"]));
    let mut files = Vec::new();
    for folder in ["home", "project"] {
        let names = provider_names.layer(rng, ENTRIES * scale);
        let providers = Json::object(names.iter().map(|name| (name, provider(rng, name))));
        let agents = agent_names.layer(rng, ENTRIES * scale);
        let agents = Json::object(agents.iter().map(|name| (name, agent(rng, &names))));
        for (kind, entries) in [("providers", providers), ("agents", agents)] {
            let text = Json::object([(kind, entries)]).into_file();
            files.push((format!("{folder}/.flowcast/{kind}.json"), text));
        }
    }
    files
}

fn provider(rng: &mut Rng, name: &str) -> Json {
    Json::object([
        ("type", Json::string(pick(rng, &["openai", "anthropic"]))),
        ("apiBase", Json::string(format!("https://{name}.example.com/v1"))),
        ("model", Json::string(format!("{}-v{}", pick(rng, WORDS), rng.u8(1..=5)))),
        ("apiKey", Json::string(format!("${{{}}}", variable(name, "API_KEY")))),
    ])
}

fn agent(rng: &mut Rng, providers: &[String]) -> Json {
    Json::object([
        ("executor", Json::string(pick(rng, &["recursive", "aider", "claude"]))),
        ("provider", Json::string(&providers[rng.usize(..providers.len())])),
        ("maxSteps", Json::bare(rng.u8(10..=100))),
    ])
}
