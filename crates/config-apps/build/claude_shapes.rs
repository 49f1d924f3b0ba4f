//! Writes Claude Code's keys as `Shape` constants. Equal shapes are written once.

use std::collections::HashMap;
use std::fmt::Write;

use serde_json::Value;

/// Each regular expression in the data, the function of `schema::forms` that implements it, and
/// the form in words. Compiling one at run time would cost more than a whole resolution.
const PATTERNS: &[(&str, &str, &str)] = &[
    ("^[0-9a-f]{40}$", "commit", "a commit id of 40 lower-case hex digits"),
    ("^[0-9a-fA-F]{64}$", "sha256", "a digest of 64 hex digits"),
    ("^[ -~]{1,500}$", "short_ascii", "1 to 500 printable ASCII characters"),
    ("^(@[a-z0-9][a-z0-9._-]*/)?[a-z0-9][a-z0-9._-]*$", "npm_package", "an npm package name"),
    ("^([01]?[0-9]|2[0-3]):[0-5][0-9]$", "time_of_day", "a time like 09:30"),
    ("^[A-Za-z0-9_-]+$", "plain_name", "a name of letters, digits, _ and -"),
    ("^[A-Za-z_][A-Za-z0-9_]*$", "variable_name", "a variable's name"),
    ("^[^*]*\\*?$", "trailing_star", "a name with at most one *, at its end"),
    ("^/", "absolute_path", "an absolute path"),
    ("^https://", "https", "an https URL"),
    ("^custom:", "custom_theme", "a name that starts with custom:"),
];

/// The formats that only test text, likewise.
const FORMATS: &[(&str, &str, &str)] = &[
    ("trimmed", "trimmed", "a name with no space at either end"),
    ("marketplace-name", "marketplace_name", "a plain marketplace name that is not reserved"),
];

/// Whole numbers are exact in JavaScript up to here.
const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

fn object(node: &Value) -> impl Iterator<Item = (&String, &Value)> {
    node.as_object().into_iter().flatten()
}

fn list(node: &Value) -> &[Value] {
    node.as_array().map_or(&[], Vec::as_slice)
}

/// The shapes of all releases, which share those that they have in common.
#[derive(Default)]
pub(crate) struct Shapes {
    defs: Value,
    /// The checks that the release being written does differently, and their replacements.
    pub(crate) checks: Vec<(&'static str, &'static str)>,
    /// The name of the constant for each expression written so far.
    names: HashMap<String, String>,
    pub(crate) code: String,
}

impl Shapes {
    /// The name of the constant for a settings file.
    pub(crate) fn root(&mut self, data: &Value) -> String {
        self.defs = data["defs"].clone();
        let mut fields = String::new();
        for (name, key) in object(&data["keys"]) {
            if key.get("aliasOf").is_none() {
                let mut node = key["schema"].clone();
                for word in ["invalid", "stage", "with"] {
                    node[word] = key[word].clone();
                }
                write!(fields, "Field::optional({name:?}, &{}),", self.shape(&node)).unwrap();
            }
        }
        let root = format!("Shape::object(&[{fields}], Unknown::Keep(&UNCHECKED))");
        self.constant(root + ".refined(javascript::object)")
    }

    /// The name of the constant for a node.
    fn shape(&mut self, node: &Value) -> String {
        if let Some(name) = node["$ref"].as_str() {
            let mut resolved = self.defs[name].clone();
            object(node)
                .filter(|(word, _)| *word != "$ref")
                .for_each(|(word, v)| resolved[word] = v.clone());
            return self.shape(&resolved);
        }
        let mut code = self.kind(node);
        if let Some(len) = node.get("minLength").or(node.get("minItems")) {
            write!(code, ".min_len({len})").unwrap();
        }
        if let Some(refine) = rewriting(node).or_else(|| refinement(node)) {
            write!(code, ".refined({refine})").unwrap();
        }
        code = self.checks.iter().fold(code, |code, (usual, own)| code.replace(usual, own));
        // Where only the outer type is salvaged, a word or a required field counts as part of it.
        let only_outer = node.get("enum").or(node.get("required")).is_none();
        if node["nullIsAbsent"] == true {
            code.push_str(".null_is_absent()");
        }
        code.push_str(match (node["invalid"].as_str(), node["stage"].as_str()) {
            (None | Some("void-file" | "replace"), _) => "",
            (Some("drop-item"), _) => ".salvage(Salvage::DropItem)",
            (Some("drop-key"), Some("salvage")) if only_outer => ".salvage(Salvage::DropWrongType)",
            (Some("drop-key"), _) => ".salvage(Salvage::DropKey)",
            (Some(other), _) => panic!("no such mark: {other}"),
        });
        self.constant(code)
    }

