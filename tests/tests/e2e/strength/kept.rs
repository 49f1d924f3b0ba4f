//! What an edit keeps that a scenario cannot set up: an old journal, and access lists.

use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use crate::sandbox::Sandbox;

const PROJECT: &str = "project/.claude/settings.json";
const USER: &str = "home/.claude/settings.json";

/// The records are those of `claude set model b --layer project` and `claude set theme dark` under
/// the root `/tmp/example`. Only that root and their times are changed.
#[test]
fn a_journal_of_0_1_0_is_undone() {
    let mut sandbox = Sandbox::new();
    sandbox.write(PROJECT, "{\"model\": \"b\"}\n").write(USER, "{\n  \"theme\": \"dark\"\n}\n");
    let spelt = |path: &str| Vec::from_iter(path.bytes().map(|byte| byte.to_string())).join(",");
    let now = UNIX_EPOCH.elapsed().unwrap().as_secs();
    let records = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/journal-0.1.0");
    for record in fs::read_dir(records).unwrap().flatten() {
        let name = record.file_name().into_string().unwrap();
        let text = fs::read_to_string(record.path()).unwrap();
        sandbox.write(
            &format!("home/.local/state/strata/undo/{}-{now}", name.split_once('-').unwrap().0),
            text.replace(&spelt("/tmp/example"), &spelt(&sandbox.expand("{root}"))),
        );
    }
    sandbox.cd("other").run(&["claude", "undo"]).exits(0);
    assert!(!sandbox.path("home/.claude").exists());
    sandbox.run(&["claude", "undo"]).exits(3);
    sandbox.cd("project").run(&["claude", "undo"]).exits(0);
    assert_eq!(sandbox.read(PROJECT), "{\"model\": \"a\"}\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_keeps_its_own_access_list_and_gains_none() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};
    // Linux's encoding of a list by which one more user may read: a version, then tag, rights and id.
    let list = |user: u32| {
        let entries = [(1u16, 6u16, !0), (2, 4, user), (4, 0, !0), (16, 4, !0), (32, 0, !0)];
        let mut bytes = 2u32.to_le_bytes().to_vec();
        for (tag, rights, id) in entries {
            bytes.extend(
                [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat(),
            );
        }
        bytes
    };
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT, "{}").write(USER, "{}");
    let set = |name: &str, kind: &str, user| {
        setxattr(
            sandbox.path(name),
            format!("system.posix_acl_{kind}"),
            &list(user),
            XattrFlags::empty(),
        )
    };
    if set(USER, "access", 1001).is_err() {
        return println!("skipped, needs a file system with access lists");
    }
    for (file, layer, wanted) in [(PROJECT, "project", None), (USER, "user", Some(list(1001)))] {
        set(file.strip_suffix("/settings.json").unwrap(), "default", 1002).unwrap();
        sandbox.run(&["claude", "set", "model", "a", "--layer", layer]).exits(0);
        let mut bytes = [0; 256];
        let len = getxattr(sandbox.path(file), "system.posix_acl_access", &mut bytes[..]);
        assert_eq!(len.ok().map(|len| bytes[..len].to_vec()), wanted, "{layer}");
    }
}
