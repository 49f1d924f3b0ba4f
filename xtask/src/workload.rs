//! Writes a benchmark workload to a folder, to try the command on or to profile it.

use std::path::Path;

use crate::Result;

pub(crate) fn run(size: &str, folder: &str) -> Result {
    let size = size.parse()?;
    let root = Path::new(folder);
    if root.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(format!("{folder} is not empty; name a new folder").into());
    }
    strata_workload::write(size, root)
        .map_err(|error| format!("cannot write {folder}: {error}"))?;
    let root = std::path::absolute(root)?;
    eprintln!("try: HOME={0}/home strata --root {0} -C {0}/project claude show", root.display());
    Ok(())
}
