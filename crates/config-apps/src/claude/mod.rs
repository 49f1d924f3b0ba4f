//! Claude Code's settings, resolved as the program resolves them, holes included.
//!
//! The layers are, lowest first: `plugins`, `user`, `project`, `local` (the working folder's file,
//! then the repository root's), `flag` and `policy`. A faulty file is voided and the others go on.

mod can;
mod check;
pub mod codes;
mod flag;
mod format;
mod guards;
mod hooks;
mod install;
mod matcher;
mod mcp;
mod options;
mod places;
mod policy;
mod program;
mod releases;
#[cfg(feature = "watch")]
mod reload;
mod repository;
mod rule;
mod schema;
mod session;
mod tables;
mod trust;
mod write;

use crate::descriptions::Descriptions;

pub use config_policy::{HelperOutcome, HelperState, Remote, RemoteState};
use config_sources::explain::Step;
use config_sources::passes::Draft;
use config_sources::tree::Map;
use config_sources::{
    App, Context, Diagnostic, Edit, Error, Host, Inline, KeyPath, Layer, Merge, Snapshot, Source,
    Transaction, Value, Written,
};
use config_tool::check::Review;
use config_tool::expect::Kind;
use config_tool::{Basis, Installed, Tool, Topic};

use places::{Ordinary, Scope};
use releases::{Release, since};

pub use can::{Answer, Call, Decision, Mode, NearMiss, Part, Permissions, Remedy};
pub use hooks::Hook;
pub use mcp::{McpEntry, McpListing, McpServer, McpVerdict};
pub use options::Options;
pub use policy::{Opening, PolicyOverview};
pub use program::Claude;
pub use releases::RELEASES;
pub use rule::PermissionRule;
pub use session::Applied;

const DESCRIPTIONS: &str = include_str!("../../data/claude-descriptions.txt");

impl Claude {
    /// The program as started with `options`. It fails where the program would refuse them.
    pub fn new(options: Options) -> Result<Self, Error> {
        let selected = Scope::select(options.setting_sources.as_deref())?;
        let release = Release::of(&options)?;
        let ordinary = |scope| Ordinary { scope, selected, release };
        let remote = policy::remote::session(release);

        let app = dated(App::new("claude"), release)
            .tolerant()
            .layer("plugins", Plugins(options.plugin_settings.clone()))
            .layer("user", ordinary(Scope::User))
            .layer("project", ordinary(Scope::Project))
            .layer("local", ordinary(Scope::Local))
            .layer("flag", flag::Flag::new("--settings", options.settings.as_deref(), release))
            .layer("policy", policy::source(&options, &remote, release))
            .alias("additionalMarketplaces", "extraKnownMarketplaces")
            .alias("allowedMarketplaces", "strictKnownMarketplaces")
            .schema(release.settings())
            .schema(Descriptions { text: DESCRIPTIONS, within: Some(release.settings()) })
            .merge("**.fallbackModel", Merge::ReplaceList)
            .merge("**.extraKnownMarketplaces", Merge::Keyed)
            .merge("**", Merge::UnionScalars)
            .merge("**", Merge::PatchList)
            .pin("availableModels", "policy")
            .pin("enforceAvailableModels", "policy");
        Ok(Self { app, options, release, version: release.to_string(), remote, installed: None })
    }

    /// The remote tier's session, for a host that talks to the server and asks for consent. What it is
    /// told counts from the next load.
    pub fn remote(&self) -> &Remote {
        &self.remote
    }

    /// The model, effort and advisor that a session would start with. It is known for every release.
    pub fn applied(&self, snapshot: &Snapshot, host: &Host) -> Option<Applied> {
        Some(Applied::of(snapshot, host, self.release))
    }

    /// Which policy is in force, and where a repository can get round it.
    pub fn policy<'a>(&self, snapshot: &'a Snapshot) -> PolicyOverview<'a> {
        PolicyOverview::of(snapshot)
    }

    /// The permission rules, to ask whether a tool call would run.
    pub fn permissions<'a>(&self, snapshot: &'a Snapshot, host: &'a Host) -> Permissions<'a> {
        Permissions::new(snapshot, host, self.release)
    }

    /// The handlers that would run: all, or those of `event`, or those whose matcher also fits
    /// `subject`, which for a tool event is the tool's name.
    pub fn hooks(
        &self,
        snapshot: &Snapshot,
        event: Option<&str>,
        subject: Option<&str>,
    ) -> Vec<Hook> {
        hooks::list(snapshot, event, subject)
    }

    /// Every MCP server that is configured, and whether it is on. This reads `~/.claude.json`.
    pub fn mcp_servers(&self, snapshot: &Snapshot, host: &Host) -> McpListing {
        McpListing::of(snapshot, host)
    }

    /// Whether the settings let `server` run.
    pub fn mcp(&self, snapshot: &Snapshot, host: &Host, server: &McpServer) -> McpVerdict {
        server.judge(snapshot, host)
    }

    /// The family of a top-level key, such as `permissions-models`, or `None` for an unknown key.
    pub fn family(&self, key: &str) -> Option<&'static str> {
        let is_alias = || matches!(key, "additionalMarketplaces" | "allowedMarketplaces");
        tables::lookup(tables::FAMILIES, key)
            .copied()
            .filter(|_| self.release.knows(key) || is_alias())
    }
}

