//! Files as people save them.

use super::{Place, Syntax, at_every_place, fault, words};

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{FEFF}".encode_utf16().chain(text.encode_utf16()).flat_map(order).collect()
}

/// One way to save a clean file, and the words that name it where the clean result is not possible.
struct Way {
    name: &'static str,
    save: fn(&str) -> Vec<u8>,
    cause: fn(&Place) -> Option<&'static str>,
}

const WAYS: &[Way] = &[
    Way { name: "CRLF", save: |text| text.replace('\n', "\r\n").into(), cause: |_| None },
    Way { name: "BOM", save: |text| format!("\u{FEFF}{text}").into(), cause: |_| None },
    Way {
        name: "blank lines",
        save: |text| format!("\n\n{}", text.replace('\n', "  \n\n")).into(),
        cause: |_| None,
    },
    Way { name: "no last line break", save: |text| text.trim_end().into(), cause: |_| None },
    Way {
        name: "tabs",
        save: |text| text.replace("\n  ", "\n\t").into(),
        cause: |place| (place.syntax == Syntax::Yaml).then_some("tab"),
    },
    Way {
        name: "PowerShell's UTF-16",
        save: |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        cause: |_| None,
    },
    Way { name: "big-endian UTF-16", save: |text| utf16(text, u16::to_be_bytes), cause: |_| None },
    Way {
        name: "UTF-16 with no mark",
        save: |text| utf16(text, u16::to_le_bytes).split_off(2),
        cause: |_| Some("UTF-"),
    },
    Way {
        name: "Latin-1",
        save: |text| text.chars().map(|c| c as u8).collect(),
        cause: |_| Some("UTF-8"),
    },
];

#[test]
fn each_way_gives_the_clean_result_or_names_its_cause_and_survives_an_edit() {
    at_every_place(|place| {
        let (mut sandbox, mut faults) = (place.sandbox(), Vec::new());
        for folder in ["home", "project"] {
            std::fs::rename(sandbox.path(folder), sandbox.path(&format!("{folder} d'Émile")))
                .unwrap();
            sandbox.symlink(folder, &format!("{folder} d'Émile"));
        }
        sandbox.env("HOME", "{root}/home d'Émile");
        let clean = place.text(&[("model", "café au lait"), ("other", "b")]);
        for Way { name, save, cause } in WAYS {
            sandbox.write(place.file, save(&clean));
            let arguments = place.arguments(place.getter(), "model");
            let output = sandbox.run(&words(&arguments));
            let is_clean = output.stdout == "café au lait\n";
            // A program that cannot read such a file is shown not to, with the reason.
            let like_the_program =
                output.stderr.contains("UTF-16") || output.stderr.contains("byte-order mark");
            if !cause(place)
                .map_or(is_clean || like_the_program, |cause| output.stderr.contains(cause))
            {
                faults.push(fault(place, name, &arguments, &output));
            }
            if is_clean && !place.layer.is_empty() {
                let edits = ["set KEY x --layer LAYER", "unset KEY --layer LAYER"]
                    .map(|verb| place.arguments(verb, "added"));
                let outputs = edits.each_ref().map(|arguments| sandbox.run(&words(arguments)));
                if outputs.iter().any(|output| output.status != 0)
                    || std::fs::read(sandbox.path(place.file)).unwrap() != save(&clean)
                {
                    faults.push(fault(
                        place,
                        &format!("an edit of {name}"),
                        &edits[0],
                        &outputs[0],
                    ));
                }
            }
        }
        faults
    });
}
