//! Claude Code's policy and trust rules, as far as no recorded case can show them.

use expect_test::expect;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const MANAGED: &str = "etc/claude-code/managed-settings.json";
const USER: &str = "home/.claude/settings.json";
const PROJECT: &str = "project/.claude/settings.json";
const LOCAL: &str = "project/.claude/settings.local.json";
const CACHE: &str = "home/.claude/remote-settings.json";
const HKLM: &str = "registry/HKLM/SOFTWARE/Policies/ClaudeCode/Settings";
const HKCU: &str = "registry/HKCU/SOFTWARE/Policies/ClaudeCode/Settings";

fn machine(files: &[(&str, Value)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, settings)| _ = sandbox.write(name, format!("{settings:#}")));
    sandbox
}

#[track_caller]
fn report(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.run(&[&["claude", "--json"], args].concat()).json()
}

/// The obeyed value of `key`, or null.
#[track_caller]
fn obeyed(files: &[(&str, Value)], key: &str) -> Value {
    let output = machine(files).run(&["claude", "get", "--obeyed", "--json", key]);
    if output.status == 1 { Value::Null } else { output.exits(0).json() }
}

fn codes(report: &Value) -> Vec<&str> {
    report["diagnostics"].as_array().unwrap().iter().map(|d| d["code"].as_str().unwrap()).collect()
}