impl Tool for Claude {
    fn app(&self) -> &App {
        &self.app
    }

    fn release(&self) -> Option<&str> {
        Some(&self.version)
    }

    fn basis(&self) -> Basis {
        install::basis(self)
    }

    fn newest_release(&self) -> Option<&str> {
        RELEASES.last().copied()
    }

    fn oldest_release(&self) -> Option<&str> {
        RELEASES.first().copied()
    }

    fn installed(&self, host: &Host) -> Option<Installed> {
        install::find(host)
    }

    fn edit_all(
        &self,
        transaction: Transaction<'_>,
        edits: &[(&str, Edit)],
    ) -> Result<Written, Error> {
        write::edit(&self.app, transaction, edits)
    }

    fn expectations<'a>(&self, snapshot: &'a Snapshot, host: &'a Host) -> Vec<Kind<'a>> {
        vec![can::expectation::kind(self.permissions(snapshot, host).trusting())]
    }

    fn check(&self, review: &mut Review<'_>) {
        check::review(review, self.release);
    }

    fn compared_too(&self, snapshot: &Snapshot, host: &Host) -> Vec<Layer> {
        McpListing::of(snapshot, host).layers()
    }

    fn facts(&self, snapshot: &Snapshot, host: &Host) -> Map {
        Map::from_iter([
            ("applied", Applied::of(snapshot, host, self.release).to_value()),
            ("policy_origin", trust::policy_layer(snapshot.layers()).and_then(Layer::tier).into()),
        ])
    }

    fn consequences(&self, snapshot: &Snapshot, host: &Host, key: &KeyPath) -> Vec<Step> {
        let mut steps = session::consequences(self.release, snapshot, host, key);
        steps.extend(trust::caveats(snapshot, key));
        steps
    }

    fn remarks(&self, snapshot: &Snapshot, host: &Host, topic: Topic<'_>) -> Vec<Diagnostic> {
        let key = match topic {
            Topic::Value(key) | Topic::Explanation(key) => key,
            #[cfg(feature = "watch")]
            Topic::Watch(event) => return reload::remarks(self, snapshot, event),
            _ => return Vec::new(),
        };
        let mut remarks = session::overruled(self.release, snapshot, host, key);
        // Comparing with the other releases would run a helper a second time.
        if matches!(topic, Topic::Explanation(_)) && !self.options.run_helpers {
            remarks.extend(releases::comparison::remarks(self, snapshot, host, key));
        }
        remarks
    }

    #[cfg(feature = "watch")]
    fn store(&self, host: &Host) -> config_watch::StoreBuilder {
        reload::store(self, host)
    }

    #[cfg(feature = "watch")]
    fn watch(&self, host: &Host) -> config_watch::Watch {
        reload::watch(self, host)
    }

    fn guards(&self) -> Vec<config_tool::diff::Guard> {
        guards::all()
    }

    fn at_release(&self, version: &str) -> Result<Box<dyn Tool>, Error> {
        let release = Some(version.to_owned());
        Ok(Box::new(Self::new(Options { release, ..self.options.clone() })?))
    }
}

/// Adds the passes and rules that came with some release, ahead of those that all share.
fn dated(mut app: App, release: Release) -> App {
    if release.has(since::LATER_KEYS) {
        app = app
            .pass(move |layer: &mut Layer, _: &Context<'_>| {
                schema::passes::prepare(layer, release);
                trust::effective::mark_paths(layer, release);
                Ok(())
            })
            .merge("**.modelPicker", Merge::Replace)
            .merge("**.managedMcpServers", Merge::Keyed);
    }
    if release.has(since::MODEL_AND_PROVIDER_BANS) {
        app = app.final_pass(move |draft: &mut Draft, context: &Context<'_>| {
            session::refuse(draft, context.host(), release)
        });
    }
    app.with_rules(|rules| {
        trust::add(rules, release);
        Ok(())
    })
}

/// The base layer. Plugins are not discovered: a host that knows them supplies their settings.
struct Plugins(Option<Value>);

impl Source for Plugins {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        match &self.0 {
            Some(settings) => Inline::value(settings.clone()).load(context),
            None => Ok(vec![Layer::absent("plugins")]),
        }
    }
}
