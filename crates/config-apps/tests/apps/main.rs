//! The apps, through the library.

#[cfg(feature = "claude")]
mod claude_trust;
