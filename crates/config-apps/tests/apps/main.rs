//! The apps, through the library.

#[cfg(feature = "claude")]
mod claude_trust;
#[cfg(all(feature = "claude", feature = "flowcast", feature = "hermes"))]
mod debug;
#[cfg(all(feature = "claude", feature = "flowcast", feature = "hermes"))]
mod descriptions;
