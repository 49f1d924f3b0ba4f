//! The ways in which files are saved, moved and broken.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::sleep;
use std::time::Duration;

use config_sources::host::FileView;
use config_sources::{App, Env, Error, File, Host, Yaml};
use config_watch::{Store, Timing, Watch};

use crate::rig::{PROJECT, Rig, Scratch, USER, by_close, prompt, summary};

const ONE: &str = r#"{"n": 1}"#;
const TWO: &str = r#"{"n": 2}"#;
const THREE: &str = r#"{"n": 3}"#;

fn rig(watch: Watch) -> Rig {
    Scratch::with(&[(USER, ONE)]).watched(watch)
}

#[test]
fn a_save_by_rename_is_adopted_again_and_again_with_its_origin() {
    let mut rig = rig(by_close());
    rig.files.save(USER, TWO);
    rig.hears("changed user n:1>2");
    rig.files.save(USER, "{\n  \"n\": 3}");
    let event = rig.event();
    let (change, file) = (&event.changes[0], rig.files.path(USER));
    assert_eq!(
        (event.epoch, event.file.as_ref(), change.detail.layer.as_deref()),
        (2, Some(&file), Some("user"))
    );
    assert_eq!(
        change.detail.location.as_ref().unwrap().to_string(),
        format!("{}:2:8", file.display())
    );
}

#[test]
fn a_save_in_place_is_adopted_when_it_is_closed() {
    let mut rig = rig(by_close());
    rig.files.write(USER, TWO);
    rig.hears("changed user n:1>2");
}

#[test]
fn a_save_in_the_way_of_vim_is_one_change() {
    let mut rig = rig(by_close());
    for (text, heard) in [(TWO, "changed user n:1>2"), (THREE, "changed user n:2>3")] {
        rig.files.write("home/acme/4913", "");
        fs::remove_file(rig.files.path("home/acme/4913")).unwrap();
        rig.files.rename(USER, "home/acme/user.json~");
        rig.files.write(USER, text);
        fs::remove_file(rig.files.path("home/acme/user.json~")).unwrap();
        rig.hears(heard);
    }
    rig.hears_nothing();
}

#[test]
fn the_same_bytes_are_no_event() {
    let mut rig = rig(by_close());
    rig.files.save(USER, ONE);
    rig.files.write(USER, ONE);
    rig.hears_nothing();
}

/// Each piece of this file parses, and so does the empty file.
fn in_pieces(write: impl Fn(&Path, &[&str])) {
    let files = Scratch::with(&[("a.yaml", "a: 1\nb: 1\n")]);
    let app = App::new("acme").layer("user", File::new(files.path("a.yaml")).format(Yaml::new()));
    let store = Store::open(app, files.host()).unwrap();
    let mut timing = Timing::default();
    timing.stable *= 3;
    let mut rig = files.watching(store, Watch::new().timing(timing));
    write(&rig.files.path("a.yaml"), &["a: 2\n", "b: 2", "0\n"]);
    rig.hears("changed user a:1>2 b:1>20");
}

#[test]
fn a_file_that_is_truncated_left_and_written_in_pieces_is_read_whole() {
    in_pieces(|path, pieces| {
        let mut file = fs::File::create(path).unwrap();
        sleep(Duration::from_millis(200));
        for piece in pieces {
            sleep(Duration::from_millis(100));
            file.write_all(piece.as_bytes()).unwrap();
        }
    });
}

#[test]
fn so_is_one_that_is_closed_after_each_piece() {
    in_pieces(|path, pieces| {
        fs::write(path, "").unwrap();
        sleep(Duration::from_millis(200));
        for piece in pieces {
            sleep(Duration::from_millis(100));
            fs::File::options()
                .append(true)
                .open(path)
                .unwrap()
                .write_all(piece.as_bytes())
                .unwrap();
        }
    });
}

/// The real files, but for one that a writer is emptying. Linux shows the new length at once, and
/// sends its notice when the truncation is over, which can mean waiting for the disk.
struct Emptying {
    disk: Host,
    /// The file, and how many bytes the next reading gets before it finds the end.
    file: Mutex<Option<(PathBuf, usize)>>,
}

impl FileView for Emptying {
    fn read(&self, path: &Path, limit: u64) -> Result<Option<Vec<u8>>, Error> {
        let mut bytes = self.disk.read_bytes(path, limit)?;
        if let (Some((file, left)), Some(bytes)) = (&mut *self.file.lock().unwrap(), &mut bytes)
            && file == path
        {
            bytes.truncate(std::mem::take(left));
        }
        Ok(bytes)
    }

