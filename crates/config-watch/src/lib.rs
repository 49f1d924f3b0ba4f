//! Live reloading for layered settings: a store, subscriptions and a file watcher.
