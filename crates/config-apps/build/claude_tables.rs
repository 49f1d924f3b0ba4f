//! Writes the lists and maps of Claude Code's trust and policy data as constants.

use std::fmt::Write;

use serde_json::Value;

const NAMES: &str = "&[&str]";
const TEXT: &str = "&str";
const TEXTS: &str = "&[(&str, &str)]";
const GROUPS: &str = "&[(&str, &[&str])]";
const VALUES: &str = "&[(&str, Literal)]";

/// A constant's name, its type, and where in the data it is.
type Row = (&'static str, &'static str, &'static str);

const TRUST: &[Row] = &[
    ("CROSS_TIER_AT_USE", NAMES, "/cross_tier/at_use_only/keys"),
    ("CROSS_TIER_HIGHEST", NAMES, "/cross_tier/at_use_from_the_highest/keys"),
    ("CROSS_TIER_OPT_OUTS", VALUES, "/cross_tier/opt_outs/values"),
    ("MODE_IGNORED", NAMES, "/default_mode/program_print_mode/drops"),
    ("MODE_IGNORED_FROM", NAMES, "/default_mode/program_print_mode/from"),
    ("MODE_FILTERED_BY_SDK", NAMES, "/default_mode/sdk_filter/drops"),
    ("ENV_UNION_SWITCH", TEXT, "/env_union/off_switch"),
    ("TELEMETRY_PREFIXES", NAMES, "/env_union/telemetry_prefixes"),
    ("TELEMETRY_NAMES", NAMES, "/env_union/telemetry_names"),
    ("TELEMETRY_CLAIMED_BY", TEXT, "/env_union/telemetry_claimed_by"),
    ("ROUTING", GROUPS, "/env_union/withheld_from_a_losing_tier_that_sets"),
    ("SLICE_IF_TRUE", NAMES, "/parent_slice/if_true"),
    ("SLICE_IF_FALSE", NAMES, "/parent_slice/if_false"),
    ("SLICE_IF_TRUE_OR_NON_EMPTY", NAMES, "/parent_slice/if_true_or_non_empty"),
    ("SLICE_ALWAYS", NAMES, "/parent_slice/always"),
    ("SLICE_UNLESS_WINNER_SETS", NAMES, "/parent_slice/unless_winner_sets_it"),
    ("SLICE_UNLESS_LOCKED", GROUPS, "/parent_slice/unless_any_admin_tier_locks"),
    ("HOST_SWITCH", TEXT, "/host_overlay/switch"),
    ("HOST_REMOVES", NAMES, "/host_overlay/removed_from_admin"),
    ("HOST_REMOVES_VARIABLES", NAMES, "/host_overlay/removed_env"),
    ("HOST_GIVES", NAMES, "/host_overlay/taken_from_parent"),
    ("DROPPED_SILENTLY", NAMES, "/invalid_in_policy/dropped_without_warning"),
    ("RETIRED_MODELS", NAMES, "/models/retired"),
    ("DEFAULT_EFFORT", TEXT, "/models/effort/default"),
    ("WITHOUT_EFFORT", NAMES, "/models/effort/none"),
    ("WITHOUT_XHIGH", NAMES, "/models/effort/no_xhigh"),
    ("WITHOUT_MAX", NAMES, "/models/effort/no_max"),
];

const LATER: &[Row] = &[
    ("NOT_FROM_PROJECT", NAMES, "/leftOutOfEffectiveFrom/project"),
    ("NOT_FROM_REPOSITORY", NAMES, "/leftOutOfEffectiveFrom/project+local"),
    ("ONLY_FROM_POLICY", NAMES, "/leftOutOfEffectiveFrom/user+project+local+flag"),
    ("STICKY", VALUES, "/merge/sticky"),
    ("STICKY_OVER_PROJECT", VALUES, "/merge/stickyOverProject"),
    ("REPLACED_WHOLE", NAMES, "/merge/whole"),
    ("SILENT", NAMES, "/policy/silent"),
    ("WITHHELD", GROUPS, "/policy/withheld"),
    ("STRAY_HOOKS_SKIP", NAMES, "/strayHooksSkip"),
    ("FAMILIES", TEXTS, "/families"),
];

/// The fields of `Dated`. A list that a release lacks is empty.
const DATED: &[Row] = &[
    ("policy_only", NAMES, "/policyOnly"),
    ("lone_items", NAMES, "/loneItems"),
    ("events", NAMES, "/keys/hooks/schema/keyEnum"),
    ("invalid_becomes", VALUES, "/trust/invalid_in_policy/becomes"),
    ("restrictive", VALUES, "/policy/restrictive"),
    ("closed", VALUES, "/policy/closed"),
    ("parent_also_keeps", NAMES, "/policy/parentAlsoKeeps"),
    ("parent_beats_winner", NAMES, "/policy/parentBeatsWinner"),
    ("also_strictest", VALUES, "/policy/mergedTiers/alsoStrictest"),
    ("from_one_tier", NAMES, "/policy/mergedTiers/whole"),
    ("winner_only", NAMES, "/policy/mergedTiers/winnerOnly"),
    ("default_model", TEXT, "/trust/models/default"),
    ("last_resort_model", TEXT, "/trust/models/last_resort"),
    ("model_aliases", TEXTS, "/trust/models/aliases"),
    ("model_families", GROUPS, "/trust/models/newest_first"),
    ("never_substituted", NAMES, "/trust/models/never_substituted"),
    ("always_long", NAMES, "/trust/models/always_long"),
    ("default_effort_for", TEXTS, "/trust/models/effort/default_for"),
    ("ignores_effort_level", NAMES, "/trust/models/effort/ignores_effortLevel"),
    ("takes_users_effort_level", NAMES, "/trust/models/effort/takes_users_effortLevel"),
];

/// One release's `Dated`.
pub(crate) fn dated(version: &str, data: &Value) -> String {
    let mut code = format!("Dated {{ since: [{}],", version.replace('.', ","));
    for &(name, kind, pointer) in DATED {
        let table = data.pointer(pointer).map(|value| expression(value, kind == VALUES));
        write!(code, "{name}: {},", table.as_deref().unwrap_or("&[]")).unwrap();
    }
    code + "},\n"
}

/// The tables that are the same in every release that has them.
pub(crate) fn undated(newest: &Value) -> String {
    let data = &newest["trust"];
    let mut code = constants(TRUST, data) + &constants(LATER, newest);
    code.push_str("pub(crate) const TRUSTED_KEYS: &[(&str, Rule, &[&str])] = &[");
    for (key, row) in data["keys"].as_object().into_iter().flatten() {
        let when = &row["trusted_when"];
        let rule = match row["rule"].as_str().expect("each key has a rule") {
            "managed-only" => "ManagedOnly".to_owned(),
            "device-only" => "DeviceOnly".to_owned(),
            "trusted-only" => "TrustedOnly".to_owned(),
            "trusted-values" if when["prefix"].is_string() => {
                format!("TrustedPrefix({})", when["prefix"])
            }
            "trusted-values" => format!("TrustedMode({})", when["entry_mode"]),
            "trusted-merged" => "TrustedMerged".to_owned(),
            "not-project" => "NotProject".to_owned(),
            "any-source-true" => "AnyTrue".to_owned(),
            "any-source-false" => "AnyFalse".to_owned(),
            "tighten-only" => format!("TightenOnly({})", expression(&row["loose_to_strict"], true)),
            "default-mode" => "DefaultMode".to_owned(),
            "pinned" | "merged" => continue,
            other => panic!("no such rule: {other}"),
        };
        write!(code, "({key:?}, Rule::{rule}, {}),", expression(&row["sources"], false)).unwrap();
    }
    code + "];\n"
}

fn constants(rows: &[Row], data: &Value) -> String {
    let constant = |&(name, kind, pointer): &Row| {
        let value = data.pointer(pointer).unwrap_or_else(|| panic!("the data lacks {pointer}"));
        format!(
            "pub(crate) const {name}: {kind} = {};\n",
            expression(value, kind.contains("Literal"))
        )
    };
    rows.iter().map(constant).collect()
}

/// A map becomes a slice of pairs and a list a slice, of text or else of `Literal`s.
fn expression(value: &Value, literals: bool) -> String {
    let slice = |items: Vec<String>| format!("&[{}]", items.join(","));
    let inner = |value: &Value| match value {
        _ if !literals => expression(value, false),
        Value::Bool(flag) => format!("Literal::Bool({flag})"),
        Value::String(_) => format!("Literal::Text({value})"),
        _ => format!("Literal::List({})", expression(value, true)),
    };
    match value {
        Value::Object(map) => {
            slice(map.iter().map(|(name, v)| format!("({name:?}, {})", inner(v))).collect())
        }
        Value::Array(items) => slice(items.iter().map(inner).collect()),
        scalar => scalar.to_string(),
    }
}
