//! The manual's Rust, compiled and run as doctests.

#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Library;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/extending.md")]
struct Extending;

#[cfg(doctest)]
#[doc = include_str!("../../docs/own-policy.md")]
struct OwnPolicy;
