//! The manual's Rust, compiled and run as doctests.

#[cfg(doctest)]
#[doc = include_str!("../../docs/own-app/library.md")]
struct Library;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/own-app/extending.md")]
struct Extending;

#[cfg(doctest)]
#[doc = include_str!("../../docs/administrators/own-policy.md")]
struct OwnPolicy;
