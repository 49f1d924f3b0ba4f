//! Which proxy a request goes through. The rules are curl's.

use std::net::IpAddr;

use config_core::Error;
use config_sources::Host;
use ipnet::IpNet;
use ureq::Proxy;
use url::Url;

use super::{failure, is_loopback};
use crate::codes;

/// The proxy for `url`, and the variable that names it.
pub(super) fn choose(url: &Url, host: &Host) -> Result<Option<(&'static str, Proxy)>, Error> {
    // Plain text is trusted on loopback because it stays on this machine. etcdctl does the same.
    if url.scheme() == "http" && is_loopback(url) {
        return Ok(None);
    }
    let first = |names: &[&'static str]| {
        names.iter().find_map(|name| Some((*name, host.var(name).filter(|it| !it.is_empty())?)))
    };
    // curl leaves out HTTP_PROXY, which a request's header sets in a CGI program.
    let own: &[_] =
        if url.scheme() == "https" { &["https_proxy", "HTTPS_PROXY"] } else { &["http_proxy"] };
    let Some((variable, address)) = first(own).or_else(|| first(&["all_proxy", "ALL_PROXY"]))
    else {
        return Ok(None);
    };
    if first(&["no_proxy", "NO_PROXY"]).is_some_and(|(_, list)| is_exempt(url, list)) {
        return Ok(None);
    }
    let proxy = parse(address).ok_or_else(|| {
        // The value is not quoted, since it can hold a password.
        let message = format!("{variable} is not the address of an HTTP, HTTPS or SOCKS proxy");
        failure(codes::BAD_PROXY, message, "write it like http://proxy.example.com:3128")
    })?;
    Ok(Some((variable, proxy)))
}

fn parse(address: &str) -> Option<Proxy> {
    let (scheme, rest) = address.split_once("://").unwrap_or(("http", address));
    let scheme = if scheme.eq_ignore_ascii_case("socks") { "socks4" } else { scheme };
    let authority = rest.split('/').next()?;
    let place = authority.rsplit(['@', ']']).next()?;
    let port = match place.split_once(':') {
        Some((_, port)) => port.parse::<u16>().ok().map(|_| "")?,
        None if scheme.eq_ignore_ascii_case("https") => ":443",
        None => ":1080",
    };
    Proxy::new(&format!("{scheme}://{authority}{port}")).ok()
}

fn is_exempt(url: &Url, list: &str) -> bool {
    let mut entries = list.split([',', ' ', '\t']).filter(|entry| !entry.is_empty());
    let address: IpAddr = match url.host() {
        _ if list == "*" => return true,
        Some(url::Host::Ipv4(address)) => address.into(),
        Some(url::Host::Ipv6(address)) => address.into(),
        _ => {
            let name = format!(".{}", bare(url.host_str().unwrap_or_default()));
            return entries.any(|entry| name.ends_with(&format!(".{}", bare(entry))));
        }
    };
    entries.any(|entry| match entry.parse::<IpNet>() {
        // To curl, no bits means all of them.
        Ok(network) if network.prefix_len() == 0 => network.addr() == address,
        Ok(network) => network.contains(&address),
        Err(_) => entry.parse() == Ok(address),
    })
}

/// A name in lower case, without a dot at either end.
fn bare(name: &str) -> String {
    let name = name.strip_suffix('.').unwrap_or(name);
    name.strip_prefix('.').unwrap_or(name).to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_takes_domains_addresses_and_networks() {
        for (host, list, exempt) in [
            ("a.b.example", "example", true),
            ("a.b.example", "x, B.Example.", true),
            ("a.b.example.", "x .a.b.example", true),
            ("a.b.example", "ample,*.example,*,..example,.", false),
            ("10.1.2.3", "10.0.0.0/8", true),
            ("10.1.2.3", "2.3,10.*,10.1.2.3:443,0.0.0.0/0,10.1.2.3/33", false),
            ("[fd00::1]", "fd00::/8", true),
            ("[::1]", "::1", true),
            ("[::1]", "[::1]", false),
        ] {
            let url = Url::parse(&format!("https://{host}")).unwrap();
            assert_eq!(is_exempt(&url, list), exempt, "{host} in {list}");
        }
    }

    #[test]
    fn a_proxy_s_port_is_1080_unless_it_is_given() {
        for (address, port) in [
            ("p", Some(1080)),
            ("https://p/", Some(443)),
            ("socks5h://me:pw@[::1]", Some(1080)),
            ("http://me:pw@p:3128/", Some(3128)),
            ("http://p:x", None),
            ("ftp://p", None),
        ] {
            assert_eq!(parse(address).map(|proxy| proxy.port()), port, "{address}");
        }
    }
}
