use config_apps::{Tool, claude, flowcast, hermes};
use config_sources::schema::Schema;
use config_sources::{Host, KeyPath};

/// The keys of `lines`, once each has been seen to have its description.
#[track_caller]
fn described(tool: &dyn Tool, lines: &str) -> Vec<KeyPath> {
    let check = |line: &str| {
        let (key, text) = line.split_once(": ").unwrap();
        let key = KeyPath::dotted(&key.replace('*', "mine"));
        let info = tool.app().schemas().describe(&key, None);
        assert_eq!(info.and_then(|info| info.description), Some(text), "{key}");
        key
    };
    lines.lines().map(check).collect()
}

#[test]
fn each_described_key_of_claude_code_is_in_its_schema() {
    let claude = claude::Claude::new(claude::Options::default()).unwrap();
    assert!(described(&claude, include_str!("../../data/claude-descriptions.txt")).len() >= 40);
    assert!(claude.app().schemas().describe(&KeyPath::dotted("modle"), None).is_none());
}

#[test]
fn each_described_key_of_hermes_has_a_default_in_each_release() {
    for release in ["0.13", "0.19"] {
        let hermes = hermes::Hermes::like(release, hermes::Options::default()).unwrap();
        let defaults = hermes.load(&Host::rooted("/nowhere")).unwrap();
        for key in described(&hermes, include_str!("../../data/hermes-descriptions.txt")) {
            assert!(defaults.effective().at(&key).is_some() || key[0] == "model".into(), "{key}");
        }
    }
}

#[test]
fn a_field_of_flowcast_is_described_in_any_entry() {
    let flowcast = flowcast::Flowcast::new(flowcast::Options::default());
    assert!(described(&flowcast, include_str!("../../data/flowcast-descriptions.txt")).len() >= 15);
}

#[test]
fn hermes_and_flowcast_have_templates() {
    let template = |tool: &dyn Tool| {
        let settings = config_tool::settings(tool, &Host::rooted("/nowhere"));
        config_tool::template(&settings, "yaml").unwrap()
    };
    let hermes = template(&hermes::Hermes::new(hermes::Options::default()).unwrap());
    assert!(hermes.contains("#agent:\n") && hermes.contains("#  max_turns: 90\n"), "{hermes}");
    let flowcast = template(&flowcast::Flowcast::new(flowcast::Options::default()));
    assert!(flowcast.contains("# The services that run models, by name\n"), "{flowcast}");
}