    fn constant(&mut self, code: String) -> String {
        let fresh = format!("S{}", self.names.len());
        let name = self.names.entry(code).or_insert_with_key(|code| {
            writeln!(self.code, "static {fresh}: Shape = {code};").unwrap();
            fresh
        });
        name.clone()
    }

    fn kind(&mut self, node: &Value) -> String {
        if let Some(shapes) = node["anyOf"].as_array() {
            let shapes: String =
                shapes.iter().map(|shape| format!("&{},", self.shape(shape))).collect();
            return match node.get("tag") {
                Some(tag) => format!("Shape::tagged({tag}, &[{shapes}])"),
                None => format!("Shape::any_of(&[{shapes}])"),
            };
        }
        match (node["type"].as_str(), list(&node["enum"])) {
            (_, [Value::Number(only)]) => format!("Shape::number().between({only}f64, {only}f64)"),
            (_, [_, ..]) => format!("Shape::one_of(&{})", node["enum"]),
            (Some("boolean"), _) => "Shape::boolean()".to_owned(),
            (Some(kind @ ("integer" | "number")), _) => number(kind, node),
            (Some("string"), _) => text(node),
            (Some("array"), _) => format!("Shape::list(&{})", self.shape(&node["items"])),
            (Some("object"), _) if node.get("values").is_some() => {
                format!("Shape::map(&{})", self.shape(&node["values"]))
            }
            (Some("object"), _) => self.fixed_object(node),
            (None, _) => "Shape::any().refined(javascript::unchecked)".to_owned(),
            (Some(other), _) => panic!("no such type: {other}"),
        }
    }

    fn fixed_object(&mut self, node: &Value) -> String {
        let mut fields = String::new();
        for (name, field) in object(&node["properties"]) {
            let required = list(&node["required"]).iter().any(|required| required == name);
            let need = if required { "required" } else { "optional" };
            write!(fields, "Field::{need}({name:?}, &{}),", self.shape(field)).unwrap();
        }
        let unknown = if node["unknown"] == "keep" { "Keep(&UNCHECKED)" } else { "Strip" };
        format!("Shape::object(&[{fields}], Unknown::{unknown})")
    }
}

fn number(kind: &str, node: &Value) -> String {
    let widest = if kind == "integer" { MAX_SAFE_INTEGER } else { f64::MAX };
    let above = node["exclusiveMinimum"].as_f64();
    let min = above.or(node["minimum"].as_f64()).unwrap_or(-widest);
    let max = node["maximum"].as_f64().unwrap_or(widest);
    let exclusive = if above.is_some() { ".above_min()" } else { "" };
    format!("Shape::{kind}().between({min:?}, {max:?}){exclusive}")
}

fn text(node: &Value) -> String {
    let pattern = node["pattern"].as_str().map(|pattern| {
        PATTERNS
            .iter()
            .find(|row| row.0 == pattern)
            .unwrap_or_else(|| panic!("add {pattern} to PATTERNS"))
    });
    let form = pattern.or(FORMATS.iter().find(|row| node["format"] == row.0));
    let (test, description) = match (form, node.get("excludes")) {
        (None, None) => return "Shape::text()".to_owned(),
        (Some((_, test, words)), None) => (format!("forms::{test}"), (*words).to_owned()),
        (form, Some(banned)) => (
            format!(
                "|text| {}text.matches({banned}).next().is_none()",
                form.map_or(String::new(), |row| format!("forms::{}(text) && ", row.1))
            ),
            format!("{}, without {banned}", form.map_or("text", |row| row.2)),
        ),
    };
    let pattern = pattern.map_or(String::new(), |row| format!(".with_pattern({:?})", row.0));
    format!("Shape::text_like(&Form::new({description:?}, {test}){pattern})")
}

