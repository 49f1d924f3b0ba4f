//! `bench-heap SUBJECT INPUT ROOT` prints the most bytes that the subject holds at once.
//!
//! Counting costs instructions, so this allocator is in no other program. To it, a block that
//! grows is held twice for a moment, for every subject alike.

use std::path::Path;

use peak_alloc::PeakAlloc;
use strata_bench::{Input, Result, Subject};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn main() -> Result {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [subject, input, root] = args.as_slice() else {
        return Err("usage: bench-heap SUBJECT INPUT ROOT".into());
    };
    let job = Subject::named(subject)?.prepare(Input::named(input)?, Path::new(root))?;
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    job()?;
    let peak = HEAP.peak_usage() - before;
    println!("{peak}");
    Ok(())
}
