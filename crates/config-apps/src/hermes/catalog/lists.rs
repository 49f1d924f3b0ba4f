//! Lists of names from the data file.

include!(concat!(env!("OUT_DIR"), "/hermes_lists.rs"));
