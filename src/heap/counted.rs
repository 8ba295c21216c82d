//! Cloning and dropping an enum of counted pointers without asking which of them it holds.
//!
//! Both then take a few instructions. Derived, each is a call and a jump on the variant.

use super::{Count, Ref, Str};

/// Plain data, or one counted pointer. Implement it with [`counted!`].
///
/// # Safety
///
/// A copy of the bits must be a clone, once the count that `count` gives, if any, has one holder more.
pub unsafe trait Counted {
    fn count(&self) -> Option<&Count>;
}

macro_rules! counted_pointers {
    ($($pointer:ident),*) => {$(
        // SAFETY: it is a pointer to this count, and nothing more.
        unsafe impl<T> Counted for $pointer<T> {
            #[inline(always)]
            fn count(&self) -> Option<&Count> {
                Some(self.own_count())
            }
        }
    )*};
}

counted_pointers!(Ref, Str);

#[inline(always)]
pub fn clone<T: Counted>(value: &T) -> T {
    let count = value.count();
    // SAFETY: this is what `Counted` promises, and the copy is counted at once.
    let copy = unsafe { std::ptr::read(value) };
    if let Some(count) = count {
        count.retain();
    }
    copy
}

/// Drops the value, with no call unless it is freed or shared.
#[inline(always)]
pub fn discard<T: Counted>(value: T) {
    if value.count().is_none_or(Count::try_release_cheaply) {
        std::mem::forget(value);
    }
}

/// Implements [`Counted`] and [`Share`](super::Share): for a wrapper of one counted pointer, as in
/// `counted!(Text)`, or for an enum, given its variants that hold one and then those that are `Copy`.
macro_rules! counted {
    ($wrapper:ident) => {
        $crate::heap::counted!(@patterns $wrapper: [Self] []);
    };
    (enum $name:ident { $($pointer:ident),*; $($plain:ident $(($data:ident))?),* }) => {
        $crate::heap::counted!(
            @patterns $name: [$(Self::$pointer),*] [$(Self::$plain { $(0: $data)? }),*]
        );
    };
    (@patterns $name:ident:
        [$($($pointer:ident)::+),*] [$($($plain:ident)::+ { $(0: $data:ident)? }),*]
    ) => {
        $crate::heap::shareable!(
            @patterns $name: $($($pointer)::+ { 0: pointer },)* $($($plain)::+ { $(0: $data)? },)*
        );

        // SAFETY: the patterns compile only if each variant is `Copy` or is one `Counted` field.
        #[allow(unsafe_code, unreachable_patterns)]
        unsafe impl $crate::heap::Counted for $name {
            #[inline(always)]
            fn count(&self) -> Option<&$crate::heap::Count> {
                // Two matches compile to one comparison, where a single one would be a jump.
                $(if let $($plain)::+ { $(0: $data)? } = *self {
                    $(let _copied = $data;)?
                    return None;
                })*
                match self {
                    $($($pointer)::+(pointer) => $crate::heap::Counted::count(pointer),)*
                    _ => unreachable!(),
                }
            }
        }
    };
}
pub(crate) use counted;
