use std::fs;

use super::*;

const MANAGERS: &[PackageManager] = &[PackageManager::new("Nix", &["nix"], "rebuild")];

fn custody() -> Custody {
    Custody::new()
        .managed("ACME_MANAGED", ".managed", MANAGERS)
        .container_variables(&["ACME_CONTAINER"])
        .mode_variable("ACME_MODE")
        .folders(&["logs"])
}

fn setting() -> (tempfile::TempDir, Host, Homes) {
    let scratch = tempfile::tempdir().unwrap();
    let host = Host::rooted(scratch.path());
    let homes = Homes::new("~/.acme").variable("ACME_HOME").reserved(&["tmp"]).folders(&["logs"]);
    (scratch, host, homes.cloned(&[".env", "skills", "notes/a.md"]).custody(custody()))
}

fn write(path: PathBuf, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

#[test]
fn a_name_beats_a_variable_at_a_profile_which_beats_the_sticky_one() {
    let (_scratch, host, homes) = setting();
    let chosen =
        |host: &Host, named| homes.choose(host, named).map(|h| (h.profile, h.choice)).unwrap();
    assert_eq!(chosen(&host.clone().with_var("ACME_HOME", " "), None).1, Choice::Usual);
    let lab = homes.create(&host, "lab", None).unwrap();
    homes.create(&host, "desk", None).unwrap();
    write(homes.sticky_file(&host), "\u{feff} Desk\r\n");
    let at_root = host.clone().with_var("ACME_HOME", homes.root(&host));
    assert_eq!(chosen(&at_root, None), ("desk".into(), Choice::Sticky));
    let at_lab = host.with_var("ACME_HOME", lab.path.join(""));
    assert_eq!(chosen(&at_lab, None), ("lab".into(), Choice::Variable));
    assert_eq!(chosen(&at_lab, Some("Default")), ("default".into(), Choice::Named));
}

#[test]
fn a_bad_taken_or_missing_name_is_refused() {
    let (_scratch, host, homes) = setting();
    for name in ["", "-a", "a/b", "..", "é", "tmp", &"a".repeat(65)] {
        assert_eq!(homes.create(&host, name, None).unwrap_err().code(), "bad-profile-name");
    }
    assert_eq!(homes.create(&host, "default", None).unwrap_err().code(), "profile-exists");
    assert_eq!(homes.delete(&host, "default").unwrap_err().code(), "default-profile");
    assert_eq!(homes.make_sticky(&host, "gone").unwrap_err().code(), "no-profile");
    assert!(!homes.root(&host).exists());
}

#[test]
fn a_clone_copies_what_is_listed_and_a_deletion_ends_stickiness() {
    let (_scratch, host, homes) = setting();
    let root = homes.choose(&host, None).unwrap();
    let files = [".env", "skills/x/y.md", "notes/a.md", "notes/b.md"];
    files.iter().for_each(|file| write(root.path.join(file), "text"));
    let clone = homes.create(&host, "copy", Some(&root)).unwrap();
    assert_eq!(files.map(|file| clone.path.join(file).exists()), [true, true, true, false]);
    homes.make_sticky(&host, "copy").unwrap();
    assert_eq!(fs::read_to_string(homes.sticky_file(&host)).unwrap(), "copy\n");
    assert_eq!(homes.list(&host).unwrap().len(), 2);
    homes.delete(&host, "copy").unwrap();
    assert_eq!(homes.choose(&host, None).unwrap(), root);
    assert_eq!(homes.list(&host).unwrap().len(), 1);
}

#[test]
fn a_managed_root_takes_no_profile() {
    let (_scratch, host, homes) = setting();
    let by_variable = host.clone().with_var("ACME_MANAGED", "false");
    assert_eq!(homes.create(&by_variable, "a", None).unwrap_err().code(), "managed");
    write(homes.root(&host).join(".managed"), "");
    let error = homes.create(&host, "a", None).unwrap_err();
    assert_eq!(error.to_string(), "~/.acme is managed by Nix (.managed says so)");
}

#[cfg(unix)]
#[test]
fn modes_are_tightened_except_in_a_container() {
    use std::os::unix::fs::MetadataExt;
    let (scratch, host, homes) = setting();
    let home = homes.root(&host);
    let modes = |host: &Host| {
        custody().secure(host, &home, &[]).unwrap();
        [home.clone(), home.join("logs")].map(|path| path.metadata().unwrap().mode() & 0o7777)
    };
    assert_eq!(modes(&host.clone().with_var("ACME_MODE", "rwx")), [0o700; 2]);
    assert_eq!(modes(&host.clone().with_var("ACME_MODE", "0750")), [0o750; 2]);
    assert_eq!(modes(&host.clone().with_var("ACME_CONTAINER", "1")), [0o750; 2]);
    write(scratch.path().join("proc/1/cgroup"), "0::/kubepods/a\n");
    assert_eq!(modes(&host), [0o750; 2]);
}
