//! Random numbers and identifiers. In a simulation they all come from the task's own stream.

use std::cell::RefCell;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

use crate::concurrency;
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Date, Error, Result, Value};

/// Bits that nobody can guess, since applications use identifiers as tokens.
pub fn secret_bits() -> Result<u128> {
    /// Asking the system for several at once spares most of its calls.
    const BATCH: usize = 32;
    thread_local! {
        static SPARE: RefCell<Vec<[u8; 16]>> = const { RefCell::new(Vec::new()) };
    }
    if concurrency::is_simulated() {
        return Ok(u128::from(concurrency::random()) << 64 | u128::from(concurrency::random()));
    }
    SPARE.with_borrow_mut(|spare| {
        if spare.is_empty() {
            let mut batch = [[0; 16]; BATCH];
            getrandom::fill(batch.as_flattened_mut())
                .map_err(|cause| Error::application(format!("no random numbers: {cause}")))?;
            spare.extend(batch);
        }
        Ok(u128::from_le_bytes(spare.pop().unwrap_or_default()))
    })
}

pub fn new_uuid() -> Result<uuid::Uuid> {
    Ok(uuid::Builder::from_random_bytes(secret_bits()?.to_le_bytes()).into_uuid())
}

fn new_guid() -> Result<String> {
    Ok(format!("{:X}", new_uuid()?))
}

pub fn guid(_: &mut Frame, _: &Args) -> Result<Value> {
    new_guid().map(Value::from)
}

/// CFML's form lacks the last hyphen.
pub fn uuid(_: &mut Frame, _: &Args) -> Result<Value> {
    let mut text = new_guid()?;
    text.remove(23);
    Ok(text.into())
}

pub fn unique_id(_: &mut Frame, args: &Args) -> Result<Value> {
    if args.get::<Text>(0)?.eq_ignore_ascii_case("counter") {
        return Err(Error::unsupported("the type [counter] of the function [createUniqueId]"));
    }
    Ok(BASE64_URL_SAFE_NO_PAD.encode(new_uuid()?).into())
}

pub fn ulid(_: &mut Frame, args: &Args) -> Result<Value> {
    const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    let kind: Text = args.get(0)?;
    if !kind.is_empty() {
        return Err(Error::unsupported(format_args!(
            "the type [{kind}] of the function [createULID]"
        )));
    }
    let bits = (Date::now().millis() as u128) << 80 | secret_bits()? >> 48;
    let letter = |place: u32| char::from(ALPHABET[(bits >> (5 * place)) as usize % 32]);
    Ok(String::from_iter((0..26).rev().map(letter)).into())
}

/// The generator of `java.util.Random`, so that after `randomize` the numbers are Lucee's.
mod seeded {
    const MULTIPLIER: u64 = 0x5_DEEC_E66D;
    const MASK: u64 = (1 << 48) - 1;

    pub fn start(seed: i64) -> u64 {
        (seed.cast_unsigned() ^ MULTIPLIER) & MASK
    }

    /// The next 53 bits.
    pub fn draw(state: &mut u64) -> u64 {
        let mut bits = |count: u32| {
            *state = state.wrapping_mul(MULTIPLIER).wrapping_add(11) & MASK;
            *state >> (48 - count)
        };
        bits(26) << 27 | bits(27)
    }
}

/// From 0 up to 1, by the algorithm that the argument at `index` names.
fn fraction(frame: &mut Frame, args: &Args, index: usize) -> Result<f64> {
    let bits = if is_secure(args, index)? {
        secret_bits()? as u64 >> 11
    } else {
        let seeded = frame.context.randomized.as_mut().map(seeded::draw);
        seeded.unwrap_or_else(|| concurrency::random() >> 11)
    };
    Ok(bits as f64 / (1_u64 << 53) as f64)
}

fn is_secure(args: &Args, index: usize) -> Result<bool> {
    let Some(name) = args.get::<Option<Text>>(index)? else { return Ok(false) };
    match name.to_ascii_lowercase().as_str() {
        "cfmx_compat" => Ok(false),
        "sha1prng" | "nativeprng" | "nativeprngblocking" | "nativeprngnonblocking" | "drbg" => {
            Ok(true)
        }
        _ => Err(args.invalid(index, format_args!("there is no random algorithm [{name}]"))),
    }
}

pub fn rand(frame: &mut Frame, args: &Args) -> Result<Value> {
    fraction(frame, args, 0).map(Value::from)
}

pub fn randomize(frame: &mut Frame, args: &Args) -> Result<Value> {
    let seed = args.get(0)?;
    if !is_secure(args, 1)? {
        frame.context.randomized = Some(seeded::start(seed));
    }
    fraction(frame, args, 1).map(Value::from)
}

pub fn range(frame: &mut Frame, args: &Args) -> Result<Value> {
    let (a, b): (f64, f64) = args.unpack()?;
    let (low, high) = (a.min(b).trunc(), a.max(b).trunc());
    Ok((low + (fraction(frame, args, 2)? * (high - low + 1.0)).floor()).into())
}
