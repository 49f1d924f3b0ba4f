//! Seeded properties of Claude Code's trust rules, and its remote session.

use config_apps::Tool;
use config_apps::claude::{Claude, Options, RELEASES};
use config_sources::explain::Status;
use config_sources::schema::{Kind, Schema};
use config_sources::{Document, Format, Host, Json, KeyPath, Shape, Snapshot, Value, map};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// Lowest first; the flag is a file too.
const FILES: [&str; 5] = [
    "home/.claude/settings.json",
    "project/.claude/settings.json",
    "project/.claude/settings.local.json",
    "project/flag.json",
    "etc/claude-code/managed-settings.json",
];

/// A machine whose files are pretended, so that many rounds are quick.
struct Trial {
    root: tempfile::TempDir,
    claude: Claude,
    rng: TestRng,
}

impl Trial {
    fn new(release: &str) -> Self {
        let mut options = Options::default();
        (options.release, options.settings) =
            (Some(release.to_owned()), Some("flag.json".to_owned()));
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[3; 32]);
        Self { root: tempfile::tempdir().unwrap(), claude: Claude::new(options).unwrap(), rng }
    }

    fn load(&self, layers: &[Value; 5]) -> Result<Snapshot, config_sources::Error> {
        let pretend = |host: Host, (name, settings): (&&str, &Value)| {
            host.with_file(self.root.path().join(name), Some(settings.to_json().into_bytes()))
        };
        self.claude.load(&FILES.iter().zip(layers).fold(Host::rooted(self.root.path()), pretend))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.rng.next_u32() as usize % bound
    }

    /// A value of `shape`'s type. One node in `junk` is of any type instead.
    fn sample(&mut self, shape: &Shape, junk: usize) -> Value {
        if self.below(junk) == 0 {
            let junk = [
                Value::null(),
                7.into(),
                "false".into(),
                Value::from_iter([7]),
                map! { "0" => true },
            ];
            return junk[self.below(junk.len())].clone();
        }
        match *shape.kind() {
            Kind::Bool => (self.below(2) == 0).into(),
            Kind::Number { min, .. } => min.max(1.0).into(),
            Kind::OneOf(words) => words[self.below(words.len())].into(),
            Kind::List { item, .. } => {
                (0..self.below(3)).map(|_| self.sample(item, junk)).collect()
            }
            Kind::AnyOf { shapes, .. } => {
                let picked = shapes[self.below(shapes.len())];
                self.sample(picked, junk)
            }
            Kind::Object { fields, .. } => {
                let mut object = Value::empty_map();
                for field in fields {
                    if field.required || self.below(4) == 0 {
                        object.set(&[field.name.into()], self.sample(field.shape, junk));
                    }
                }
                object
            }
            _ => format!("/text{}", self.below(100)).into(),
        }
    }

    /// A file that sets some of `keys`, and now and then a parent of one to something else.
    fn settings(&mut self, keys: &[KeyPath]) -> Value {
        let (mut settings, schema) =
            (Value::empty_map(), self.claude.app().schemas().shape().unwrap());
        for _ in 0..6 {
            let key = &keys[self.below(keys.len())];
            let key = if self.below(20) == 0 { &key[..1] } else { key };
            settings.set(key, self.sample(schema.at(key).unwrap_or(&Shape::any()), 40));
        }
        settings
    }
}

/// The keys that the data gives one of these rules.
fn keys(rules: &[&str]) -> Vec<KeyPath> {
    let data = Document::from_text("data", include_str!("../../data/claude-trust.json"));
    let data = Json::new().parse(&data, &mut Vec::new()).unwrap();
    let has_rule = |row: &Value| rules.contains(&row.get("rule").unwrap().as_str().unwrap());
    let rows = data.get("keys").unwrap().entries().filter(|(_, row)| has_rule(row));
    // A helper's entry in policy could stop the load, which is not what is tested here.
    rows.filter(|row| !row.0.starts_with("policyHelper"))
        .map(|row| KeyPath::dotted(row.0))
        .collect()
}

