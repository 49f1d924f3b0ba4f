//! A place other than a file to keep a layer in.

use std::io;

/// Keeps the text of one layer in a database, a keychain or a service, in place of its file.
///
/// The layer is declared as a file, whose path names it in origins and whose format reads it, and is
/// then [moved](crate::StoreBuilder::backend) to the backend. The file is never touched.
pub trait Backend: Send + Sync {
    /// The bytes, or `None` if there are none. For a while after a write they may be older ones.
    fn read(&self) -> io::Result<Option<Vec<u8>>>;

    /// Stores `new` if the backend still holds `old`, and says whether it did. After `false` the edit
    /// is made again on what is then read.
    fn replace(&self, old: Option<&[u8]>, new: &[u8]) -> io::Result<bool>;

    /// Keeps `changed`, to call whenever the bytes may have changed, and returns `true`. By default it
    /// returns `false`, and the backend is polled.
    fn notify(&self, changed: Box<dyn Fn() + Send + Sync>) -> bool {
        drop(changed);
        false
    }
}
