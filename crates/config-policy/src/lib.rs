//! An administrator's policy for layered settings: tiers, helpers and a remote cache.
