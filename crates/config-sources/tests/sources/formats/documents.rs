//! Random documents in the many layouts that people write. Comments on lines of their own start
//! with `# note`.

use config_sources::{Value, map};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

pub(super) struct Dice {
    rng: TestRng,
    serial: usize,
}

impl Dice {
    pub(super) fn seeded(seed: u32) -> Self {
        let seed = seed.to_le_bytes().repeat(8);
        Self { rng: TestRng::from_seed(RngAlgorithm::ChaCha, &seed), serial: 0 }
    }

    pub(super) fn below(&mut self, bound: usize) -> usize {
        self.rng.next_u32() as usize % bound
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    fn name(&mut self) -> String {
        self.serial += 1;
        self.pick(&["k#", "k#", "k#", "\"é #\"", "'a.#'"]).replace('#', &self.serial.to_string())
    }

    fn trailing(&mut self) -> &'static str {
        self.pick(&["\n", "\n", "\n", "  # why: [x, y]\n", " \n"])
    }

    fn gap(&mut self, indent: &str) -> String {
        self.serial += 1;
        match self.below(8) {
            0 => "\n".to_owned(),
            1 => format!("{indent}# note {};\n", self.serial),
            _ => String::new(),
        }
    }

    fn ends(&mut self, text: String) -> String {
        match self.below(5) {
            0 => text.replace('\n', "\r\n"),
            1 => text.strip_suffix('\n').unwrap_or(&text).to_owned(),
            _ => text,
        }
    }

    /// Items between brackets, on one line or on a line each.
    fn brackets(&mut self, brackets: &str, items: &[String], indent: &str) -> String {
        let (open, close) = brackets.split_at(1);
        let mut text = open.to_owned();
        match self.below(4) {
            0 => {
                text += self.trailing();
                for (index, item) in items.iter().enumerate() {
                    let comma = if index + 1 < items.len() { "," } else { self.pick(&["", ","]) };
                    text += &format!("{indent}  {item}{comma}{}", self.trailing());
                }
                text += indent;
            }
            1 => text += &format!(" {} ", items.join(" , ")),
            _ => text += &items.join(", "),
        }
        text + close
    }

    pub(super) fn value(&mut self, depth: usize) -> Value {
        const TEXTS: [&str; 24] = [
            "word",
            "two words",
            "off",
            "1:30",
            "0755",
            "",
            " x ",
            "a: b",
            "a #b",
            "- x",
            "~",
            "1e3",
            "it's",
            "\"q\" \\",
            "a\nb\n",
            "a\n\nb",
            "\t\u{7f}\u{85}\u{2028}\u{ffff}",
            "[a, b]",
            "2001-01-01",
            "é😀",
            "<<",
            "*x",
            "a?b:c",
            "${V}",
        ];
        match self.below(if depth == 0 { 6 } else { 10 }) {
            0 => (self.below(2) == 0).into(),
            1 => (self.below(100) as i64 - 50).into(),
            2 => [0.5, 1e21, -1.5e-9, 3.0, f64::NEG_INFINITY, f64::NAN][self.below(6)].into(),
            3..=5 => self.pick(&TEXTS).into(),
            6 | 7 => (0..self.below(3)).map(|_| self.value(depth - 1)).collect(),
            8 => map! {},
            _ => map! { "n" => self.value(depth - 1), self.pick(&TEXTS) => self.value(depth - 1) },
        }
    }

    pub(super) fn yaml(&mut self) -> String {
        let start = self.pick(&["", "", "# note 0;\n", "---\n"]);
        let text = start.to_owned() + &self.yaml_block(true, 0, 3, false);
        let text = text + self.pick(&["", "", "", "# note end;\n", "...\n"]);
        self.ends(text)
    }

