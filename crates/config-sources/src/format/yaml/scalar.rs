//! What a scalar means in each dialect.

use std::fmt::Write;

use config_core::Value;

use super::Dialect;
use super::syntax::Flaw;

/// Changing an integer's base takes quadratic time. Python draws the same line.
const MAX_DIGITS: usize = 4300;

const QUOTE: &str = "put it in quotes if it is meant as text";

/// `None` means that the scalar is not of the type that was asked for.
type Typed = Option<Result<Value, Flaw>>;

/// The value of an unquoted scalar, or `None` if it is text.
#[inline]
pub(super) fn plain(dialect: Dialect, text: &str) -> Typed {
    let is_pyyaml = dialect == Dialect::PyYaml;
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Ok(Value::null())),
        "true" | "True" | "TRUE" => Some(Ok(true.into())),
        "false" | "False" | "FALSE" => Some(Ok(false.into())),
        "yes" | "Yes" | "YES" | "on" | "On" | "ON" if is_pyyaml => Some(Ok(true.into())),
        "no" | "No" | "NO" | "off" | "Off" | "OFF" if is_pyyaml => Some(Ok(false.into())),
        "=" | "<<" if is_pyyaml => Some(Err(Flaw("YAML 1.1 reserves this symbol", QUOTE))),
        _ if !matches!(text.as_bytes()[0], b'0'..=b'9' | b'+' | b'-' | b'.') => None,
        _ if is_pyyaml => pyyaml_integer(text)
            .or_else(|| pyyaml_float(text).map(|float| Ok(float.into())))
            .or_else(|| timestamp(text)),
        _ => core_integer(text).or_else(|| core_float(text).map(|float| Ok(float.into()))),
    }
}

/// The value of a scalar with the standard tag `name`, or `None` if it is text.
pub(super) fn tagged(dialect: Dialect, name: &str, text: &str) -> Typed {
    let is_pyyaml = dialect == Dialect::PyYaml;
    let value = match name {
        "str" | "binary" => return None,
        "null" => Some(Ok(Value::null())),
        "bool" => plain(dialect, &text.to_lowercase())
            .filter(|typed| typed.as_ref().is_ok_and(|value| value.as_bool().is_some())),
        "int" if is_pyyaml => pyyaml_integer(text.trim()),
        "int" => core_integer(text),
        "float" => (text.trim().replace('_', "").parse().ok())
            .or_else(|| pyyaml_float(text))
            .or_else(|| pyyaml_integer(text)?.ok()?.as_f64())
            .map(|float: f64| Ok(float.into())),
        "timestamp" => timestamp(text),
        _ => None,
    };
    value.or(Some(Err(MISFIT)))
}

pub(super) const MISFIT: Flaw =
    Flaw("the value is not of the type that its tag names", "correct the value, or drop the tag");

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn is_digits(text: &str, radix: u32) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_digit(radix))
}

fn is_grouped(text: &str, radix: u32) -> bool {
    text.chars().all(|c| c.is_digit(radix) || c == '_')
}

fn digits(text: &str, radix: u32) -> impl Iterator<Item = (u32, u32)> {
    text.chars().filter_map(move |c| Some((radix, c.to_digit(radix)?)))
}

/// The places after the first of a base-60 number, such as `30:00`.
fn sixtieths(text: &str) -> Option<Vec<u32>> {
    let place = |part: &str| {
        part.parse().ok().filter(|&place| place < 60 && part.len() <= 2 && is_digits(part, 10))
    };
    text.split(':').map(place).collect()
}

fn core_integer(text: &str) -> Typed {
    let (negative, unsigned) = split_sign(text);
    let (radix, body) = match text.split_at_checked(2) {
        Some(("0x", body)) => (16, body),
        Some(("0o", body)) => (8, body),
        _ => (10, unsigned),
    };
    is_digits(body, radix).then(|| integer(negative, digits(body, radix)))
}

