//! The parts of the benchmark, one a file. Each prints its figures and adds its ratios to the report.

mod calls;
mod cold;
pub(crate) mod engine;
mod etcd;
mod lsp;
mod reload;
mod scaling;

use strata_bench::Result;

use crate::report::Report;

type Section = fn(&mut Report) -> Result;

/// Each section, by the argument that selects it.
pub(crate) const SECTIONS: &[(&str, Section)] = &[
    ("engine", engine::run),
    ("cold", cold::run),
    ("calls", calls::run),
    ("scaling", scaling::run),
    ("reload", reload::run),
    ("etcd", etcd::run),
    ("lsp", lsp::run),
];
