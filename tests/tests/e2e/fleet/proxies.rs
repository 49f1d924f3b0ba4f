//! The proxy variables, beside the real curl.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{self, Sender};
use std::thread;

use super::installed;
use super::nginx::Server;
use crate::manifest::app;

/// Starts an HTTP and SOCKS proxy that leads only to `target`, and gives its port. It reports each
/// request as its name, the protocol and any password.
fn proxy(name: &'static str, target: u16, log: Sender<String>) -> u16 {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port();
    let serve = move |mut client: TcpStream| -> io::Result<()> {
        let mut buffer = [0; 1024];
        let mut count = client.read(&mut buffer)?;
        let (how, reply): (String, &[u8]) = match buffer[0] {
            4 => ("socks4".into(), &[0, 90, 0, 0, 0, 0, 0, 0]),
            5 => {
                client.write_all(&[5, 0])?;
                client.read(&mut buffer).map(drop)?;
                ("socks5".into(), &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])
            }
            _ => {
                while count > 0 && !buffer[..count].ends_with(b"\r\n\r\n") {
                    client.read_exact(&mut buffer[count..=count])?;
                    count += 1;
                }
                let head = String::from_utf8_lossy(&buffer[..count]);
                let login = head.lines().find_map(|line| line.split_once(": Basic"));
                (format!("http{}", login.unwrap_or_default().1), b"HTTP/1.1 200 OK\r\n\r\n")
            }
        };
        let _ = log.send(format!("{name} {how}"));
        client.write_all(reply)?;
        let server = TcpStream::connect((Ipv4Addr::LOCALHOST, target))?;
        let pass = |mut from: &TcpStream, mut to: &TcpStream| {
            let _ = io::copy(&mut from, &mut to);
            let _ = to.shutdown(Shutdown::Both);
        };
        thread::scope(|scope| {
            scope.spawn(|| pass(&client, &server));
            pass(&server, &client);
        });
        Ok(())
    };
    thread::spawn(move || listener.incoming().flatten().for_each(|client| drop(serve(client))));
    port
}

#[test]
fn a_request_goes_the_way_that_curl_s_does() {
    let Some([curl]) = installed(["curl"]) else { return };
    let named = "openssl req -x509 $key -subj /CN=server -keyout server.key -out server.pem \
                 -CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1,DNS:localhost";
    let Some(mut server) = Server::start_after(named) else { return };
    let (log, requests) = mpsc::channel();
    let [a, b] =
        ["a", "b"].map(|name| format!("127.0.0.1:{}", proxy(name, server.port, log.clone())));
    for (host, variables, way) in [
        ("127.0.0.1", "HTTPS_PROXY=http://@a;ALL_PROXY=http://@b", "a http"),
        ("127.0.0.1", "https_proxy=@a;HTTPS_PROXY=@b", "a http"),
        ("127.0.0.1", "https_proxy=;all_proxy=@b;ALL_PROXY=@a", "b http"),
        ("127.0.0.1", "http_proxy=@a;HTTP_PROXY=@a", ""),
        ("127.0.0.1", "HTTPS_PROXY=http://me:p%40ss@@a/", "a http bWU6cEBzcw=="),
        ("127.0.0.1", "ALL_PROXY=socks5://@a", "a socks5"),
        ("localhost", "HTTPS_PROXY=socks5h://@a", "a socks5"),
        ("127.0.0.1", "HTTPS_PROXY=socks://@a", "a socks4"),
        ("127.0.0.1", "HTTPS_PROXY=@a;NO_PROXY=*", ""),
        ("127.0.0.1", "HTTPS_PROXY=@a;NO_PROXY=x, 127.0.0.1", ""),
        ("127.0.0.1", "HTTPS_PROXY=@a;NO_PROXY=127.0.0.0/8", ""),
        ("127.0.0.1", "HTTPS_PROXY=@a;NO_PROXY=127.0.0.2/31,localhost,127.*", "a http"),
        ("127.0.0.1", "HTTPS_PROXY=@a;no_proxy=x;NO_PROXY=127.0.0.1", "a http"),
        ("localhost", "HTTPS_PROXY=@a;NO_PROXY=.LocalHost", ""),
        ("localhost", "HTTPS_PROXY=@a;NO_PROXY=host,x,*", "a http"),
    ] {
        server.declare("open/policy.json", "").amend("127.0.0.1", host);
        let mut theirs = server.sandbox.program(&curl);
        let url = format!("https://{host}:{}/open/policy.json", server.port);
        theirs.args(["--disable", "--fail", "--cacert", "../web/ca.pem", &url]);
        let ours = server.sandbox.command(&["app", "{root}/app", "policy", "fetch"]);
        let set = variables.replace("@a", &a).replace("@b", &b);
        for mut command in [theirs, ours] {
            command.envs(set.split(';').filter_map(|pair| pair.split_once('=')));
            let who = format!("{:?} with {variables}", command.get_program());
            let output = server.sandbox.finish(command, "");
            assert_eq!(
                (output.status, &*requests.try_iter().collect::<String>()),
                (0, way),
                "{who}: {output}"
            );
        }
    }

    server.sandbox.env("HTTPS_PROXY", &format!("ftp://me:hunter2@{a}"));
    assert_eq!(server.failure(), "bad-proxy");
    assert!(!app(&server.sandbox, "policy status").to_string().contains("hunter2"));
}