fn pyyaml_integer(text: &str) -> Typed {
    let (negative, unsigned) = split_sign(text);
    let (radix, body) = match unsigned.as_bytes() {
        [b'0', b'x', _, ..] => (16, &unsigned[2..]),
        [b'0', b'b', _, ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        [b'1'..=b'9', ..] => (10, unsigned),
        _ => return None,
    };
    let (body, places) = match body.split_once(':') {
        Some((first, rest)) if radix == 10 => (first, sixtieths(rest)?),
        _ => (body, Vec::new()),
    };
    is_grouped(body, radix).then(|| {
        if body.bytes().all(|byte| byte == b'_') {
            return Err(Flaw("this number has no digits", QUOTE));
        }
        integer(negative, digits(body, radix).chain(places.into_iter().map(|place| (60, place))))
    })
}

/// The exact integer with these `(radix, digit)` places, most significant first.
fn integer(negative: bool, places: impl Iterator<Item = (u32, u32)>) -> Result<Value, Flaw> {
    const LIMB: u64 = 10_u64.pow(17);
    // `high` is little-endian, and stays unallocated for any number of up to 17 digits.
    let (mut low, mut high) = (0_u64, Vec::new());
    for (count, (radix, digit)) in places.enumerate() {
        if count == MAX_DIGITS {
            return Err(Flaw("this integer has more than the limit of 4300 digits", QUOTE));
        }
        let mut carry = u64::from(digit);
        for limb in std::iter::once(&mut low).chain(&mut high) {
            let sum = *limb * u64::from(radix) + carry;
            (*limb, carry) = (sum % LIMB, sum / LIMB);
        }
        if carry > 0 {
            high.push(carry);
        }
    }
    let Some(top) = high.pop() else {
        return Ok(if negative { -low.cast_signed() } else { low.cast_signed() }.into());
    };
    let mut decimal = format!("{}{top}", if negative { "-" } else { "" });
    for limb in high.iter().rev().chain([&low]) {
        write!(decimal, "{limb:017}").expect("a String grows");
    }
    Ok(Value::from_digits(&decimal))
}

fn special_float(text: &str) -> Option<f64> {
    match split_sign(text) {
        (true, ".inf" | ".Inf" | ".INF") => Some(f64::NEG_INFINITY),
        (false, ".inf" | ".Inf" | ".INF") => Some(f64::INFINITY),
        _ => matches!(text, ".nan" | ".NaN" | ".NAN").then_some(f64::NAN),
    }
}

fn core_float(text: &str) -> Option<f64> {
    // Rust's grammar is the core schema's, once `inf` and `nan` are ruled out.
    let numeric = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
    if numeric { text.parse().ok() } else { special_float(text) }
}

fn pyyaml_float(text: &str) -> Option<f64> {
    let starts_with_digit = |part: &str| part.starts_with(|c: char| c.is_ascii_digit());
    let (negative, unsigned) = split_sign(text);
    let (whole, rest) = unsigned.split_once('.')?;
    if !(starts_with_digit(whole) || text.starts_with('.') && starts_with_digit(rest)) {
        return special_float(text);
    }
    let parse = |number: &str| number.replace('_', "").parse::<f64>().ok();
    if let Some((first, places)) = whole.split_once(':') {
        let mut places = sixtieths(places).filter(|_| is_grouped(first, 10))?;
        let last = places.pop().filter(|_| is_grouped(rest, 10))?;
        // Summed from the smallest place up, to round as PyYAML does.
        let (mut sum, mut unit) = (parse(&format!("{last}.{rest}"))?, 1.0);
        for place in places.into_iter().rev().map(f64::from).chain([parse(first)?]) {
            unit *= 60.0;
            sum += place * unit;
        }
        return Some(if negative { -sum } else { sum });
    }
    let (fraction, exponent) = rest.split_once(['e', 'E']).unwrap_or((rest, "+0"));
    let signed = exponent.strip_prefix(['+', '-']).is_some_and(|power| is_digits(power, 10));
    (signed && is_grouped(whole, 10) && is_grouped(fraction, 10)).then(|| parse(text))?
}

/// The unread rest of a timestamp.
struct Fields<'a>(&'a str);

impl<'a> Fields<'a> {
    fn digits(&mut self) -> &'a str {
        let (digits, rest) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        self.0 = rest;
        digits
    }

    fn number(&mut self, fewest: usize, most: usize) -> Option<u32> {
        Some(self.digits()).filter(|digits| (fewest..=most).contains(&digits.len()))?.parse().ok()
    }

    fn after(&mut self, any_of: &str) -> Option<&mut Self> {
        self.0 = self.0.strip_prefix(|c| any_of.contains(c))?;
        Some(self)
    }
}

/// A date, or a date with a time, respelled in ISO 8601 form.
fn timestamp(text: &str) -> Typed {
    let mut rest = Fields(text);
    let year = rest.number(4, 4)?;
    let (month, day) = (rest.after("-")?.number(1, 2)?, rest.after("-")?.number(1, 2)?);
    let leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let days = match month {
        2 => 28 + u32::from(leap),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    let mut exists = year > 0 && (1..=days).contains(&day);
    let mut iso = format!("{year:04}-{month:02}-{day:02}");
    if text != iso {
        if rest.after("Tt").is_none() {
            rest.0 = rest.after(" \t")?.0.trim_start_matches([' ', '\t']);
        }
        let hour = rest.number(1, 2)?;
        let (minute, second) = (rest.after(":")?.number(2, 2)?, rest.after(":")?.number(2, 2)?);
        exists &= hour < 24 && minute < 60 && second < 60;
        iso += &format!("T{hour:02}:{minute:02}:{second:02}");
        let micros = format!("{:0<6.6}", rest.after(".").map_or("", Fields::digits));
        if micros != "000000" {
            iso += &format!(".{micros}");
        }
        rest.0 = rest.0.trim_start_matches([' ', '\t']);
        if rest.after("Z").is_some() {
            iso += "+00:00";
        } else if !rest.0.is_empty() {
            let west = rest.0.starts_with('-');
            let hours = rest.after("+-")?.number(1, 2)?;
            let zone = hours * 60 + rest.after(":").map_or(Some(0), |rest| rest.number(2, 2))?;
            exists &= zone < 24 * 60;
            let sign = if west && zone > 0 { '-' } else { '+' };
            iso += &format!("{sign}{:02}:{:02}", zone / 60, zone % 60);
        }
    }
    let impossible = Flaw("this date or time does not exist", QUOTE);
    rest.0.is_empty().then(|| if exists { Ok(Value::timestamp(iso)) } else { Err(impossible) })
}
