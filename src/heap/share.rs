//! The walk that marks all that a value reaches, and the wrapper that then lets it cross threads.

use std::any::Any;
use std::collections::VecDeque;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use indexmap::IndexMap;
use smallvec::{Array, SmallVec};

use super::{Guarded, Ref, Str};

/// A value that can be made safe for other threads. Implement it with [`shareable!`].
///
/// # Safety
///
/// `mark` must pass the marker to each field that is not `Send` and `Sync`, and must do nothing else.
pub unsafe trait Share {
    fn mark<'a>(&'a self, marker: &mut Marker<'a>);

    /// Marks all that this reaches as shared.
    #[inline]
    fn share(&self)
    where
        Self: Sized,
    {
        let mut marker = Marker { pending: Vec::new() };
        self.mark(&mut marker);
        if !marker.pending.is_empty() {
            marker.finish();
        }
    }
}

/// A walk in progress. It keeps a list and does not recurse, since values nest to any depth.
pub struct Marker<'a> {
    /// The contents of allocations that it has marked.
    pub(super) pending: Vec<&'a dyn Share>,
}

impl Marker<'_> {
    #[inline(never)]
    fn finish(mut self) {
        while let Some(contents) = self.pending.pop() {
            contents.mark(&mut self);
        }
    }
}

/// Implements [`Share`], given every field of a struct or of an enum's variants, or else a list of
/// types that are `Send` and `Sync` as they are.
macro_rules! shareable {
    (struct $name:ident { $($field:ident),* }) => {
        $crate::heap::shareable!(@patterns $name: Self { $($field: $field),* },);
    };
    (enum $name:ident { $($variant:ident { $($field:tt: $part:ident),* }),* }) => {
        $crate::heap::shareable!(@patterns $name: $(Self::$variant { $($field: $part),* },)*);
    };
    (thread_safe $($name:ty),*) => {$(
        // SAFETY: the bound shows that there is nothing to mark.
        #[allow(unsafe_code)]
        unsafe impl $crate::heap::Share for $name where $name: Send + Sync {
            #[inline(always)]
            fn mark<'a>(&'a self, _: &mut $crate::heap::Marker<'a>) {}
        }
    )*};
    (@patterns $name:ident: $($($path:ident)::+ { $($field:tt: $part:ident),* },)*) => {
        // SAFETY: the match compiles only if it names every field, and each of them is `Share`.
        #[allow(unsafe_code)]
        unsafe impl $crate::heap::Share for $name {
            #[inline]
            fn mark<'a>(&'a self, marker: &mut $crate::heap::Marker<'a>) {
                match *self {
                    $($($path)::+ { $($field: ref $part),* } => {
                        $($crate::heap::Share::mark($part, marker);)*
                    })*
                }
            }
        }
    };
}
pub(crate) use shareable;

shareable!(thread_safe bool, u8, u32, u64, usize, &'static str, Box<dyn Any + Send + Sync>);

macro_rules! share_generic {
    ($(<$($parameter:ident: [$($bound:tt)*]),*> $name:ty => |$this:pat, $marker:pat_param| $mark:expr;)*) => {$(
        // SAFETY: each of these hands on the marker to all that it holds, or is bound to hold only
        // what is `Send` and `Sync`.
        unsafe impl<$($parameter: $($bound)*),*> Share for $name {
            #[inline]
            fn mark<'a>(&'a self, $marker: &mut Marker<'a>) {
                let $this = self;
                $mark
            }
        }
    )*};
}

share_generic! {
    <T: [Share]> Guarded<T> => |this, marker| this.mark_container(marker);
    <T: [Share]> Ref<T> => |this, marker| if this.own_count().mark_shared(|| 1) {
        marker.pending.push(&**this);
    };
    <N: [Send + Sync]> Str<N> => |this, _| _ = this.own_count().mark_shared(|| 1);
    <T: [Send + Sync]> Arc<T> => |_, _| ();
    <T: [Share]> Box<T> => |this, marker| T::mark(this, marker);
    <T: [Share]> Option<T> => |this, marker| this.iter().for_each(|it| it.mark(marker));
    <T: [Share]> Vec<T> => |this, marker| this.iter().for_each(|it| it.mark(marker));
    <T: [Share]> VecDeque<T> => |this, marker| this.iter().for_each(|it| it.mark(marker));
    <A: [Array<Item: Share>]> SmallVec<A> => |this, marker| this.iter().for_each(|it| it.mark(marker));
    <A: [Share], B: [Share]> (A, B) => |(a, b), marker| {
        a.mark(marker);
        b.mark(marker);
    };
    <K: [Share], V: [Share], S: [Send + Sync]> IndexMap<K, V, S> => |this, marker| for (key, value) in this {
        key.mark(marker);
        value.mark(marker);
    };
}

/// A value that has been shared, and so may cross threads.
#[derive(PartialEq, Eq, Hash)]
pub struct Shared<T>(pub(super) T);

// SAFETY: all that it reaches has been marked, and only an `Edit` can add to that.
unsafe impl<T> Send for Shared<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Shared<T> {}

impl<T: Share> Shared<T> {
    #[inline]
    pub fn new(value: T) -> Self {
        value.share();
        Self(value)
    }
}

impl<T> Shared<T> {
    pub fn into_inner(self) -> T {
        self.0
    }
}

/// It shares again, since a `clone` may make new allocations.
impl<T: Share + Clone> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self::new(self.0.clone())
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Share + Default> Default for Shared<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: fmt::Debug> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
