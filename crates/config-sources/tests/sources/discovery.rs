use std::path::PathBuf;

use config_sources::host::Platform;
use config_sources::{App, DropIns, Env, File, Profile, Source, Upward};

use crate::machine::Machine;

fn app(source: impl Source + 'static) -> App {
    App::new("acme").layer("found", source)
}

#[test]
fn the_config_folder_is_the_platforms() {
    let machine = Machine::new(&[]);
    let path = |platform, variable: &str, value: PathBuf| {
        let host = machine.host.clone().with_platform(platform).with_var(variable, value);
        File::in_config_folder("acme/a.json").path(&host)
    };
    let rows = [
        (Platform::Linux, "XDG_CONFIG_HOME", "relative".into(), "home/.config"),
        (Platform::Linux, "XDG_CONFIG_HOME", machine.path("xdg"), "xdg"),
        (Platform::MacOs, "APPDATA", machine.path("x"), "home/Library/Application Support"),
        (Platform::Windows, "AppData", machine.path("roaming"), "roaming"),
    ];
    for (platform, variable, value, folder) in rows {
        assert_eq!(path(platform, variable, value), machine.path(folder).join("acme/a.json"));
    }
}

#[test]
fn an_upward_search_takes_the_nearest_or_all_and_stops_at_its_marker() {
    let mut machine = Machine::new(&[
        ("a.json", r#"{"from": "top"}"#),
        ("project/.git", ""),
        ("project/a.json", r#"{"from": "root"}"#),
        ("project/x/b.json", r#"{"from": "x"}"#),
    ]);
    machine.host = machine.host.clone().with_cwd(machine.path("project/x/y"));
    let files = || ["a.json", "b.json"].map(File::new);
    assert_eq!(
        machine.sources(&app(Upward::nearest(files()))),
        ["skipped a.json", "skipped project/a.json", "loaded project/x/b.json"]
    );
    let all = Upward::all(files()).until(".git");
    assert_eq!(all.target(&machine.host).unwrap().path, machine.path("project/x/b.json"));
    assert_eq!(machine.sources(&app(all)), ["loaded project/a.json", "loaded project/x/b.json"]);

    let none = Upward::nearest([File::new("c.json")]).until(".git");
    assert_eq!(none.target(&machine.host).unwrap().path, machine.path("project/c.json"));
    assert_eq!(machine.sources(&app(none)), ["absent project/c.json"]);
}

#[test]
fn drop_ins_are_layers_in_the_order_of_their_names() {
    let files = ["d/9.json", "d/10.json", "d/.hidden.json", "d/9.json~", "d/A.JSON"];
    let machine = Machine::new(&files.map(|file| (file, r#"{"a": 1}"#)));
    assert_eq!(
        machine.sources(&app(DropIns::new(File::system("/d/*.json")))),
        ["loaded d/10.json", "loaded d/9.json", "skipped d/A.JSON"]
    );
    assert!(machine.sources(&app(DropIns::new(File::new("none/*.json")))).is_empty());
}

#[test]
fn a_flag_beats_the_variable_which_beats_the_default_profile() {
    let profile = Profile::from_variable("P").or("dev");
    let sources = |profile: Profile, variable| {
        Machine::new(&[])
            .vars(&[("P", variable)])
            .sources(&app(profile.file(File::new("a.b.json"))))
    };
    assert_eq!(sources(profile.clone(), " "), ["absent project/a.b.dev.json"]);
    assert_eq!(sources(profile.clone(), "prod"), ["absent project/a.b.prod.json"]);
    assert_eq!(sources(profile.named(Some("ci")), "prod"), ["absent project/a.b.ci.json"]);
    assert_eq!(sources(Profile::new(), "prod"), ["absent -"]);

    let outside = Profile::new().named(Some("../x")).file(File::new("a.json"));
    assert_eq!(Machine::new(&[]).load(&app(outside)).unwrap_err().code(), "bad-profile");
}

#[test]
fn a_profiles_section_is_laid_over_its_file() {
    let text = "{\"a\": 1, \"b\": 1,\n \"profiles\": {\"prod\": {\"b\": 2}}}";
    let machine = Machine::new(&[("project/a.json", text)]);
    let load = |name| {
        let source = Profile::new().named(Some(name)).section(File::new("a.json"), "profiles");
        machine.load(&app(source)).unwrap()
    };
    let config = load("prod");
    assert_eq!(config.effective().to_json(), r#"{"a":1,"b":2}"#);
    let explanation = config.explain("b").unwrap();
    let lines = explanation.ranked().into_iter().map(|c| c.location.as_ref()?.position());
    assert_eq!(lines.collect::<Vec<_>>(), [Some((2, 29)), Some((1, 15))]);
    let typo = load("prdo");
    assert_eq!(typo.diagnostics().next().unwrap().help.as_deref(), Some("did you mean \"prod\"?"));
}

#[test]
fn a_path_is_relative_to_the_file_that_set_it() {
    let machine = Machine::new(&[
        ("home/a.json", r#"{"roots": ["./x", "~/y"], "name": "x"}"#),
        ("etc/b.json", r#"{"roots": ["z"]}"#),
    ])
    .vars(&[("APP_CERT_DIR", "tls")]);
    let app = app(File::new("~/a.json"))
        .layer("site", File::system("/etc/b.json"))
        .layer("env", Env::prefixed("APP_"))
        .union("roots")
        .path("roots")
        .path("cert_dir");
    let config = machine.load(&app).unwrap();
    let roots = ["home/x", "home/y", "etc/z"].map(|path| machine.path(path));
    assert_eq!(config.get::<Vec<PathBuf>>("roots").unwrap(), roots);
    assert_eq!(config.get::<PathBuf>("cert_dir").unwrap(), machine.path("project/tls"));
    assert_eq!(config.get::<&str>("name").unwrap(), "x");
}

#[test]
fn an_unknown_extension_is_an_error_and_an_unknown_profile_a_warning() {
    let machine = Machine::new(&[("project/a.json", "{\"profiles\":\n{\"dev\": {}}}")]);
    let error = app(File::new("a.ini")).load_on(&machine.host).unwrap_err();
    assert_eq!(error.code(), "unknown-format");

    let section = Profile::new().named(Some("dve")).section(File::new("a.json"), "profiles");
    let config = app(section).load_on(&machine.host).unwrap();
    assert_eq!(Vec::from_iter(config.diagnostics().map(|found| found.code)), ["unknown-profile"]);
}

#[cfg(unix)]
#[test]
fn a_path_cannot_start_from_a_folder_whose_name_is_no_text() {
    use std::os::unix::ffi::OsStrExt;

    let file = std::ffi::OsStr::from_bytes(b"/nowhere/\xFF/a.json");
    let host = Machine::new(&[]).host.with_file(file, Some(br#"{"cert": "a.pem"}"#.into()));
    let error = app(File::new(file)).path("cert").load_on(&host).unwrap_err();
    assert_eq!(error.code(), "bad-path");
}

#[test]
fn a_search_stays_in_a_root_whose_path_goes_up() {
    let machine = Machine::new(&[]);
    let root = machine.path("other/../root");
    let host = config_sources::Host::rooted(&root).with_cwd(root.join("project"));
    assert_eq!(Vec::from_iter(host.upwards()), ["root/project", "root"].map(|it| machine.path(it)));
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_however_its_target_is_spelt() {
    let machine = Machine::new(&[("real/file", "")]);
    let root = machine.path("").canonicalize().unwrap();
    for (link, target) in [("dot", "./real"), ("round", "missing/../dot")] {
        std::os::unix::fs::symlink(target, root.join(link)).unwrap();
        let real = machine.host.follow_links(&root.join(link).join("file"), |_| true).unwrap();
        assert_eq!(real.as_os_str(), root.join("real/file").as_os_str());
    }
}
