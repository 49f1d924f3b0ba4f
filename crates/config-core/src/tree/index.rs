//! Finds things by hash in a list that is kept elsewhere: a map's entries, or a union's items.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;

/// Open addressing, at most half full. It does not grow: its owner builds a larger one.
#[derive(Clone)]
pub(crate) struct Index {
    pub(crate) hasher: RandomState,
    /// A power of two of them. One in use has 1 more than a position in the bits that number the
    /// slots, and the rest of the hash above them, so that unequal things are seldom compared.
    slots: Vec<u32>,
}

impl Index {
    /// An index for the positions below `capacity`.
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        let slots = vec![0; (capacity.max(1) * 2).next_power_of_two()];
        Self { hasher: RandomState::default(), slots }
    }

    #[inline]
    pub(crate) fn has_room_for(&self, position: usize) -> bool {
        position < self.slots.len() / 2
    }

    #[inline(always)]
    pub(crate) fn hash(&self, text: &str) -> u32 {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(text.as_bytes());
        hasher.finish() as u32
    }

    /// The position with this hash that `is_wanted`, or else the free slot where it would be.
    #[inline(always)]
    pub(crate) fn find(
        &self,
        hash: u32,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Result<usize, usize> {
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                return Err(at);
            }
            let position = (slot as usize & mask) - 1;
            if (slot ^ hash) as usize <= mask && is_wanted(position) {
                return Ok(position);
            }
            at = (at + 1) & mask;
        }
    }

    /// Like [`find`](Self::find), but adds `position`, for which there is room, if there is none.
    #[inline(always)]
    pub(crate) fn find_or_add(
        &mut self,
        hash: u32,
        position: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let added = hash & !(self.slots.len() as u32 - 1) | (position as u32 + 1);
        self.find(hash, is_wanted).map_err(|free| self.slots[free] = added).ok()
    }
}