/// Emptying the `untrusted` files changes nothing that is obeyed at `keys`. With `where_set`, that is
/// asked only of the keys that the other files set.
fn is_beyond_reach(keys: &[KeyPath], untrusted: &[usize], where_set: bool) {
    // The oldest, the newest and one between.
    for &release in RELEASES.iter().step_by(3) {
        let (mut trial, mut attempts) = (Trial::new(release), 0);
        for _ in 0..150 {
            let all = [(); 5].map(|()| trial.settings(keys));
            let mut trusted = all.clone();
            untrusted.iter().for_each(|&file| trusted[file] = map! {});
            let with = match trial.load(&all) {
                // An invalid flag that asks for a sandbox stops the later release.
                Err(error) if error.diagnostic().layer.as_deref() == Some("flag") => continue,
                loaded => loaded.unwrap(),
            };
            let without = trial.load(&trusted).unwrap();
            for key in keys.iter().filter(|key| !where_set || without.obeyed().at(key).is_some()) {
                let files = || all.iter().map(Value::to_json).collect::<Vec<_>>();
                assert!(
                    with.obeyed().at(key) == without.obeyed().at(key),
                    "{release}: {key} in {:#?}",
                    files()
                );
                let sets = |layer: &&config_sources::Layer| {
                    layer.contribution().and_then(|s| s.at(key)).is_some()
                };
                attempts +=
                    with.sources().filter(sets).count() - without.sources().filter(sets).count();
            }
        }
        assert!(attempts > 300, "only {attempts} valid attempts on {release}");
    }
}

#[test]
fn no_ordinary_layer_changes_a_managed_only_value() {
    is_beyond_reach(&keys(&["managed-only", "device-only"]), &[0, 1, 2, 3], false);
}

#[test]
fn no_ordinary_layer_changes_a_pinned_value() {
    is_beyond_reach(&keys(&["pinned"]), &[0, 1, 2, 3], true);
}

#[test]
fn no_repository_layer_changes_a_trusted_only_value() {
    let mut keys = keys(&["trusted-only"]);
    keys.retain(|key| key.to_string() != "enableArtifact");
    is_beyond_reach(&keys, &[1, 2], false);
}

#[test]
fn a_repository_can_switch_artifacts_off_only_in_the_later_release() {
    let set = |on: bool| map! { "enableArtifact" => on };
    let layers = [map! {}, set(false), map! {}, map! {}, set(true)];
    let obeyed =
        |release| Trial::new(release).load(&layers).unwrap().get::<bool>("enableArtifact").unwrap();
    assert_eq!(["2.1.235", "2.1.358"].map(obeyed), [true, false]);
}

#[test]
fn however_faulty_its_values_a_policy_file_is_repaired_and_never_voided() {
    for &release in RELEASES {
        let mut trial = Trial::new(release);
        let schema = trial.claude.app().schemas().shape().unwrap();
        for _ in 0..100 {
            let mut layers = [(); 5].map(|()| map! {});
            layers[4] = trial.sample(schema, 6);
            // These can stop the program.
            for key in ["policyHelpers", "allowedProviders", "deniedModels", "availableModelsMatch"]
            {
                layers[4].remove(&[key.into()]);
            }
            if layers[4].as_map().is_none() {
                continue;
            }
            let snapshot = trial.load(&layers).unwrap();
            assert!(snapshot.sources().all(|part| part.status() != Status::Invalid));
            let mut left = snapshot.effective().clone();
            left.remove(&KeyPath::dotted("sandbox.credentials.awsPairs"));
            assert!(schema.check(&left).value.is_some(), "{release}: {}", layers[4].to_json());
        }
    }
}

#[test]
fn a_host_confirms_the_cache_and_then_gets_consent_for_its_hooks() {
    let root = tempfile::tempdir().unwrap();
    let payload = r#"{"env":{"HTTPS_PROXY":"p","MCP_TIMEOUT":"1"},"apiKeyHelper":"key"}"#;
    let cache = root.path().join("home/.claude/remote-settings.json");
    let host = Host::rooted(root.path()).with_file(cache, Some(payload.into()));
    let claude = Claude::new(Options::default()).unwrap();
    let settings = || claude.load(&host).unwrap().effective().to_json();
    assert_eq!(settings(), r#"{"env":{"MCP_TIMEOUT":"1"}}"#);
    claude.remote().verify(payload);
    assert_eq!(settings(), r#"{"env":{"HTTPS_PROXY":"p","MCP_TIMEOUT":"1"}}"#);
    claude.remote().consent(payload);
    assert_eq!(settings(), payload);
}
