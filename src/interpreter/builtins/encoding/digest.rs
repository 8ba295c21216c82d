//! `hash`, `hmac`, and keys that are derived from a password.

use std::sync::LazyLock;

use hmac::digest::Digest;
use hmac::digest::block_api::BlockSizeUser;
use hmac::{KeyInit, Mac, SimpleHmac};
use md5::Md5;
use sha1::Sha1;
use sha2::{Sha224, Sha256, Sha384, Sha512, Sha512_224, Sha512_256};

use super::Charset;
use super::binary::{Notation, hexadecimal};
use crate::interpreter::builtins::keyword;
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Error, Result, Value};

struct Algorithm {
    digest: fn(&[u8]) -> Vec<u8>,
    sign: fn(key: &[u8], message: &[u8]) -> Vec<u8>,
}

impl Algorithm {
    fn of<D: Digest + BlockSizeUser>() -> Self {
        Self {
            digest: |data| D::digest(data).to_vec(),
            sign: |key, message| {
                let mac = SimpleHmac::<D>::new_from_slice(key).expect("a key may have any length");
                mac.chain_update(message).finalize().into_bytes().to_vec()
            },
        }
    }

    fn named(name: &str) -> Result<Option<Self>> {
        Ok(Some(match name {
            "" | "md5" | "cfmx_compat" => Self::of::<Md5>(),
            "sha" | "sha1" | "sha-1" => Self::of::<Sha1>(),
            "sha224" | "sha-224" => Self::of::<Sha224>(),
            "sha256" | "sha-256" => Self::of::<Sha256>(),
            "sha384" | "sha-384" => Self::of::<Sha384>(),
            "sha512" | "sha-512" => Self::of::<Sha512>(),
            "sha512/224" | "sha-512/224" => Self::of::<Sha512_224>(),
            "sha512/256" | "sha-512/256" => Self::of::<Sha512_256>(),
            _ if name == "md2" || name.starts_with("sha3-") => {
                return Err(Error::unsupported(format_args!("the algorithm [{name}]")));
            }
            _ => return Ok(None),
        }))
    }
}

fn digest_named(name: &str) -> Result<Algorithm> {
    Algorithm::named(name)?.ok_or_else(|| {
        let message = format!("{name} MessageDigest not available");
        Error::new("java.security.NoSuchAlgorithmException", message)
    })
}

pub fn hash(frame: &mut Frame, args: &Args) -> Result<Value> {
    let name = keyword(&args.get::<Text>(1)?);
    if name == "quick" {
        if args.get::<i64>(3)? > 1 {
            return Err(args.invalid(3, "the algorithm [quick] does not iterate"));
        }
        return Ok(format!("{:x}", quick(&args.get::<Text>(0)?)).into());
    }
    let algorithm = digest_named(&name)?;
    let mut digest = (algorithm.digest)(&Charset::of(args, 2)?.bytes_of(args.value(0))?);
    for _ in 1..args.get::<i64>(3)? {
        frame.tick()?;
        digest = (algorithm.digest)(&digest);
    }
    Ok(hexadecimal(&digest).into())
}

/// `hash40` repeats the input where `hash` repeats the digest.
pub fn legacy_hash(_: &mut Frame, args: &Args) -> Result<Value> {
    let algorithm = digest_named(&keyword(&args.get::<Text>(1)?))?;
    let input = Charset::of(args, 2)?.bytes_of(args.value(0))?;
    let times = args.get::<i64>(3)?.max(1) as usize;
    Error::check_bytes(input.len().saturating_mul(times))?;
    Ok(hexadecimal(&(algorithm.digest)(&input.repeat(times))).into())
}

pub fn hmac(_: &mut Frame, args: &Args) -> Result<Value> {
    let name = keyword(&args.get::<Text>(2)?);
    let algorithm = Algorithm::named(name.trim_start_matches("hmac"))?
        .ok_or_else(|| args.invalid(2, format_args!("there is no algorithm [{name}]")))?;
    let charset = Charset::of(args, 3)?;
    let (message, key) = (charset.bytes_of(args.value(0))?, charset.bytes_of(args.value(1))?);
    if key.is_empty() {
        return Err(Error::new("java.lang.IllegalArgumentException", "Empty key"));
    }
    Ok(hexadecimal(&(algorithm.sign)(&key, &message)).into())
}

/// PBKDF2, as in RFC 8018. It is written out so that a request's timeout can stop it.
pub fn derive_key(frame: &mut Frame, args: &Args) -> Result<Value> {
    let (name, password, salt, rounds, bits): (Text, Text, Text, Option<i64>, Option<i64>) =
        args.unpack()?;
    let name = keyword(&name);
    let digest = name.strip_prefix("pbkdf2withhmac").filter(|digest| digest.starts_with("sha"));
    let Algorithm { sign, .. } = (digest.map(Algorithm::named).transpose()?.flatten())
        .ok_or_else(|| args.invalid(0, format_args!("there is no algorithm [{name}]")))?;
    let length = bits.unwrap_or(128).max(0) as usize / 8;
    Error::check_bytes(length)?;
    let (mut key, mut number) = (Vec::new(), 0_u32);
    while key.len() < length {
        frame.tick()?;
        number += 1;
        let mut link =
            sign(password.as_bytes(), &[salt.as_bytes(), &number.to_be_bytes()].concat());
        let mut block = link.clone();
        for _ in 1..rounds.unwrap_or(4096) {
            frame.tick()?;
            link = sign(password.as_bytes(), &link);
            block.iter_mut().zip(&link).for_each(|(byte, other)| *byte ^= other);
        }
        key.extend(block);
    }
    Notation::Base64.write(&key[..length])
}

/// Lucee's `quick`: the 64-bit table hash of Numerical Recipes, over UTF-16.
fn quick(text: &str) -> u64 {
    static TABLE: LazyLock<[u64; 256]> = LazyLock::new(|| {
        let mut state: u64 = 0x544B_2FBA_CAAF_1684;
        std::array::from_fn(|_| {
            for _ in 0..31 {
                state ^= state >> 7;
                state ^= state << 11;
                state ^= state >> 10;
            }
            state
        })
    });
    let step = |hash: u64, byte: u8| {
        hash.wrapping_mul(7_664_345_821_815_920_749) ^ TABLE[usize::from(byte)]
    };
    let hash = text.encode_utf16().flat_map(u16::to_le_bytes).fold(0xBB40_E64D_A205_B064, step);
    hash.cast_signed().unsigned_abs()
}