/// The check of a node whose value can become another one that the data gives.
fn rewriting(node: &Value) -> Option<String> {
    let call = |function: &str, rest: String| {
        format!("|checker, shape, value| values::{function}(checker, shape, value, {rest})")
    };
    if node["invalid"] == "replace" {
        return Some(call("replaced", format!("|| {}", literal(&node["with"]))));
    }
    let meaning = node.get("shorthand")?;
    let (yes, no) = (literal(&meaning["true"]), literal(&meaning["false"]));
    let otherwise =
        refinement(node).unwrap_or_else(|| "config_sources::schema::Checker::plain".to_owned());
    Some(call("shorthand", format!("|on| if on {{ {yes} }} else {{ {no} }}, {otherwise}")))
}

/// An expression for a value.
fn literal(value: &Value) -> String {
    match value {
        Value::Null => "Value::null()".to_owned(),
        Value::Array(items) => {
            let items: String = items.iter().map(|item| literal(item) + ",").collect();
            format!("Value::from(Vec::<Value>::from([{items}]))")
        }
        Value::Object(map) if map.is_empty() => "Value::empty_map()".to_owned(),
        Value::Object(map) => {
            let entry = |(name, value)| format!("{name:?} => {},", literal(value));
            format!("config_sources::map! {{ {} }}", map.iter().map(entry).collect::<String>())
        }
        scalar => format!("Value::from({scalar})"),
    }
}

/// The check in code that a node's words ask for.
fn refinement(node: &Value) -> Option<String> {
    let with = |function: &str, data: String| {
        format!("|checker, shape, value| {function}(checker, shape, value, &{data})")
    };
    let word = node["rule"].as_str().or(node["format"].as_str()).or(node["coerce"].as_str());
    Some(match word {
        Some("hooks") => with("hooks::events", node["keyEnum"].to_string()),
        Some("rule") => "permission::restricting".to_owned(),
        Some("allow-rule") => "permission::allowing".to_owned(),
        Some("url") => "javascript::url".to_owned(),
        Some("archive-url") => "javascript::archive_url".to_owned(),
        Some("to-string") => "javascript::to_string".to_owned(),
        Some("credential-file") => "credentials::file".to_owned(),
        Some("credential-env") => "credentials::variable".to_owned(),
        Some("aws-pairs") => "credentials::aws_pairs".to_owned(),
        Some("os-helper") => "entries::os_helper".to_owned(),
        Some("network-lists") => "sandbox::network_lists".to_owned(),
        Some("filesystem-lists") => "sandbox::filesystem_lists".to_owned(),
        Some("price-row") => "values::price_row".to_owned(),
        Some("managed-server") => "values::managed_server".to_owned(),
        // The map that holds the entry checks it, since the entry's name matters.
        Some("marketplace-entry") => return None,
        Some(other) if FORMATS.iter().all(|row| row.0 != other) => panic!("no such rule: {other}"),
        _ if node["values"]["rule"] == "marketplace-entry" => "entries::marketplaces".to_owned(),
        _ if node["values"]["rule"] == "managed-server" => "values::managed_servers".to_owned(),
        _ if node.get("skipNames").is_some() => {
            with("values::skipping", node["skipNames"].to_string())
        }
        _ if node["exactlyOneProperty"] == true => "entries::exactly_one_field".to_owned(),
        _ if node.get("values").is_some() => "javascript::record".to_owned(),
        _ if node["unknown"] == "keep" => "javascript::object".to_owned(),
        _ => {
            let pairs: Vec<_> =
                object(node.get("rename")?).map(|(from, to)| format!("({from:?}, {to})")).collect();
            with("entries::renamed", format!("[{}]", pairs.join(",")))
        }
    })
}
