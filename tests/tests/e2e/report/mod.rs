//! `report`, as text and in a browser.

mod browser;

use serde_json::json;
use strata_workload::Size;

use crate::sandbox::Sandbox;
use browser::Browser;

const MARKUP: &str = "</script><img src=x onerror=document.title='ran'>";
const TOKEN: &str = "k7Qx2mPz9LwV4tRb8NcY";

fn machine() -> Sandbox {
    let sandbox = Sandbox::new();
    let user = json!({"model": "opus", "language": MARKUP, "env": {"API_TOKEN": TOKEN, MARKUP: "1"}, MARKUP: 1});
    sandbox
        .write("home/.claude/settings.json", format!("{user:#}"))
        .write(
            "project/.claude/settings.json",
            r#"{"model": "sonnet", "permissions": {"allow": ["Read", "Edit"]}}"#,
        )
        .write("project/.claude/settings.local.json", r#"{"model": "haiku",}"#)
        .write(
            "etc/claude-code/managed-settings.json",
            r#"{"permissions": {"deny": ["WebFetch"]}}"#,
        );
    sandbox
}

#[test]
fn the_page_has_problems_first_then_the_policy_and_each_value() {
    let page = machine().run(&["claude", "report"]).exits(0).stdout;
    let parts = [
        "<em>the whole file is ignored</em>",
        "<strong>policy (file)</strong> <b>in force</b>",
        r#"<summary><s>&quot;opus&quot;</s></summary><p>No effect: project overrides it</p>"#,
        r#"<details class="won"><summary>&quot;sonnet&quot;</summary>"#,
    ];
    let positions =
        parts.map(|part| page.find(part).unwrap_or_else(|| panic!("no {part} in {page}")));
    assert!(positions.is_sorted());
    assert!(
        !page.contains(TOKEN)
            && !page.contains("<img")
            && !page.contains("http:")
            && !page.contains("https:")
    );
}

#[test]
fn a_file_gets_the_page_unless_it_is_something_else() {
    let sandbox = machine();
    sandbox.run(&["claude", "report", "-o", "page.html", "--reveal"]).exits(0);
    assert!(sandbox.read("project/page.html").contains(TOKEN));
    assert_eq!(sandbox.mode("project/page.html"), 0o600);
    sandbox.run(&["claude", "report", "-o", ".claude/settings.json"]).exits(3);
    sandbox.symlink("project/link.html", ".claude/settings.json");
    sandbox.run(&["claude", "report", "-o", "link.html"]).exits(3);
    assert!(sandbox.read("project/.claude/settings.json").starts_with('{'));
    sandbox.symlink("project/loose.html", ".mcp.json");
    sandbox.run(&["claude", "report", "-o", "loose.html"]).exits(3);
    for _ in 0..2 {
        sandbox.run(&["claude", "report", "-o", "page"]).exits(0);
    }
}

#[test]
fn a_misspelt_key_is_struck_through_and_an_include_is_not() {
    let (sandbox, text) = (Sandbox::new(), "include = ['a.toml']\nbuild.jbos = 2");
    sandbox.write("project/.cargo/a.toml", "").write("project/.cargo/config.toml", text);
    let page = sandbox.run(&["cargo", "report"]).exits(0).stdout;
    assert!(page.contains("<s>2</s>") && page.contains("<b>1</b> value has no effect"), "{page}");
}

#[test]
fn with_a_revision_it_says_what_loosens() {
    let sandbox = machine();
    crate::diff::commit(&sandbox);
    sandbox
        .write("project/.claude/settings.json", r#"{"permissions": {"allow": ["Read", "Bash"]}}"#);
    let page = sandbox.run(&["claude", "report", "--rev", "HEAD"]).exits(0).stdout;
    for part in
        ["<b>1</b> change loosens", "<del>&quot;Edit&quot;</del>", "<ins>&quot;Bash&quot;</ins>"]
    {
        assert!(page.contains(part), "no {part} in {page}");
    }
}

#[test]
fn settings_that_stop_the_program_still_give_a_page() {
    let sandbox = Sandbox::new();
    sandbox.write("project/hello.toml", "greeting = 7\n");
    let page = sandbox.run(&["hello", "config", "report"]).exits(0).stdout;
    assert!(page.contains("<b>1</b> error") && page.contains("<s>7</s>"), "{page}");
}

#[test]
fn the_page_for_the_large_workload_is_under_a_megabyte() {
    let sandbox = Sandbox::new();
    for (name, text) in strata_workload::files(Size::Large) {
        sandbox.write(&name, text);
    }
    for app in ["claude", "hermes", "flowcast"] {
        let size = sandbox.run(&[app, "report"]).exits(0).stdout.len();
        assert!((100_000..1_000_000).contains(&size), "{app}: {size} bytes");
    }
}

#[test]
fn in_a_browser_it_filters_opens_and_keeps_text_as_text() {
    let sandbox = machine();
    sandbox.run(&["claude", "report", "-o", "page.html"]).exits(0);
    let Some(browser) = Browser::start(&sandbox) else { return };
    browser.open(&sandbox.path("project/page.html"));
    assert!(browser.text("tbody").contains(MARKUP));
    assert_eq!(
        browser.evaluate("[document.images.length, document.scripts.length]"),
        json!([0, 1])
    );
    assert!(browser.evaluate("document.title").as_str().unwrap().starts_with("Settings of claude"));

    browser.keys("#filter", "OPUS");
    let shown = browser.text("tbody");
    assert!(
        shown.contains("\"sonnet\"") && !shown.contains("language") && !shown.contains("overrides"),
        "{shown}"
    );
    assert!(browser.text("#count").starts_with("1 of "));
    browser.click("tr:not([hidden]) .shadowed summary");
    let shown = browser.text("tbody");
    assert!(
        shown.contains("project overrides it") && shown.contains(r#""model": "opus""#),
        "{shown}"
    );
    // The Enter key.
    browser.keys("tr:not([hidden]) .won summary", "\u{e007}");
    assert!(browser.text("tbody").contains(".claude/settings.json:1"));

    let ground = || browser.evaluate("getComputedStyle(document.body).backgroundColor");
    let light = ground();
    browser.emulate(
        "setEmulatedMedia",
        json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}),
    );
    assert_ne!(ground(), light);

    browser.emulate(
        "setDeviceMetricsOverride",
        json!({"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": true}),
    );
    browser.emulate("setScriptExecutionDisabled", json!({"value": true}));
    browser.open(&sandbox.path("project/page.html"));
    browser.emulate("setScriptExecutionDisabled", json!({"value": false}));
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), 360);
    assert!(
        browser.text("tbody").contains("\"opus\"")
            && !browser.text("#settings").contains("Only values")
    );
}
