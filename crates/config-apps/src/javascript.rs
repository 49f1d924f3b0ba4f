//! What the apps that are written in JavaScript have in common.

use config_sources::tree::View;
use config_sources::{KeyPath, Value};

/// The text that `value` becomes, as by `String()`: a list is joined by commas. Null is empty, as it
/// is inside a list.
pub(crate) fn text(value: &Value) -> String {
    let mut words = Vec::new();
    value.descend(KeyPath::root(), |_, node| {
        words.push(match node.view() {
            View::List([_, ..]) => return true,
            View::Null | View::List(_) => String::new(),
            View::Text(text) => text.to_owned(),
            View::Float(number) => float_text(number),
            View::Map(_) => "[object Object]".to_owned(),
            _ => node.to_json(),
        });
        false
    });
    words.join(",")
}

/// Whether `value` is anything but null, `false`, zero, not-a-number or empty text.
pub(crate) fn is_truthy(value: &Value) -> bool {
    match value.view() {
        View::Null | View::Bool(false) | View::Integer(0) | View::Text("") => false,
        View::Float(number) => number != 0.0 && !number.is_nan(),
        _ => true,
    }
}

fn float_text(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        f64::INFINITY => if number > 0.0 { "Infinity" } else { "-Infinity" }.to_owned(),
        1e21.. => format!("{number:e}").replace('e', "e+"),
        1e-6.. => number.to_string(),
        _ => format!("{number:e}"),
    }
}

#[cfg(test)]
mod tests {
    use config_sources::Json;

    use super::*;

    #[test]
    fn a_value_becomes_the_text_that_node_prints() {
        let list = "[1.5, 1e21, 1e20, 1e-7, 0.000001, -0.0, null, [], [true, [\"a\"]], {}]";
        assert_eq!(
            text(&Json::new().value(list).unwrap()),
            "1.5,1e+21,100000000000000000000,1e-7,0.000001,0,,,true,a,[object Object]"
        );
        assert_eq!(text(&Value::from_iter([f64::NAN, f64::NEG_INFINITY])), "NaN,-Infinity");
    }
}
