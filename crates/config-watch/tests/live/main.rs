//! The store and the watcher, on real files.
#![cfg(unix)]

mod consumers;
mod rig;
mod saves;
mod store;
mod storm;
mod vetoes;
