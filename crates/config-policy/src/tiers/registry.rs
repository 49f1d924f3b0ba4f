//! Policy in the Windows registry.

use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use config_core::{Cost, Diagnostic, Document, Error, Layer};
use config_sources::format::parse_layer;
use config_sources::host::Platform;
use config_sources::host::process::{Ending, Run};
use config_sources::{Context, Format, Host, Json, Source};

use crate::{DEVICE_POLL, MAX_POLICY_BYTES, codes};

/// A root of the registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hive {
    /// `HKLM`, which only an administrator can write.
    LocalMachine,
    /// `HKCU`, which the user can write.
    CurrentUser,
}

impl fmt::Display for Hive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::LocalMachine { "HKLM" } else { "HKCU" })
    }
}

/// The text of the value `name` under `key`, or `None` if either does not exist. A value that is
/// neither `REG_SZ` nor `REG_EXPAND_SZ` is an error.
fn read(host: &Host, hive: Hive, key: &str, name: &str) -> io::Result<Option<String>> {
    if host.root().is_some() {
        let staged = host.system_path(&format!("/registry/{hive}/{key}/{name}"));
        let document = host.read(&staged, MAX_POLICY_BYTES).map_err(io::Error::other)?;
        return Ok(document.map(|document| document.text().to_owned()));
    }
    match host.platform() {
        #[cfg(windows)]
        Platform::Windows => native(hive, key, name),
        Platform::Wsl => through_reg_exe(hive, key, name),
        _ => Ok(None),
    }
}

#[cfg(windows)]
fn native(hive: Hive, key: &str, name: &str) -> io::Result<Option<String>> {
    /// `ERROR_FILE_NOT_FOUND` as an `HRESULT`.
    const NOT_FOUND: u32 = 0x8007_0002;
    let root = match hive {
        Hive::LocalMachine => windows_registry::LOCAL_MACHINE,
        Hive::CurrentUser => windows_registry::CURRENT_USER,
    };
    match root.open(key).and_then(|key| key.get_string(name)) {
        Ok(text) => Ok(Some(text)),
        Err(error) if error.code().0 as u32 == NOT_FOUND => Ok(None),
        Err(error) => Err(io::Error::other(error.to_string())),
    }
}

fn through_reg_exe(hive: Hive, key: &str, name: &str) -> io::Result<Option<String>> {
    // A fixed path, since `PATH` is the user's.
    let mut command = Command::new("/mnt/c/Windows/System32/reg.exe");
    command.args(["query", &format!("{hive}\\{key}"), "/v", name]).stderr(Stdio::null());
    let run = Run::new(command).timeout(Duration::from_secs(5)).capture(2 * MAX_POLICY_BYTES);
    let finished = match run.wait() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        finished => finished?,
    };
    match finished.ending {
        Ending::Exited(status) if status.success() => {
            value_in_listing(&String::from_utf8_lossy(&finished.stdout)).map(Some)
        }
        Ending::Exited(_) => Ok(None),
        _ => Err(io::Error::other("reg.exe gave no answer within its limits")),
    }
}

/// The data in `reg query`'s one row: name, type and data, each after four spaces.
fn value_in_listing(listing: &str) -> io::Result<String> {
    let typed = listing.split_once("    REG_").map_or("", |(_, typed)| typed);
    let data = typed.strip_prefix("SZ").or(typed.strip_prefix("EXPAND_SZ"));
    data.map(|data| data.trim().to_owned()).ok_or_else(|| io::Error::other("it is not text"))
}

/// One registry value that holds a policy as text, in JSON unless told otherwise.
///
/// Under a [root](Host::root) the real registry is never read. A value is then staged as a file,
/// such as `ROOT/registry/HKLM/SOFTWARE/Policies/Acme/Settings`.
#[derive(Clone, Debug)]
pub struct RegistryValue {
    hive: Hive,
    key: String,
    name: String,
    format: Arc<dyn Format>,
}

impl RegistryValue {
    /// The value `name` under a key such as `SOFTWARE\Policies\Acme`.
    pub fn new(hive: Hive, key: impl Into<String>, name: impl Into<String>) -> Self {
        Self { hive, key: key.into(), name: name.into(), format: Arc::new(Json::new()) }
    }

    /// Sets the format of the text.
    #[must_use]
    pub fn format(mut self, format: impl Format + 'static) -> Self {
        self.format = Arc::new(format);
        self
    }
}

impl Source for RegistryValue {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        context.refresh_after(DEVICE_POLL);
        let label = format!("{}\\{}\\{}", self.hive, self.key, self.name);
        let mut layer = Layer::absent(context.name().to_owned());
        let (code, problem) = match read(context.host(), self.hive, &self.key, &self.name) {
            Ok(None) => return Ok(vec![layer.with_reason(format!("there is no {label}"))]),
            Ok(Some(text)) if text.len() as u64 > MAX_POLICY_BYTES => {
                (codes::TOO_LARGE, format!("is larger than the limit of {MAX_POLICY_BYTES} bytes"))
            }
            Ok(Some(text)) => {
                let document = Document::from_text(label, text.trim_start_matches('\u{FEFF}'));
                return Ok(vec![parse_layer(context.name(), document, &*self.format)]);
            }
            Err(error) => (codes::UNREADABLE, format!("cannot be read: {error}")),
        };
        layer.report(
            Diagnostic::error(code, format!("{label} {problem}"))
                .with_help("store the policy there as a REG_SZ value that every user can read")
                .with_cost(Cost::File),
        );
        Ok(vec![layer])
    }
}

#[cfg(test)]
mod tests {
    use super::value_in_listing;

    #[test]
    fn a_listing_gives_text_of_either_type_and_nothing_else() {
        let listing = |row| format!("\r\nHKEY_LOCAL_MACHINE\\SOFTWARE\\Acme\r\n    {row}\r\n\r\n");
        let read = |row| value_in_listing(&listing(row)).ok();
        assert_eq!(read("Settings    REG_SZ    {\n    \"a\": 1}").unwrap(), "{\n    \"a\": 1}");
        assert_eq!(read("Settings    REG_EXPAND_SZ    {}").unwrap(), "{}");
        assert_eq!(read("Settings    REG_DWORD    0x1"), None);
    }
}
