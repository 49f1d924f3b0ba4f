//! What a merge lost, and why. An explanation is read from here, so it cannot disagree with the
//! merge.

use foldhash::HashMap;

use crate::message::Message;
use crate::tree::{Origin, Value};

#[derive(Clone, Debug)]
pub(crate) enum Loss {
    /// Replaced by the value with this origin.
    Shadowed(Origin),
    /// Equal to the earlier item with this origin.
    Duplicate(Origin),
    /// Replaced by the pinned value with this origin.
    PinnedOver(Origin),
    Untrusted(Message),
    Ignored(&'static str),
}

/// The default ledger records nothing, at the cost of one branch a loss.
#[derive(Debug, Default)]
pub(crate) struct Ledger(Option<HashMap<Origin, Loss>>);

impl Ledger {
    pub(crate) fn recording() -> Self {
        Self(Some(HashMap::default()))
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.0.is_some()
    }

    /// Notes that `value` is lost with everything in it. The first cause stands.
    #[inline]
    pub(crate) fn record(&mut self, value: &Value, loss: impl FnOnce() -> Loss) {
        if let Some(losses) = &mut self.0 {
            record_tree(losses, value, &loss());
        }
    }

    /// Notes that `value` is in the result after all.
    pub(crate) fn restore(&mut self, value: &Value) {
        if let Some(losses) = &mut self.0 {
            value.walk(|_, node| drop(losses.remove(&node.origin())));
        }
    }

    pub(crate) fn loss(&self, origin: Origin) -> Option<&Loss> {
        self.0.as_ref()?.get(&origin)
    }
}

#[cold]
fn record_tree(losses: &mut HashMap<Origin, Loss>, value: &Value, loss: &Loss) {
    value.walk(|_, node| {
        losses.entry(node.origin()).or_insert_with(|| loss.clone());
    });
}
