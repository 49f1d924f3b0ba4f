//! The tables for merging and for policy.

use crate::claude::tables::Literal;

include!(concat!(env!("OUT_DIR"), "/claude_2_1_358.rs"));