    fn exists(&self, path: &Path) -> bool {
        self.disk.exists(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.disk.is_file(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.disk.list(folder)
    }
}

#[test]
fn a_reading_that_the_next_save_cuts_short_is_neither_adopted_nor_rejected() {
    for part in ["a: 2\n", "a: 2\nb"] {
        let files = Scratch::with(&[("a.yaml", "a: 1\nb: 1\n")]);
        let view = Arc::new(Emptying { disk: files.host(), file: Mutex::default() });
        let app = files.app().replace("user", File::new(files.path("a.yaml")));
        let store = Store::open(app, files.host().with_view(view.clone())).unwrap();
        let mut rig = files.watching(store, by_close());
        *view.file.lock().unwrap() = Some((rig.files.path("a.yaml"), part.len()));
        rig.files.save("a.yaml", "a: 2\nb: 2\n");
        rig.hears_nothing();
        *view.file.lock().unwrap() = None;
        rig.files.write("a.yaml", "a: 3\nb: 3\n");
        rig.hears("changed user a:1>3 b:1>3");
    }
}

#[test]
fn a_file_in_mid_write_is_not_read_when_another_changes() {
    let mut rig = Scratch::with(&[(USER, ONE), ("etc/acme.d/a.json", "{}")]).watched(prompt());
    let _open = [USER, "etc/acme.d/b.json"].map(|name| {
        let mut file = fs::File::create(rig.files.path(name)).unwrap();
        file.write_all(TWO.as_bytes()).map(|()| file).unwrap()
    });
    rig.files.save("etc/acme.d/a.json", r#"{"a": 1}"#);
    rig.hears("changed site a:>1");
}

#[test]
fn a_file_that_is_deleted_and_made_again_in_time_is_one_change() {
    let mut rig = rig(by_close());
    fs::remove_file(rig.files.path(USER)).unwrap();
    rig.hears_nothing();
    rig.files.write(USER, TWO);
    rig.hears("changed user n:1>2");
}

#[test]
fn a_deletion_counts_after_its_grace_and_the_file_is_still_followed() {
    let mut rig = rig(Watch::new());
    fs::remove_file(rig.files.path(USER)).unwrap();
    rig.hears("changed user n:1>");
    rig.files.write(USER, TWO);
    rig.hears("changed user n:>2");
}

#[test]
fn a_folder_may_be_created_removed_and_created_again() {
    let mut rig = Scratch::new().watched(Watch::new());
    rig.files.write(USER, ONE);
    rig.hears("changed user n:>1");
    fs::remove_dir_all(rig.files.path("home")).unwrap();
    rig.hears("changed user n:1>");
    rig.files.write(USER, TWO);
    rig.hears("changed user n:>2");
    fs::remove_dir_all(rig.files.path("home")).unwrap();
    rig.files.write(USER, THREE);
    rig.hears("changed user n:2>3");
    rig.files.write(USER, ONE);
    rig.hears("changed user n:3>1");
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_far_above_may_be_swapped() {
    let mut rig = Scratch::with(&[(USER, ONE), ("next/acme/user.json", TWO)]).watched(prompt());
    rig.files.rename("home", "old");
    rig.files.rename("next", "home");
    rig.hears("changed user n:1>2");
    rig.files.write("old/acme/user.json", "{}");
    rig.files.write(USER, THREE);
    rig.hears("changed user n:2>3");
}

#[test]
fn drop_ins_come_and_go_in_a_folder_made_after_the_start() {
    let mut rig = Scratch::new().watched(Watch::new());
    rig.files.write("etc/acme.d/10.json", ONE);
    rig.hears("changed site n:>1");
    rig.files.write("etc/acme.d/.20.json.swp", "noise");
    rig.files.save("etc/acme.d/20.json", TWO);
    rig.hears("changed site n:1>2");
    rig.files.save("etc/acme.d/30.json", "{");
    rig.hears("rejected site syntax");
    rig.files.save("etc/acme.d/30.json", THREE);
    rig.hears("changed site n:2>3");
    fs::remove_file(rig.files.path("etc/acme.d/30.json")).unwrap();
    rig.hears("changed site n:3>2");
}

#[test]
fn a_chain_of_links_is_followed_wherever_it_is_pointed() {
    let files = Scratch::with(&[("a/real.json", ONE), ("b/real.json", THREE)]);
    files.link("dotfiles/user.json", "../a/real.json");
    files.link(USER, "../../dotfiles/user.json");
    let mut rig = files.watched(by_close());
    rig.files.save("a/real.json", TWO);
    assert_eq!(rig.event().file, Some(rig.files.path(USER)));
    rig.files.link("dotfiles/user.json", "../b/real.json");
    rig.hears("changed user n:2>3");
    rig.files.write("a/real.json", "{}");
    rig.files.write("b/real.json", ONE);
    rig.hears("changed user n:3>1");
    rig.files.link("dotfiles/user.json", "user.json");
    rig.hears("rejected user unreadable");
    rig.files.save("dotfiles/user.json", TWO);
    rig.hears("changed user n:1>2");
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_through_another_name_of_the_file_is_heard() {
    let mut rig = rig(Watch::new());
    rig.files.save(USER, TWO);
    rig.hears("changed user n:1>2");
    fs::hard_link(rig.files.path(USER), rig.files.place("elsewhere/twin")).unwrap();
    rig.files.write("elsewhere/twin", THREE);
    rig.hears("changed user n:2>3");
}

#[test]
fn the_files_of_a_config_map_are_swapped_together() {
    let files = Scratch::new();
    let publish = |files: &Scratch, version: u32| {
        files.write(&format!("map/..{version}/a"), &format!(r#"{{"a": {version}}}"#));
        files.write(&format!("map/..{version}/b"), &format!(r#"{{"b": {version}}}"#));
        files.link("map/..data", &format!("..{version}"));
        let _ = fs::remove_dir_all(files.path(&format!("map/..{}", version - 1)));
    };
    publish(&files, 1);
    ["a", "b"]
        .iter()
        .for_each(|name| files.link(&format!("map/{name}"), &format!("..data/{name}")));
    files.link(USER, "../../map/a");
    files.link(PROJECT, "../map/b");
    let mut rig = files.watched(by_close());
    for version in 2..6 {
        publish(&rig.files, version);
        let events = [rig.event(), rig.event()];
        let step = format!("{}>{version}", version - 1);
        assert_eq!(
            events.each_ref().map(summary),
            [format!("changed user a:{step}"), format!("changed project b:{step}")]
        );
        assert_eq!(events[0].epoch, events[1].epoch);
    }
}

#[test]
fn a_secret_folder_and_a_dotenv_file_are_followed() {
    let files = Scratch::with(&[("run/..1/pin", "1\n"), ("project/.env", "ACME_N=1")]);
    files.link("run/..data", "..1");
    files.link("run/pin", "..data/pin");
    let app = (files.app())
        .layer("dotenv", Env::prefixed("ACME_").in_file(File::new(".env")))
        .layer("secrets", Env::prefixed("").in_secret_folder(File::new(files.path("run"))));
    let store = Store::open(app, files.host()).unwrap();
    let mut rig = files.watching(store, by_close());
    let next = |rig: &mut Rig, key: &str| {
        rig.event();
        rig.store.snapshot().get::<u8>(key).unwrap()
    };
    rig.files.write("run/..2/pin", "2\n");
    rig.files.link("run/..data", "..2");
    assert_eq!(next(&mut rig, "pin"), 2);
    rig.files.save("run/added", "3");
    assert_eq!(next(&mut rig, "added"), 3);
    rig.files.save("project/.env", "ACME_N=4");
    assert_eq!(next(&mut rig, "n"), 4);
}

#[test]
fn a_broken_save_keeps_the_last_good_layer_until_it_is_repaired() {
    for tolerant in [false, true] {
        let files = Scratch::with(&[(USER, ONE), (PROJECT, "{}")]);
        let app = if tolerant { files.app().tolerant() } else { files.app() };
        let store = Store::open(app, files.host()).unwrap();
        let mut rig = files.watching(store, by_close());
        rig.files.save(USER, "{\n  \"n\": 2,,}");
        let event = rig.event();
        assert_eq!((&*summary(&event), event.epoch), ("rejected user syntax", 0));
        assert_eq!(event.diagnostics[0].location.as_ref().unwrap().position().unwrap().0, 2);
        rig.files.save(PROJECT, r#"{"other": 1}"#);
        rig.hears("changed project other:>1");
        rig.store.invalidate();
        assert_eq!(rig.value("n"), Some(1));
        rig.files.save(USER, ONE);
        rig.hears("changed user");
    }
}

#[test]
fn a_change_between_the_load_and_the_watch_is_not_missed() {
    let files = Scratch::with(&[(USER, ONE)]);
    let store = files.store();
    files.write(USER, TWO);
    files.watching(store, Watch::new()).hears("changed user n:1>2");
}

#[test]
fn polling_needs_no_events() {
    let mut timing = Timing::default();
    timing.stable /= 4;
    let mut rig = rig(Watch::new().timing(timing).poll(Duration::from_millis(10)));
    rig.files.save(USER, TWO);
    rig.hears("changed user n:1>2");
    rig.files.save("etc/acme.d/a.json", THREE);
    rig.hears("changed site n:2>3");
    fs::remove_dir_all(rig.files.path("etc")).unwrap();
    rig.hears("changed site n:3>2");
}

#[test]
fn an_ignored_layer_is_not_followed() {
    let mut rig = rig(by_close().ignore("user"));
    rig.files.save(USER, TWO);
    rig.hears_nothing();
    assert_eq!(rig.value("n"), Some(1));
}

#[test]
fn a_misspelt_layer_is_refused() {
    let files = Scratch::with(&[(USER, ONE)]);
    for watch in [Watch::new().ignore("usr"), Watch::new().policy("usr")] {
        assert_eq!(watch.start(&files.store()).unwrap_err().code(), "unknown-layer");
    }
}
