//! What `--recursive` takes in, and what `--allow` leaves out.

use super::{findings_of, machine};

#[test]
fn every_listed_code_can_be_allowed_and_no_other() {
    let sandbox = machine(&[]);
    let rows = include_str!("../../../../docs/command/codes.md").lines();
    let codes = rows.filter_map(|row| Some(row.strip_prefix("| `")?.split_once('`')?.0));
    let options = Vec::from_iter(codes.flat_map(|code| ["--allow", code]));
    assert!(options.contains(&"misspelt-key"));
    sandbox.run(&[&["claude", "check"], &options[..]].concat()).exits(0);

    let refusal = sandbox.run(&["claude", "check", "--allow", "mispelt-key"]).exits(2).stderr;
    assert!(refusal.contains("did you mean \"misspelt-key\"?"), "{refusal}");
}

#[test]
fn a_folder_that_cannot_be_read_is_reported() {
    let sandbox = machine(&[("project/a/.claude/settings.json", "{}")]);
    let check = ["claude", "check", "--recursive"];
    for (locked, expected) in
        [("project/a", "warning unreadable"), ("project/a/.claude", "error unreadable")]
    {
        sandbox.chmod(locked, 0o000);
        let found = findings_of(&sandbox, &check);
        let allowed = findings_of(&sandbox, &[&check[..], &["--allow", "unreadable"]].concat());
        sandbox.chmod(locked, 0o755);
        assert!(found.starts_with(expected), "{locked}: {found}");
        assert_eq!(allowed, "");
    }
}
