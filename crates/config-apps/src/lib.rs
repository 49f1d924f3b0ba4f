//! The settings of Claude Code, Hermes Agent and flowcast, and apps declared by a manifest.
