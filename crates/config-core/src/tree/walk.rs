//! Reaching into a tree by key or pattern, and visiting all of it.

use super::value::Repr;
use super::{Value, View};
use crate::key::{KeyPath, Pattern, Segment};
use smallvec::SmallVec;

impl Value {
    #[inline]
    fn child(&self, segment: &Segment) -> Option<&Value> {
        match self.view() {
            View::Map(map) => map.get(&segment.as_name()),
            View::List(items) => items.get(segment.as_index()?),
            _ => None,
        }
    }

    /// This copies a shared container, so make sure first that the child is there.
    fn child_mut(&mut self, segment: &Segment) -> Option<&mut Value> {
        match self.repr {
            Repr::Map(_) => self.as_map_mut()?.get_mut(&segment.as_name()),
            _ => self.as_list_mut()?.get_mut(segment.as_index()?),
        }
    }

    /// The items of a list or the entries of a map, each with the segment that leads to it.
    pub fn children(&self) -> impl Iterator<Item = (Segment, &Value)> {
        (0..).map_while(|at| self.child_at(at))
    }

    #[inline]
    fn child_at(&self, at: usize) -> Option<(Segment, &Value)> {
        match &self.repr {
            Repr::List(items) => Some((at.into(), items.get(at)?)),
            Repr::Map(map) => {
                map.entries.get(at).map(|it| (Segment::Name(it.name.clone()), &it.value))
            }
            _ => None,
        }
    }

    /// The value at a key. A name of digits indexes a list.
    pub fn at(&self, path: &[Segment]) -> Option<&Value> {
        path.iter().try_fold(self, Value::child)
    }

    /// The value at a key, to change. Nothing is copied if there is none.
    pub fn at_mut(&mut self, path: &[Segment]) -> Option<&mut Value> {
        self.at(path)?;
        path.iter().try_fold(self, Value::child_mut)
    }

    /// Sets the value at a key. A missing parent, or one that cannot hold the next segment, becomes
    /// a map with the origin of `value`.
    pub fn set(&mut self, path: &[Segment], value: Value) {
        let origin = value.origin();
        let mut node = self;
        for segment in path {
            if node.as_list().is_some() && node.child(segment).is_some() {
                node = node.child_mut(segment).expect("the list has that item");
                continue;
            }
            if node.as_map().is_none() {
                *node = Value::empty_map().with_origin(origin);
            }
            node = node.as_map_mut().expect("it was just made a map").slot(segment, origin);
        }
        *node = value;
    }

    /// Takes out the value at a key. Its parent stays, even if empty.
    pub fn remove(&mut self, path: &[Segment]) -> Option<Value> {
        self.at(path)?;
        let (last, parent) = path.split_last()?;
        let parent = self.at_mut(parent)?;
        match parent.as_map_mut() {
            Some(map) => map.remove(&last.as_name()),
            None => Some(parent.as_list_mut()?.remove(last.as_index()?)),
        }
    }

    /// Takes out many values in linear time. `paths` are in the order in which [`walk`](Self::walk)
    /// meets them, with indexes as they are before any removal.
    pub fn remove_all(&mut self, paths: &[KeyPath]) {
        for siblings in paths.chunk_by(|a, b| a.parent() == b.parent()).rev() {
            let Some(parent) = self.at_mut(siblings[0].parent()) else { continue };
            let mut doomed = siblings.iter().filter_map(|path| path.last()).peekable();
            if let Some(map) = parent.as_map_mut() {
                map.retain(|name, _| doomed.next_if(|next| next.as_name() == name).is_none());
            } else if let Some(items) = parent.as_list_mut() {
                let mut indexes = 0..;
                items.retain(|_| {
                    let index = indexes.next();
                    doomed.next_if(|next| next.as_index() == index).is_none()
                });
            }
        }
    }

    /// Visits every node, a parent before its children, in the order in which they are written.
    pub fn walk<'a>(&'a self, mut visit: impl FnMut(&KeyPath, &'a Value)) {
        self.descend(KeyPath::root(), |path, node| {
            visit(path, node);
            true
        });
    }

    /// Like [`walk`](Self::walk) for a value that stands at `base`, but enters a container only if
    /// `visit` returns true.
    pub fn descend<'a>(
        &'a self,
        base: KeyPath,
        mut visit: impl FnMut(&KeyPath, &'a Value) -> bool,
    ) {
        let mut path = base;
        // The containers that are being visited, each with the position of its next child.
        let mut open = SmallVec::<[_; 8]>::new();
        if visit(&path, self) {
            open.push((self, 0));
        }
        let depth = path.len();
        while let Some((parent, next)) = open.last_mut() {
            let Some((segment, child)) = parent.child_at(*next) else {
                open.pop();
                continue;
            };
            *next += 1;
            path.truncate(depth + open.len() - 1);
            path.push(segment);
            if visit(&path, child) && child.is_container() {
                open.push((child, 0));
            }
        }
    }

    /// Like [`walk`](Self::walk), to change nodes. The children of a replaced node are visited.
    /// This copies every shared container.
    pub fn walk_mut(&mut self, mut visit: impl FnMut(&KeyPath, &mut Value)) {
        let mut path = KeyPath::root();
        let mut open: Vec<Box<dyn Iterator<Item = (Segment, &mut Value)>>> = Vec::new();
        let mut node = self;
        loop {
            visit(&path, node);
            if node.as_list().is_some() {
                let items = node.as_list_mut().expect("it is a list").iter_mut().enumerate();
                open.push(Box::new(items.map(|(at, item)| (at.into(), item))));
            } else if let Some(map) = node.as_map_mut() {
                let entries = map.entries_mut().iter_mut();
                open.push(Box::new(
                    entries.map(|entry| (Segment::Name(entry.name.clone()), &mut entry.value)),
                ));
            }
            node = loop {
                let Some(children) = open.last_mut() else { return };
                if let Some((segment, child)) = children.next() {
                    path.truncate(open.len() - 1);
                    path.push(segment);
                    break child;
                }
                open.pop();
            };
        }
    }

    /// How many values in the tree pass `test`, itself included. Ask before a
    /// [`walk_mut`](Self::walk_mut) that may change nothing, since that copies whatever is shared.
    pub fn count(&self, test: impl Fn(&Value) -> bool) -> usize {
        if !self.is_container() {
            return usize::from(test(self));
        }
        let mut count = 0;
        self.walk(|_, node| count += usize::from(test(node)));
        count
    }

    /// The values whose keys match a pattern, in the order in which they are written.
    pub fn select(&self, pattern: &Pattern) -> Vec<(KeyPath, &Value)> {
        let base = pattern.literal_prefix();
        let mut found = Vec::new();
        if let Some(start) = self.at(&base) {
            start.descend(base, |path, node| {
                let matched = pattern.matches(path);
                if matched {
                    found.push((path.clone(), node));
                }
                !matched && pattern.may_match_below(path)
            });
        }
        found
    }
}
