//! The YAML reader and editor, in both versions.
#![no_main]

use config_sources::Yaml;
use strata_fuzz::read_and_edit;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    read_and_edit(Yaml::new(), input);
    read_and_edit(Yaml::v1_1(), input);
});
