//! Property lists and the registry.

use std::time::Duration;

use config_policy::{Hive, Plist, Policy, RegistryValue, Tier};

use crate::{Machine, app};

const FILE: &str = "Library/Managed Preferences/com.example.acme.plist";

const XML: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>deny</key>
  <array>
    <!-- <string>old</string> -->
    <string>a &amp; é</string>
  </array>
  <key>net</key>
  <dict><key>open</key><false/><key>port</key><integer>443</integer></dict>
</dict>
</plist>
"#;

const SETTINGS: &str = r#"{"deny":["a & é"],"net":{"open":false,"port":443}}"#;

fn preferences() -> Policy {
    Policy::new().tier(Tier::admin("plist", Plist::managed("com.example.acme")))
}

fn binary() -> Vec<u8> {
    let mut bytes = Vec::new();
    plist::Value::from_reader_xml(XML.as_bytes()).unwrap().to_writer_binary(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_property_list_reads_alike_however_it_is_saved() {
    let utf16 = format!("\u{FEFF}{XML}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [XML.to_owned(), XML.replace('\n', "\r\n"), format!("\u{FEFF}{XML}")];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, binary()]) {
        assert_eq!(Machine::new().write(FILE, bytes).settings(&preferences()), SETTINGS);
    }
}

#[test]
fn a_value_in_an_xml_list_has_its_line_and_column() {
    let snapshot = Machine::new().write(FILE, XML).load(&preferences()).unwrap();
    let place = |key| snapshot.locate(snapshot.value(key).unwrap().origin()).unwrap().position();
    assert_eq!(place("deny[0]"), Some((8, 5)));
    assert_eq!(place("net.open"), Some((11, 24)));
}

#[test]
fn a_list_that_is_cut_short_anywhere_is_refused() {
    let (machine, binary) = (Machine::new(), binary());
    let xml = &XML.as_bytes()[..XML.rfind("</dict>").unwrap()];
    for bytes in [xml, &binary]
        .into_iter()
        .flat_map(|whole| (0..whole.len()).step_by(7).map(|len| &whole[..len]))
    {
        assert_eq!(machine.write(FILE, bytes).load(&preferences()).unwrap_err().code(), "syntax");
    }
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let deep = format!("<plist><dict><key>a</key>{}", "<array>".repeat(100_000));
    assert_eq!(
        Machine::new().write(FILE, deep).load(&preferences()).unwrap_err().code(),
        "too-large"
    );
}

#[test]
fn the_users_list_comes_before_the_machines() {
    let machine = Machine::new();
    let own = "<plist><dict><key>port</key><integer>1</integer></dict></plist>";
    machine.write(FILE, XML).write("Library/Managed Preferences/me/com.example.acme.plist", own);
    let settings = |user| {
        app(&preferences())
            .load_on(&machine.host().with_var("USER", user))
            .unwrap()
            .effective()
            .to_json()
    };
    assert_eq!(settings("me"), r#"{"port":1}"#);
    assert_eq!(settings("other"), SETTINGS);
}

fn registry(hive: Hive) -> Policy {
    Policy::new()
        .tier(Tier::admin("registry", RegistryValue::new(hive, r"SOFTWARE\Acme", "Policy")))
}

#[test]
fn a_registry_value_is_read_from_its_hive_and_fails_closed() {
    let machine = Machine::new();
    machine.write("registry/HKLM/SOFTWARE/Acme/Policy", SETTINGS);
    assert_eq!(machine.settings(&registry(Hive::LocalMachine)), SETTINGS);
    assert_eq!(machine.settings(&registry(Hive::CurrentUser)), "{}");
    machine.write("registry/HKCU/SOFTWARE/Acme/Policy/folder", "");
    assert_eq!(machine.load(&registry(Hive::CurrentUser)).unwrap_err().code(), "unreadable");
}

#[test]
fn both_ask_to_be_polled_every_half_hour() {
    for policy in [preferences(), registry(Hive::LocalMachine)] {
        let loaded = app(&policy).load_source(0, &Machine::new().host(), &[]).unwrap();
        assert_eq!(loaded.dependencies.refresh, Some(Duration::from_secs(30 * 60)));
    }
}
