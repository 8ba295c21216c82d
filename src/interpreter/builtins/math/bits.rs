//! Bit functions. As in Lucee, the masks work on 32 bits and the rest on 64.

use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Result, Value};

pub fn and(a: f64, b: f64) -> i64 {
    a as i64 & b as i64
}

pub fn or(a: f64, b: f64) -> i64 {
    a as i64 | b as i64
}

pub fn xor(a: f64, b: f64) -> i64 {
    a as i64 ^ b as i64
}

pub fn not(_: &mut Frame, args: &Args) -> Result<Value> {
    Ok((!args.get::<i64>(0)?).into())
}

pub fn shift_left(_: &mut Frame, args: &Args) -> Result<Value> {
    Ok(args.get::<i64>(0)?.wrapping_shl(shift(args)?).into())
}

pub fn shift_right(_: &mut Frame, args: &Args) -> Result<Value> {
    Ok((args.get::<i64>(0)?.cast_unsigned().wrapping_shr(shift(args)?).cast_signed()).into())
}

#[inline]
fn shift(args: &Args) -> Result<u32> {
    let count: i64 = args.get(1)?;
    u32::try_from(count).map_err(|_| {
        let why = format_args!("Invalid shift value [{count}], value must be a positive integer");
        args.invalid(1, why)
    })
}

pub fn mask_read(_: &mut Frame, args: &Args) -> Result<Value> {
    let (number, start, ones) = field(args, 1)?;
    Ok((number >> start & ones).into())
}

pub fn mask_clear(_: &mut Frame, args: &Args) -> Result<Value> {
    let (number, start, ones) = field(args, 1)?;
    Ok((number & !(ones << start)).into())
}

pub fn mask_set(_: &mut Frame, args: &Args) -> Result<Value> {
    let (number, start, ones) = field(args, 2)?;
    let bits = args.get::<i64>(1)? as i32 & ones;
    Ok((number & !(ones << start) | bits << start).into())
}

/// The number, the start that stands at `index`, and as many ones as the length after it says.
fn field(args: &Args, index: usize) -> Result<(i32, i64, i32)> {
    let number: f64 = args.get(0)?;
    if f64::from(number as i32) != number {
        let now: Text = args.get(0)?;
        return Err(args.invalid(0, format_args!("value [{now}] must be an integer.")));
    }
    let bit_count = |index| match args.get::<i64>(index)? {
        count @ 0..32 => Ok(count),
        other => Err(args.invalid(index, format_args!("must be between 0 and 31, now {other}"))),
    };
    Ok((number as i32, bit_count(index)?, !(-1 << bit_count(index + 1)?)))
}
