//! The least that a Rust process can do: the yardstick for cold starts.

fn main() {}
