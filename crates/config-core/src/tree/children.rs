//! The children of a list or map: shared until they are changed, and freed at any depth without
//! overflowing the stack.

use std::cell::Cell;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::Value;
use super::index::Index;
use super::value::Repr;

/// A list's item or a map's entry.
pub(crate) trait Child: Clone {
    fn value_mut(&mut self) -> &mut Value;
}

#[derive(Clone)]
pub(crate) struct Children<T: Child>(Storage<T>);

#[derive(Clone)]
enum Storage<T> {
    /// As parsed. One allocation in place of two is a twentieth of the cost of a load.
    Fixed(Arc<[T]>),
    /// `None` is empty.
    Growable(Option<Arc<Growable<T>>>),
}

#[derive(Clone)]
pub(crate) struct Growable<T> {
    pub(crate) items: Vec<T>,
    /// A large map's index.
    pub(crate) index: OnceLock<Index>,
}

impl<T> From<Vec<T>> for Growable<T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, index: OnceLock::new() }
    }
}

impl<T: Child> Children<T> {
    /// The index that is kept with children that can grow.
    #[inline]
    pub(crate) fn index(&self) -> Option<&OnceLock<Index>> {
        match &self.0 {
            Storage::Growable(Some(growable)) => Some(&growable.index),
            _ => None,
        }
    }

    /// The children to change, copied first if they are shared.
    #[inline]
    pub(crate) fn growable(&mut self) -> &mut Growable<T> {
        if !matches!(self.0, Storage::Growable(Some(_))) {
            *self = Growable::from(self.to_vec()).into();
        }
        match &mut self.0 {
            Storage::Growable(Some(growable)) => Arc::make_mut(growable),
            _ => unreachable!("it was just made growable"),
        }
    }

    /// Few children become fixed, and many stay where they are.
    pub(crate) fn shrink_to_fit(&mut self) {
        let Storage::Growable(Some(growable)) = &mut self.0 else { return };
        let Some(Growable { items, .. }) = Arc::get_mut(growable) else { return };
        if items.len() > super::map::SCAN_LIMIT {
            items.shrink_to_fit();
        } else {
            *self = items.drain(..).collect();
        }
    }

    /// Moves the containers among the children to `taken`, unless another tree shares them.
    fn take_containers(&mut self, taken: &mut Vec<Repr>) {
        let own = match &mut self.0 {
            Storage::Fixed(items) => Arc::get_mut(items),
            Storage::Growable(growable) => {
                growable.as_mut().and_then(Arc::get_mut).map(|own| &mut own.items[..])
            }
        };
        let values = own.into_iter().flatten().map(T::value_mut);
        taken.extend(values.filter(|v| v.is_container()).map(|v| std::mem::take(&mut v.repr)));
    }

    /// Frees everything below the children, level by level.
    #[cold]
    fn dismantle(&mut self) {
        let mut pending = Vec::new();
        self.take_containers(&mut pending);
        while let Some(mut container) = pending.pop() {
            match &mut container {
                Repr::List(items) => items.take_containers(&mut pending),
                Repr::Map(map) => map.entries.take_containers(&mut pending),
                _ => {}
            }
        }
    }
}

thread_local!(static DROP_DEPTH: Cell<u32> = const { Cell::new(0) });

/// Near the top of a tree, dropping recurses, which is quickest.
const MAX_RECURSION: u32 = 32;

impl<T: Child> Drop for Children<T> {
    #[inline]
    fn drop(&mut self) {
        let depth = DROP_DEPTH.get();
        DROP_DEPTH.set(depth + 1);
        if depth >= MAX_RECURSION {
            self.dismantle();
        }
        self.0 = Storage::Growable(None);
        DROP_DEPTH.set(depth);
    }
}

impl<T: Child> Deref for Children<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Storage::Fixed(items) => items,
            Storage::Growable(Some(growable)) => &growable.items,
            Storage::Growable(None) => &[],
        }
    }
}

impl<T: Child> Default for Children<T> {
    fn default() -> Self {
        Self(Storage::Growable(None))
    }
}

impl<T: Child> From<Growable<T>> for Children<T> {
    fn from(growable: Growable<T>) -> Self {
        Self(Storage::Growable(Some(Arc::new(growable))))
    }
}

impl<T: Child> FromIterator<T> for Children<T> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(children: I) -> Self {
        Self(Storage::Fixed(children.into_iter().collect()))
    }
}