    fn yaml_block(&mut self, is_map: bool, column: usize, depth: usize, compact: bool) -> String {
        let (indent, mut text) = (" ".repeat(column), String::new());
        for index in 0..1 + self.below(3) {
            if index > 0 || !compact {
                text += &(self.gap(&indent) + &indent);
            }
            text += &if is_map { self.name() + ":" } else { "-".to_owned() };
            let (inner, nested_map) = (" ".repeat(column + 2), self.below(2) == 0);
            text += &match self.below(if depth == 0 { 8 } else { 14 }) {
                0 => self.trailing().to_owned(),
                1 => {
                    let header = self.pick(&["|", "|-", ">", "|+", "|2", "| # why"]);
                    format!(" {header}\n{inner}text\n\n{inner} # text\n")
                }
                2 => format!("\n{inner}first\n{inner}second{}", self.trailing()),
                3 => {
                    self.serial += 1;
                    let properties = self.pick(&["!!str", "&a#", "&a# !!str", "!!str &a#"]);
                    format!(" {} 12\n", properties.replace('#', &self.serial.to_string()))
                }
                4..=7 => format!(" {}{}", self.yaml_flow(&inner, depth), self.trailing()),
                8..=10 if !is_map => {
                    format!(" {}", self.yaml_block(nested_map, column + 2, depth - 1, true))
                }
                _ => {
                    let step = [if is_map && !nested_map { 0 } else { 1 }, 2, 4][self.below(3)];
                    let head = self.trailing().to_owned();
                    head + &self.yaml_block(nested_map, column + step, depth - 1, false)
                }
            };
        }
        text
    }

    fn yaml_flow(&mut self, indent: &str, depth: usize) -> String {
        let kind = self.below(if depth == 0 { 1 } else { 4 });
        if kind < 2 {
            return self
                .pick(&["1", "0x1F", "a b", "'it''s'", "\"é # x\"", "~", "1.50"])
                .to_owned();
        }
        let item = |_| {
            let key = if kind == 2 { self.name() + ": " } else { String::new() };
            key + &self.yaml_flow(&format!("{indent}  "), depth - 1)
        };
        let items: Vec<_> = (0..depth % 2 + kind % 2 * 2).map(item).collect();
        let items = &items[..self.below(items.len() + 1)];
        self.brackets(if kind == 2 { "{}" } else { "[]" }, items, indent)
    }

    pub(super) fn toml(&mut self) -> String {
        let text = self.toml_pairs() + &self.toml_sections("", 2);
        self.ends(text)
    }

    fn toml_pairs(&mut self) -> String {
        let (indent, shared, mut text) = (self.pick(&["", "", "  "]), self.name(), String::new());
        for _ in 0..self.below(4) {
            let key = self.toml_key(&shared);
            let (equals, value) = (self.pick(&[" = ", "=", "   = "]), self.toml_value("", 2));
            text += &format!("{}{indent}{key}{equals}{value}{}", self.gap(""), self.trailing());
        }
        text
    }

    fn toml_key(&mut self, shared: &str) -> String {
        match self.below(6) {
            0 => format!("{shared}.{}", self.name()),
            1 => format!("{shared} . {}.{}", self.name(), self.name()),
            _ => self.name(),
        }
    }

    fn toml_sections(&mut self, prefix: &str, depth: usize) -> String {
        let mut text = String::new();
        for _ in 0..self.below(depth + 1) {
            let (path, kind) = (format!("{prefix}{}", self.name()), self.below(5));
            for _ in 0..if kind == 0 { 1 + self.below(2) } else { 1 } {
                let header = if kind == 0 { format!("[[{path}]]") } else { format!("[{path}]") };
                let own = self.gap("") + &header + self.trailing() + &self.toml_pairs();
                let nested = self.toml_sections(&format!("{path}."), depth - 1);
                text += &match kind {
                    1 => nested,
                    2 => nested + &own,
                    _ => own + &nested,
                };
            }
        }
        text
    }

    fn toml_value(&mut self, indent: &str, depth: usize) -> String {
        let kind = self.below(if depth == 0 { 1 } else { 5 });
        if kind < 3 {
            let scalars = ["1_000", "'a # b'", "\"é\"", "true", "2001-01-01", "\"\"\"\na\n\"\"\""];
            return self.pick(&scalars).to_owned();
        }
        let (shared, count) = (self.name(), self.below(4));
        let item = |_| {
            let key = if kind == 3 { self.toml_key(&shared) + " = " } else { String::new() };
            key + &self.toml_value(&format!("{indent}  "), depth - 1)
        };
        let items: Vec<_> = (0..count).map(item).collect();
        self.brackets(if kind == 3 { "{}" } else { "[]" }, &items, indent)
    }
}
