//! What `cargo xtask bench` measures in process.
//!
//! It is a library so that two programs can run the same code: one with the system's allocator, for
//! instructions and time, and one with a counting allocator, for the heap.

mod input;
mod settings;
mod small;
mod subject;

pub use input::Input;
pub use subject::{Job, Subject, cross_check};

/// An error is a message for whoever ran the benchmark.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
