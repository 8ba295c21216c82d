//! `encrypt` and `decrypt`, with AES or with CFML's own weak default.

use aes::cipher::block_padding::Pkcs7;
use aes::cipher::{BlockModeDecrypt, BlockModeEncrypt, KeyInit, KeyIvInit};
use aes::{Aes128, Aes192, Aes256};

use super::Charset;
use super::binary::{Notation, binary, from_base64};
use crate::interpreter::builtins::keyword;
use crate::interpreter::builtins::math::random::secret_bits;
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Error, Result, Value};

const BLOCK: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Encrypt,
    Decrypt,
}

pub fn encrypt(_: &mut Frame, args: &Args) -> Result<Value> {
    let secret = run(Direction::Encrypt, args.get::<Text>(0)?.as_bytes(), args, 4)?;
    Notation::of(args, 3)?.write(&secret)
}

pub fn decrypt(_: &mut Frame, args: &Args) -> Result<Value> {
    let secret = Notation::of(args, 3)?.read(&args.get::<Text>(0)?, true)?;
    Ok(Value::from(&*String::from_utf8_lossy(&run(Direction::Decrypt, &secret, args, 4)?)))
}

pub fn encrypt_binary(_: &mut Frame, args: &Args) -> Result<Value> {
    run(Direction::Encrypt, &binary(args.value(0))?, args, 3).map(Value::from)
}

pub fn decrypt_binary(_: &mut Frame, args: &Args) -> Result<Value> {
    run(Direction::Decrypt, &binary(args.value(0))?, args, 3).map(Value::from)
}

pub fn generate_key(_: &mut Frame, args: &Args) -> Result<Value> {
    let algorithm: Text = args.get(0)?;
    if keyword(&algorithm) != "aes" {
        return Err(unsupported(&algorithm));
    }
    let bytes = [secret_bits()?, secret_bits()?].map(u128::to_le_bytes);
    match args.get::<Option<i64>>(1)?.unwrap_or(256) {
        bits @ (128 | 192 | 256) => {
            Notation::Base64.write(&bytes.as_flattened()[..bits as usize / 8])
        }
        _ => Err(Error::new(
            "java.security.InvalidParameterException",
            "Wrong keysize: must be equal to 128, 192 or 256",
        )),
    }
}

fn unsupported(algorithm: &str) -> Error {
    Error::unsupported(format_args!("the cipher [{algorithm}]"))
}

/// The key and the algorithm are the second and third arguments.
fn run(direction: Direction, data: &[u8], args: &Args, vector_index: usize) -> Result<Vec<u8>> {
    let (key, algorithm): (Text, Text) = (args.get(1)?, args.get(2)?);
    let vector = args.value(vector_index);
    match keyword(&algorithm).as_str() {
        "" | "cfmx_compat" => Ok(data.iter().zip(key_stream(&key)).map(|(a, b)| a ^ b).collect()),
        "aes" | "aes/ecb/pkcs5padding" => aes(direction, &key, None, data),
        "aes/cbc/pkcs5padding" if !vector.is_null() => {
            aes(direction, &key, Some(&Charset::UTF_8.bytes_of(vector)?), data)
        }
        // Without a vector, a random one goes before the result.
        "aes/cbc/pkcs5padding" if direction == Direction::Encrypt => {
            let vector = secret_bits()?.to_le_bytes();
            Ok([&vector[..], &aes(direction, &key, Some(&vector), data)?].concat())
        }
        "aes/cbc/pkcs5padding" => {
            let (vector, data) = data.split_at(BLOCK.min(data.len()));
            aes(direction, &key, Some(vector), data)
        }
        _ => Err(unsupported(&algorithm)),
    }
}

fn aes(direction: Direction, key: &str, vector: Option<&[u8]>, data: &[u8]) -> Result<Vec<u8>> {
    if direction == Direction::Decrypt && !data.len().is_multiple_of(BLOCK) {
        let message = "Input length must be multiple of 16 when decrypting with padded cipher";
        return Err(Error::new("javax.crypto.IllegalBlockSizeException", message));
    }
    let key = from_base64(key, true).unwrap_or_default();
    // The outer failure is a wrong length of vector, and the inner one is wrong padding.
    macro_rules! with {
        ($cipher:ty) => {
            match (direction, vector) {
                (Direction::Encrypt, None) => ecb::Encryptor::<$cipher>::new_from_slice(&key)
                    .map(|mode| Ok(mode.encrypt_padded_vec::<Pkcs7>(data))),
                (Direction::Decrypt, None) => ecb::Decryptor::<$cipher>::new_from_slice(&key)
                    .map(|mode| mode.decrypt_padded_vec::<Pkcs7>(data)),
                (Direction::Encrypt, Some(v)) => {
                    cbc::Encryptor::<$cipher>::new_from_slices(&key, v)
                        .map(|mode| Ok(mode.encrypt_padded_vec::<Pkcs7>(data)))
                }
                (Direction::Decrypt, Some(v)) => {
                    cbc::Decryptor::<$cipher>::new_from_slices(&key, v)
                        .map(|mode| mode.decrypt_padded_vec::<Pkcs7>(data))
                }
            }
        };
    }
    let outcome = match key.len() {
        16 => with!(Aes128),
        24 => with!(Aes192),
        32 => with!(Aes256),
        _ => {
            let message = "an AES key must be 16, 24 or 32 bytes, written in Base64";
            return Err(Error::new("java.security.InvalidKeyException", message));
        }
    };
    let outcome = outcome.map_err(|_| {
        let message = "Wrong IV length: must be 16 bytes long";
        Error::new("java.security.InvalidAlgorithmParameterException", message)
    })?;
    outcome.map_err(|_| {
        Error::new("javax.crypto.BadPaddingException", "the key is wrong, or the data is damaged")
    })
}

/// `CFMX_COMPAT`: one shift register chooses which of two others moves, and their bits are mixed.
fn key_stream(key: &str) -> impl Iterator<Item = u8> {
    let seed = key.encode_utf16().cycle().skip(4).take(4).fold(0, |all, u| all << 8 | u32::from(u));
    let mut states = if seed == 0 { [0x1357_9bdf, 0x2468_ace0, 0xfdb9_7531] } else { [seed; 3] };
    const TAPS: [u32; 3] = [0x4000_0031, 0x2000_0010, 0x0800_0001];
    const HIGH_BITS: [u32; 3] = [0x8000_0000, 0xc000_0000, 0xf000_0000];
    let step = |states: &mut [u32; 3], index: usize| {
        let (state, high) = (states[index], HIGH_BITS[index]);
        states[index] =
            if state & 1 == 1 { state ^ TAPS[index] | high } else { state >> 1 & !high };
        state as u8 & 1
    };
    std::iter::repeat_with(move || {
        let mut bits = states.map(|state| state as u8 & 1);
        (0..8).fold(0, |byte, _| {
            let moving = 2 - usize::from(step(&mut states, 0));
            bits[moving] = step(&mut states, moving);
            byte << 1 | (bits[1] ^ bits[2])
        })
    })
}
