//! One module an app: its options, and the verbs that only it has.

pub(crate) mod claude;
pub(crate) mod flowcast;
pub(crate) mod hermes;
