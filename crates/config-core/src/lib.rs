//! Layered settings with an origin on every value: merge rules, trust, schema and explanations.
