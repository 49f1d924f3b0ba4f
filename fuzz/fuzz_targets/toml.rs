//! The TOML reader and editor.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    strata_fuzz::read_and_edit(config_sources::Toml::new(), input);
});
