//! What a web server can answer besides a plain policy.

use serde_json::json;

use super::nginx::{FIRST, Server};
use super::shell;
use crate::manifest::app;

#[test]
fn only_an_explicit_empty_map_lifts_a_policy() {
    let Some(mut server) = Server::start() else { return };
    for (format, policy, cut_short, lifted) in [
        ("yaml", "port: 1", "---\nserver:\n", "# lifted\n---\n{ } # for now\n"),
        ("toml", "port = 1", "[server]\n", "{}\n"),
        ("json", r#"{"port": 1}"#, " ", "{\r\n}"),
    ] {
        server
            .declare("policy.json", &format!("format = '{format}'"))
            .upload(policy)
            .policy("fetch");
        for (upload, code) in [
            ("<html>Error: not found</html>", "not-a-policy"),
            ("\u{FEFF}\n <?xml version='1.0'?>", "not-a-policy"),
            ("# maintenance {}\n", "empty-policy"),
            (cut_short, "empty-policy"),
        ] {
            assert_eq!(server.upload(upload).failure(), code, "{format}: {upload}");
        }
        assert_eq!(server.effective(), json!({"port": 1}));
        server.upload(lifted).policy("fetch");
        assert_eq!(server.effective(), json!({"port": 80}));
    }
    server.declare("page/policy.json", "format = 'yaml'").upload("Error: not found");
    assert_eq!(server.failure(), "not-a-policy");
}

#[test]
fn a_gzip_body_is_unpacked_up_to_the_limit() {
    let Some(mut server) = Server::start() else { return };
    assert_eq!(server.declare("zipped/policy.json", "").policy("fetch")["outcome"], "changed");
    assert_eq!(server.policy("fetch")["outcome"], "not-modified");

    let pack = |server: &mut Server, text: &str| {
        shell(server.sandbox.write("plain", text), "gzip -f plain");
        let packed = std::fs::read(server.sandbox.path("plain.gz")).unwrap();
        server.upload(&packed);
        packed
    };
    let packed = pack(&mut server, FIRST);
    assert_eq!(server.declare("policy.json", "").failure(), "encoding");
    server.declare("stored/policy.json", "").policy("fetch");
    assert_eq!(server.effective(), json!({"port": 443}));
    assert_eq!(server.upload(&packed[..packed.len() - 4]).failure(), "encoding");
    pack(&mut server, &(" ".repeat(3 << 20) + FIRST));
    assert_eq!(server.failure(), "too-large");
}

#[test]
fn a_password_in_the_address_is_decoded_and_stays_with_its_server() {
    let Some(mut server) = Server::start() else { return };
    let mut with_password = |path| {
        server.declare(path, "# no token_file").amend("https://", "https://me:p%40ss%2F%25@");
        app(&server.sandbox, "policy fetch")
    };
    assert!(!with_password("moved.json").exits(0).stdout.contains("ss%2F"));
    assert!(with_password("aside.json").exits(3).stderr.contains("401"));
}

#[test]
fn the_help_for_a_self_signed_certificate_works() {
    for (constraint, status) in [("CA:TRUE", 3), ("CA:FALSE", 0)] {
        let own = format!(
            "openssl req -x509 $key -subj /CN=server -keyout server.key -out server.pem \
             -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,{constraint}"
        );
        let Some(mut server) = Server::start_after(&own) else { return };
        server.declare("policy.json", "ca_file = '../web/server.pem'");
        let output = app(&server.sandbox, "policy fetch").exits(status);
        assert_eq!(
            output.stderr.contains("basicConstraints=critical,CA:FALSE"),
            status == 3,
            "{output}"
        );
    }
}

#[test]
fn an_error_message_with_status_200_replaces_no_policy() {
    let Some(mut server) = Server::start() else { return };
    server.declare("policy.json", "format = 'yaml'").policy("fetch");
    for reply in [
        r#"{"error": "not found"}"#,
        "Error: not found",
        r#"{"error": {"code": 404, "message": "no such object"}}"#,
        r#"{"statusCode": 403, "message": "Forbidden", "request_id": "1"}"#,
        r#"{"type": "about:blank", "title": "Not Found", "status": 404}"#,
        r#"{"errors": [], "data": null}"#,
        r#"{"Code": "NoSuchKey", "Message": "no such key", "BucketName": "b"}"#,
    ] {
        assert_eq!(server.upload(reply).failure(), "not-a-policy", "{reply}");
    }
    assert_eq!(server.effective(), json!({"port": 443}));
    server.amend("defaults.port = 80", "defaults.message = ''");
    for policy in [r#"{"error": "log", "port": 1}"#, r#"{"path": "/a"}"#, r#"{"message": "hi"}"#] {
        assert_eq!(server.upload(policy).policy("fetch")["outcome"], "changed", "{policy}");
    }
}
