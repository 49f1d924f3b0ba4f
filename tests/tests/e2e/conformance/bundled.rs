//! Judges the cases of Codex and Gemini CLI: some values, or a refusal to start.

use serde_json::Value;

use super::trial::{Judged, REFUSED, Trial, entries, field};

pub(super) fn judge(trial: &mut Trial) -> Judged {
    let expect = trial.expectation(&["fatal", "values"])?;
    let (status, report) = trial.call("show", &[])?;
    trial.compare_status(if expect["fatal"] == true { REFUSED } else { 0 }, status);
    if status == 0 {
        let settings = field(&report, "effective")?;
        for (pointer, wanted) in entries(&expect["values"]) {
            trial.compare(pointer, wanted, settings.pointer(pointer).unwrap_or(&Value::Null));
        }
    }
    Ok(())
}
