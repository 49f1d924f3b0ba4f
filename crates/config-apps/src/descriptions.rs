//! What each app's common keys are for.

use config_sources::schema::{KeyInfo, Schema};
use config_sources::{Segment, Shape, Value};

/// A schema that only describes. Its text is not looked at until a key is asked about.
#[derive(Clone, Copy)]
pub(crate) struct Descriptions {
    /// Lines of `key: description`, in whose keys `*` is any one name.
    pub(crate) text: &'static str,
    /// The keys of the release in use, where others must stay unknown.
    pub(crate) within: Option<&'static Shape>,
}

impl Descriptions {
    pub(crate) fn of(&self, key: &[Segment]) -> Option<&'static str> {
        let is_meant = |written: &str| {
            let mut names = written.split('.');
            key.iter().all(|own| names.next().is_some_and(|it| it == "*" || it == own.as_name()))
                && names.next().is_none()
        };
        let mut lines = self.text.lines().filter_map(|line| line.split_once(": "));
        lines.find(|(written, _)| is_meant(written)).map(|(_, description)| description)
    }
}

impl Schema for Descriptions {
    fn describe(&self, key: &[Segment], _: Option<&Value>) -> Option<KeyInfo<'_>> {
        if self.within.is_some_and(|shape| shape.describe(key, None).is_none()) {
            return None;
        }
        let mut info = KeyInfo::default();
        info.description = Some(self.of(key)?);
        Some(info)
    }

    fn fits(&self, _: &[Segment], _: &Value) -> bool {
        true
    }
}
