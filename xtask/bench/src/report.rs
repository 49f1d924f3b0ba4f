//! Tables of figures, and the closing table of ratios against their targets.

/// The ratios of all the sections that ran.
pub(crate) struct Report {
    table: Table,
    met: usize,
    missed: usize,
    unmeasured: usize,
}

impl Report {
    pub(crate) fn new() -> Self {
        let table = Table::new(&["ratio of", "is", "in time", "target"]);
        Self { table, met: 0, missed: 0, unmeasured: 0 }
    }

    /// `in_time` is the same ratio in warm time, where `ratio` is of instructions.
    pub(crate) fn ratio(&mut self, what: &str, ratio: f64, in_time: Option<f64>, at_most: f64) {
        let (count, verdict) =
            if ratio <= at_most { (&mut self.met, "met") } else { (&mut self.missed, "MISSED") };
        *count += 1;
        let in_time = in_time.map_or_else(String::new, |ratio| format!("{ratio:.3}"));
        self.table.row(&[
            what,
            &format!("{ratio:.3}"),
            &in_time,
            &format!("{at_most:.2} {verdict:>6}"),
        ]);
    }

    /// A ratio that could not be taken counts as neither met nor missed.
    pub(crate) fn unmeasured(&mut self, what: &str, why: &str) {
        self.unmeasured += 1;
        self.table.row(&[what, "", "", why]);
    }

    pub(crate) fn print(&self) {
        self.table.print("Ratios, and the most that each may be");
        println!("{} met, {} missed, {} not measured", self.met, self.missed, self.unmeasured);
    }
}

/// Aligned columns: the first to the left, the others to the right.
pub(crate) struct Table(Vec<Vec<String>>);

impl Table {
    pub(crate) fn new(headings: &[&str]) -> Self {
        Self(vec![headings.iter().map(|heading| (*heading).to_owned()).collect()])
    }

    pub(crate) fn row(&mut self, cells: &[&str]) {
        self.0.push(cells.iter().map(|cell| (*cell).to_owned()).collect());
    }

    pub(crate) fn print(&self, title: &str) {
        let width = |column: usize| {
            let cells = self.0.iter().filter_map(|row| row.get(column));
            cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
        };
        println!("{title}");
        for row in &self.0 {
            let cells = row.iter().enumerate().map(|(column, cell)| match column {
                0 => format!("  {cell:<0$}", width(column)),
                _ => format!("  {cell:>0$}", width(column)),
            });
            println!("{}", cells.collect::<String>().trim_end());
        }
        println!();
    }
}

pub(crate) fn seconds(seconds: f64) -> String {
    scaled(seconds * 1e9, ["ns", "µs", "ms", "s"])
}

pub(crate) fn bytes(bytes: f64) -> String {
    scaled(bytes, ["B", "kB", "MB", "GB"])
}

pub(crate) fn count(count: f64) -> String {
    scaled(count, [" ", "k", "M", "G"])
}

fn scaled(mut amount: f64, units: [&str; 4]) -> String {
    let mut unit = 0;
    while amount >= 1000.0 && unit + 1 < units.len() {
        amount /= 1000.0;
        unit += 1;
    }
    format!("{amount:.2} {}", units[unit])
}
