//! Signatures that `minisign` made.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use config_core::{Error, ErrorKind};
use minisign_verify::{PublicKey, Signature};

use super::payload::Payload;
use crate::codes;

/// minisign's comments are at most 1 KiB and 8 KiB.
pub(super) const MAX_SIGNATURE_BYTES: u64 = 16 << 10;

const SIGN: &str = "sign the policy with `minisign -Sm FILE`, and publish both files";

/// The key in the last line of its file.
pub(super) fn public_key(line: &str) -> Result<PublicKey, Error> {
    PublicKey::from_base64(line).map_err(|_| {
        Error::new(ErrorKind::Usage, codes::BAD_PUBLIC_KEY, "this is not a minisign public key")
            .with_help("give the last line of minisign.pub, which starts with RW")
    })
}

fn refusal(message: &str, help: &str) -> Error {
    Error::new(ErrorKind::Load, codes::BAD_SIGNATURE, message).with_help(help)
}

pub(super) fn missing(place: &str) -> Error {
    refusal(&format!("there is no signature at {place}"), SIGN)
}

/// When one of `keys` signed the payload.
pub(super) fn verify(payload: &Payload, keys: &[PublicKey]) -> Result<SystemTime, Error> {
    use minisign_verify::Error::UnexpectedKeyId;
    let text =
        payload.signature.as_ref().ok_or_else(|| refusal("the policy is not signed", SIGN))?;
    let signature = Signature::decode(text.trim_start_matches('\u{FEFF}').trim())
        .map_err(|_| refusal("the policy's signature is not one of minisign's", SIGN))?;
    let mut verdicts = keys.iter().map(|key| key.verify(payload.bytes(), &signature, true));
    match verdicts.find(|verdict| !matches!(verdict, Err(UnexpectedKeyId))) {
        Some(Ok(())) => {}
        Some(Err(_)) => return Err(refusal("the policy is not the text that was signed", SIGN)),
        None => {
            let help = "sign it with a key that the tier names";
            return Err(refusal("the policy is signed by an unknown key", help));
        }
    }
    let mut words = signature.trusted_comment().split_whitespace();
    let seconds = words.find_map(|word| word.strip_prefix("timestamp:")?.parse().ok());
    seconds.and_then(|seconds| UNIX_EPOCH.checked_add(Duration::from_secs(seconds))).ok_or_else(
        || {
            let help = "sign it without -t, or put timestamp:SECONDS in that comment";
            refusal("the signature does not say when it was made", help)
        },
    )
}
