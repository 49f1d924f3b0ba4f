//! Where policy lives on each platform.

use config_policy::{
    Composition, Hive, ManagedFile, Plist, Policy, RegistryValue, Remote, Role, Tier,
};
use config_sources::host::Platform;
use config_sources::host::Platform::{MacOs, Windows, Wsl};
use config_sources::{Context, Error, Layer, Source};

use super::remote;
use crate::claude::Options;
use crate::claude::flag::Flag;
use crate::claude::format::SettingsJson;
use crate::claude::releases::Release;

/// The tiers that an administrator puts on the device itself.
pub(crate) const DEVICE_TIERS: [&str; 3] = ["plist", "hklm", "file"];

pub(crate) const WSL_SWITCH: &str = "wslInheritsWindowsSettings";

/// The places of the Windows tiers among those that [`tiers`] adds.
const HKCU: usize = 0;
const WINDOWS_FILE: usize = 3;
const HKLM: usize = 4;

/// Every tier, with the screens that set aside those which the program does not read.
pub(crate) fn tiers(options: &Options, remote: &Remote, release: Release) -> Policy {
    let given = |option, argument: &Option<String>| Flag::new(option, argument.as_deref(), release);
    let parent = Given(given("--managed-settings", &options.managed_settings));
    let server = match given("--remote-settings", &options.remote_settings) {
        Flag::None => Tier::admin("remote", remote.clone()),
        payload => Tier::admin("remote", payload),
    };
    Policy::new()
        .tolerant()
        .tier(Tier::new("hkcu", Role::Fallback, DeviceSource::Registry(Hive::CurrentUser)))
        .tier(Tier::new("parent", Role::Guest, parent))
        .tier(Tier::admin("file", DeviceSource::File))
        .tier(Tier::admin("file", DeviceSource::WindowsFile))
        .tier(Tier::admin("hklm", DeviceSource::Registry(Hive::LocalMachine)))
        .tier(Tier::admin("plist", DeviceSource::Plist))
        .tier(server)
        .screen(inherit_from_windows)
        .screen(remote::screen_cache)
}

/// The system path of a file in the administrator's folder.
pub(crate) fn managed_file(platform: Platform, name: &str) -> String {
    let folder = match platform {
        MacOs => "/Library/Application Support/ClaudeCode/",
        Windows => r"C:\Program Files\ClaudeCode\",
        _ => "/etc/claude-code/",
    };
    [folder, name].concat()
}

/// A place that only some platforms have.
enum DeviceSource {
    File,
    /// The Windows file, as WSL sees it.
    WindowsFile,
    Registry(Hive),
    Plist,
}

impl Source for DeviceSource {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let file = |path: &str| ManagedFile::new(path).format(SettingsJson).load(context);
        match (self, context.host().platform()) {
            (Self::File, platform) => file(&managed_file(platform, "managed-settings.json")),
            (Self::WindowsFile, Wsl) => {
                file("/mnt/c/Program Files/ClaudeCode/managed-settings.json")
            }
            (Self::Registry(hive), Windows | Wsl) => {
                RegistryValue::new(*hive, r"SOFTWARE\Policies\ClaudeCode", "Settings")
                    .format(SettingsJson)
                    .load(context)
            }
            (Self::Plist, MacOs) => Plist::managed("com.anthropic.claudecode").load(context),
            _ => Ok(Vec::new()),
        }
    }
}

/// An option's settings, which are no place to list unless the option is given.
struct Given(Flag);

impl Source for Given {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        if matches!(self.0, Flag::None) { Ok(Vec::new()) } else { self.0.load(context) }
    }
}

fn inherit_from_windows(policy: &mut Composition, context: &Context<'_>) -> Result<(), Error> {
    if context.host().platform() != Platform::Wsl {
        return Ok(());
    }
    let tiers = policy.tiers_mut();
    if !tiers[HKLM].is_true(WSL_SWITCH) && !tiers[WINDOWS_FILE].is_true(WSL_SWITCH) {
        for tier in [HKCU, WINDOWS_FILE, HKLM] {
            tiers[tier].set_aside(
                "WSL reads this only if HKLM or the Windows file sets wslInheritsWindowsSettings",
            );
        }
    } else if !tiers[HKCU].is_true(WSL_SWITCH) {
        tiers[HKCU].set_aside("WSL reads this only if it too sets wslInheritsWindowsSettings");
    }
    Ok(())
}