#[test]
fn a_remote_payload_displaces_the_managed_files_rule() {
    let sandbox = machine(&[(MANAGED, json!({"permissions": {"deny": ["WebFetch"]}}))]);
    let remote = r#"--remote-settings={"permissions": {"deny": ["Write"]}}"#;
    sandbox.run(&["claude", "explain", "permissions.deny", remote]).check(expect![[r#"
        permissions.deny = ["Write"]
          Rules for tool calls that are refused; these beat the other rules
          lists are joined across layers, without repeats
          merged     "Write"     policy (remote)  --remote-settings:1:27
          displaced  "WebFetch"  policy (file)    {root}/etc/claude-code/managed-settings.json:4:7
                     └ the remote tier is in force instead
    "#]]);
}

#[test]
fn each_platform_has_its_own_places() {
    let from = |tier: &str| json!({"language": tier});
    let sandbox = machine(&[
        (MANAGED, from("linux")),
        ("Library/Application Support/ClaudeCode/managed-settings.json", from("macos")),
        ("Program Files/ClaudeCode/managed-settings.json", from("windows")),
        (HKCU, from("hkcu")),
    ]);
    let winner = |platform| {
        let shown = report(&sandbox, &["show", "--platform", platform]);
        format!("{} {}", shown["policy_origin"], shown["effective"]["language"]).replace('"', "")
    };
    assert_eq!(
        ["linux", "wsl", "macos", "windows"].map(winner),
        ["file linux", "file linux", "file macos", "file windows"]
    );
    let plist = "<plist><dict><key>language</key><string>profile</string></dict></plist>";
    sandbox
        .write("Library/Managed Preferences/com.anthropic.claudecode.plist", plist)
        .write(HKLM, from("registry").to_string());
    assert_eq!(
        ["linux", "macos", "windows"].map(winner),
        ["file linux", "plist profile", "hklm registry"]
    );
    sandbox.write(HKLM, "{}").write("Program Files/ClaudeCode/managed-settings.json", "{}");
    assert_eq!(winner("windows"), "hkcu hkcu");
}

#[test]
fn wsl_reads_the_windows_tiers_only_when_windows_says_so() {
    const WINDOWS: &str = "mnt/c/Program Files/ClaudeCode/managed-settings.json";
    let plain = |tier: &str| json!({"language": tier});
    let inherited = |tier: &str| json!({"language": tier, "wslInheritsWindowsSettings": true});
    let switch = json!({"wslInheritsWindowsSettings": true});
    for (files, language) in [
        (
            vec![(MANAGED, inherited("linux")), (WINDOWS, plain("windows")), (HKLM, plain("hklm"))],
            json!("linux"),
        ),
        (vec![(MANAGED, plain("linux")), (WINDOWS, inherited("windows"))], json!("windows")),
        (vec![(WINDOWS, inherited("windows")), (HKLM, plain("hklm"))], json!("hklm")),
        (vec![(MANAGED, plain("linux")), (WINDOWS, switch.clone())], json!("linux")),
        (vec![(HKCU, inherited("hkcu"))], Value::Null),
        (vec![(WINDOWS, switch.clone()), (HKCU, plain("hkcu"))], Value::Null),
        (vec![(WINDOWS, switch.clone()), (HKCU, inherited("hkcu"))], json!("hkcu")),
    ] {
        assert_eq!(
            report(&machine(&files), &["show", "--platform=wsl"])["effective"]["language"],
            language,
            "{files:?}"
        );
    }
}

#[test]
fn each_fail_open_is_an_error_that_names_what_is_lost() {
    for (policy, lost) in [
        (r#"{"permissions": {"deny": ["Write"], "defaultMode": "strict"}}"#, "lost: deny rules"),
        (r#"{"permissions": {"deny": ["Bash("]}}"#, "lost: deny rules"),
        (r#"{"permissions": "strict"}"#, "lost: what permissions restricts"),
        (r#"{"allowManagedPermissionRulesOnly": "true"}"#, "lost: the lock on permission rules"),
        (r#"{"deniedMcpServers": "a"}"#, "lost: denials of MCP servers"),
        (r#"{"hooks": {"Stop": [{"hooks": [{}]}]}}"#, "lost: policy's hooks"),
        (r#"{"strictKnownMarketplaces": [5]}"#, "lost: the allowlist of marketplaces"),
        (
            r#"{"strictPluginOnlyCustomization": "hooks"}"#,
            "no warning; lost: the limit of customisation",
        ),
        (r#"{"sandbox": {"enabled": true, "excludedCommands": 5}}"#, "lost: the sandbox"),
        (r#"{"disableAllHooks": 1}"#, "lost: what disableAllHooks restricts"),
        (r#"{"requiredMinimumVersion": "3"}"#, "lost: this bound"),
        (r#"{"permissions": {"deny": ["Write"]},}"#, "without this policy; lost: deny rules"),
    ] {
        let sandbox = Sandbox::new().with_oldest_claude();
        let shown = report(sandbox.write(MANAGED, policy), &["show"]);
        let fault = &shown["diagnostics"][0];
        assert!(fault["message"].as_str().unwrap().contains(lost), "{policy}: {fault}");
        assert_eq!((&fault["severity"], &fault["line"]), (&json!("error"), &json!(1)), "{policy}");
    }
    let harmless = machine(&[(
        MANAGED,
        json!({"language": 5, "availableModels": [5], "allowManagedHooksOnly": 5}),
    )])
    .with_oldest_claude();
    harmless.run(&["claude", "check"]).exits(0);
}

#[test]
fn a_helper_is_not_run_unless_asked_and_never_on_a_servers_word() {
    let mut sandbox = Sandbox::new();
    sandbox.env("MARK", &sandbox.expand("{root}/project/ran"));
    sandbox.script(
        "helper",
        r#"touch "$MARK"; echo '{"managedSettings": {}, "claudeMd": "Be brief."}'"#,
    );
    let policy =
        json!({"policyHelper": {"path": sandbox.path("helper")}, "language": "x"}).to_string();
    sandbox.write(CACHE, &policy);
    assert_eq!(
        codes(&report(&sandbox, &["show", "--run-helpers"])),
        ["remote-cache-assumed", "remote-withheld"]
    );
    let given = report(&sandbox, &["show", "--run-helpers", "--remote-settings", &policy]);
    assert_eq!(codes(&given), ["helper-not-run"]);
    sandbox.write(CACHE, "{}").write(MANAGED, &policy);
    assert_eq!(codes(&report(&sandbox, &["show"])), ["helper-not-run"]);
    assert!(!sandbox.path("project/ran").exists());

    let policy = report(&sandbox, &["policy", "--run-helpers"]);
    assert_eq!(
        (&policy["policy_origin"], &policy["helper"]["serving"]),
        (&json!("helper"), &json!("output"))
    );
    assert_eq!(policy["helper"]["texts"], json!({"claudeMd": "Be brief."}));
    assert!(sandbox.path("project/ran").exists());
}

#[test]
fn the_cache_is_in_force_unless_a_custom_route_is_set() {
    for (name, value, origin) in [
        ("ANTHROPIC_BASE_URL", "https://api.anthropic.com", "remote"),
        ("ANTHROPIC_BASE_URL", "https://gateway.invalid", "file"),
        ("CLAUDE_CODE_USE_BEDROCK", "1", "file"),
        ("CLAUDE_CODE_USE_VERTEX", "0", "remote"),
    ] {
        let files = |route: &'static str| {
            [
                (CACHE, json!({"verbose": true})),
                (MANAGED, json!({"verbose": false})),
                (route, json!({"env": {name: value}})),
            ]
        };
        assert_eq!(
            report(&machine(&files(USER)), &["show"])["policy_origin"],
            origin,
            "{name}={value}"
        );
        assert_eq!(report(&machine(&files(PROJECT)), &["show"])["policy_origin"], "remote");
        assert_eq!(
            report(machine(&files(PROJECT)).env(name, value), &["show"])["policy_origin"],
            origin
        );
    }
}

#[test]
fn a_lock_leaves_policys_list_alone() {
    let hook =
        |command: &str| json!({"Stop": [{"hooks": [{"type": "command", "command": command}]}]});
    let lists = |word: &str| {
        json!({
            "hooks": hook(word),
            "permissions": {"deny": [word]},
            "allowedMcpServers": [{"serverName": word}],
            "sandbox": {"network": {"allowedDomains": [word]}, "filesystem": {"allowRead": [word]}},
        })
    };
    for (lock, key) in [
        (json!({"allowManagedHooksOnly": true}), "hooks.Stop"),
        (json!({"strictPluginOnlyCustomization": ["hooks"]}), "hooks.Stop"),
        (json!({"allowManagedPermissionRulesOnly": true}), "permissions.deny"),
        (json!({"allowManagedMcpServersOnly": true}), "allowedMcpServers"),
        (
            json!({"sandbox": {"network": {"allowManagedDomainsOnly": true}}}),
            "sandbox.network.allowedDomains",
        ),
        (
            json!({"sandbox": {"filesystem": {"allowManagedReadPathsOnly": true}}}),
            "sandbox.filesystem.allowRead",
        ),
    ] {
        let with_lock_in = |file| {
            obeyed(&[(MANAGED, lists("Admin")), (USER, lists("User")), (file, lock.clone())], key)
        };
        let locked = with_lock_in("etc/claude-code/managed-settings.d/lock.json").to_string();
        assert!(locked.contains("Admin") && !locked.contains("User"), "{lock}: {locked}");
        assert_eq!(with_lock_in(PROJECT).as_array().unwrap().len(), 2, "{lock}");
    }
    let off = json!({"disableAllHooks": true, "hooks": hook("User")});
    assert_eq!(obeyed(&[(MANAGED, lists("Admin")), (USER, off.clone())], "hooks"), hook("Admin"));
    assert_eq!(obeyed(&[(MANAGED, off)], "hooks"), Value::Null);
    assert_eq!(
        obeyed(&[(MANAGED, json!({"allowManagedHooksOnly": true}))], "disableCommandPluginSources"),
        true
    );
}

#[test]
fn each_kind_of_trust_rule_decides_what_is_obeyed() {
    let mask = json!({"path": "/a", "mode": "mask"});
    let deny = json!({"path": "/b", "mode": "deny"});
    let no = Value::Null;
    // The key, then its value in the user, project, local and managed files, then what is obeyed.
    for (key, row) in [
        ("disableClaudeAiConnectors", json!([no, true, no, false, true])),
        ("syncClaudeAiSkills", json!([false, no, no, true, false])),
        ("syncClaudeAiSkills", json!([no, false, no, no, no])),
        ("skipDangerousModePermissionPrompt", json!([false, true, no, no, false])),
        ("skipDangerousModePermissionPrompt", json!([false, no, true, no, true])),
        ("crossSessionInbound", json!([no, "refuse", "accept", "hold", "refuse"])),
        ("crossSessionInbound", json!(["hold", "accept", no, no, "hold"])),
        ("remoteControlAtStartup", json!([no, true, no, no, no])),
        ("spellcheck", json!([{"enabled": true}, no, no, {"language": "en"}, {"language": "en"}])),
        ("remote.defaultEnvironmentId", json!(["mine", "ccpool_a", no, no, "mine"])),
        ("remote.defaultEnvironmentId", json!(["ccpool_a", "theirs", no, no, "theirs"])),
        ("sandbox.credentials.files", json!([no, [mask, deny], no, no, [deny]])),
        ("permissions.defaultMode", json!(["plan", no, "auto", no, no])),
        ("permissions.defaultMode", json!(["plan", "acceptEdits", no, no, "acceptEdits"])),
    ] {
        let nested =
            |value: &Value| key.rsplit('.').fold(value.clone(), |inner, name| json!({name: inner}));
        let values = [USER, PROJECT, LOCAL, MANAGED].into_iter().zip(row.as_array().unwrap());
        let files: Vec<_> = values
            .filter(|(_, value)| !value.is_null())
            .map(|(file, value)| (file, nested(value)))
            .collect();
        assert_eq!(obeyed(&files, key), row[4], "{key} {row}");
    }
}

#[test]
fn the_users_own_file_is_trusted_when_started_at_home() {
    let mut sandbox = machine(&[(USER, json!({"processWrapper": "/wrap"}))]);
    assert_eq!(report(sandbox.cd("home"), &["get", "--obeyed", "processWrapper"]), "/wrap");
}

#[test]
fn a_displaced_tiers_sandbox_lock_is_still_obeyed() {
    let network = |fields: Value| json!({"sandbox": {"network": fields}});
    let sandbox = machine(&[
        (MANAGED, network(json!({"allowManagedDomainsOnly": true, "allowedDomains": ["file"]}))),
        (PROJECT, network(json!({"allowedDomains": ["project"]}))),
    ]);
    let remote = network(json!({"allowedDomains": ["remote"]})).to_string();
    let explained = report(
        &sandbox,
        &["explain", "sandbox.network.allowedDomains", "--remote-settings", &remote],
    );
    assert_eq!(
        (&explained["value"], &explained["obeyed"]),
        (&json!(["project", "remote"]), &json!(["file", "remote"]))
    );
}

#[test]
fn the_advisor_is_expanded_like_a_model() {
    assert_eq!(report(&Sandbox::new(), &["show"])["applied"]["advisor"], Value::Null);
    let sandbox = machine(&[(PROJECT, json!({"advisorModel": " Opus"}))]).with_oldest_claude();
    assert_eq!(report(&sandbox, &["show"])["applied"]["advisor"], "claude-opus-5");
    let later = report(&sandbox, &["show", "--like=2.1.358"]);
    assert_eq!(later["applied"]["advisor"], "claude-opus-5-6");
}

#[test]
fn an_mcp_server_is_judged_by_its_transport_before_its_name() {
    let mut sandbox = machine(&[(
        MANAGED,
        json!({"deniedMcpServers": [{"serverName": "bad"}, {"serverUrl": "https://*.bad.invalid"}]}),
    )]);
    sandbox.env("TOOLS", "/opt");
    let allowed = |args: &[&str]| {
        let output = sandbox.run(&[&["claude", "mcp", "--json"], args].concat());
        assert_eq!(output.json()["allowed"], output.status == 0);
        output.status == 0
    };
    assert!(
        allowed(&["docs"])
            && !allowed(&["bad"])
            && !allowed(&["docs", "--url", "https://a.BAD.invalid/x"])
    );
    sandbox.write(USER, r#"{"allowedMcpServers": []}"#);
    assert!(!allowed(&["docs"]));
    sandbox.write(USER, r#"{"allowedMcpServers": [{"serverName": "docs"}, {"serverName": "bad"}, {"serverCommand": ["${TOOLS}/run", "-x"]}]}"#);
    assert!(
        allowed(&["any", "--", "/opt/run", "-x"]) && !allowed(&["bad", "--", "/opt/run", "-x"])
    );
    assert!(!allowed(&["docs", "--", "/opt/run"]));
    assert!(
        allowed(&["docs", "--url", "https://docs.invalid"])
            && !allowed(&["any", "--url", "https://docs.invalid"])
    );
    sandbox.write(MANAGED, r#"{"allowManagedMcpServersOnly": true}"#);
    assert!(allowed(&["any"]));
}

#[test]
fn the_policy_verbs_show_no_secret() {
    const SECRET: &str = "hunter2hunter2";
    let url = format!("https://me:{SECRET}@docs.invalid");
    let policy = json!({"env": {"API_TOKEN": SECRET}, "deniedMcpServers": [{"serverCommand": ["run", "--token", SECRET]}], "allowedMcpServers": [{"serverUrl": url}]});
    let sandbox = machine(&[(MANAGED, policy)]);
    let displacing = r#"--remote-settings={"env": {"API_TOKEN": "hunter2hunter2"}}"#;
    for args in [
        &["policy"][..],
        &["policy", displacing],
        &["mcp", "x", "--url", &url],
        &["mcp", "x", "--", "run", "--token", SECRET],
    ] {
        for format in [&["claude"][..], &["claude", "--json"]] {
            let output = sandbox.run(&[format, args].concat()).to_string();
            assert!(output.contains("managed-settings") && !output.contains(SECRET), "{output}");
        }
    }
}
