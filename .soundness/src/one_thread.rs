//! What needs no second thread.

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use indexmap::IndexMap;

use crate::heap::{
    self, Edit, Guarded, Lockable, Ref, Share, Shared, Str, counted, field, shareable,
};

/// Whether a type meets a bound. An inherent constant hides that of a trait, where it applies.
macro_rules! meets {
    ($name:ty: $bound:path) => {{
        struct Probe<T>(PhantomData<T>);
        #[allow(dead_code)]
        trait Otherwise {
            const MEETS: bool = false;
        }
        impl<T> Otherwise for Probe<T> {}
        #[allow(dead_code)]
        impl<T: $bound> Probe<T> {
            const MEETS: bool = true;
        }
        Probe::<$name>::MEETS
    }};
}

const _: () = {
    assert!(meets!(Guarded<Vec<Ref<u32>>>: Share) && meets!(Shared<Ref<u32>>: Send));
    assert!(!meets!(Ref<u32>: Send) && !meets!(Ref<u32>: Sync) && !meets!(Str<()>: Send));
    assert!(!meets!(Ref<Rc<u32>>: Share) && !meets!(Guarded<Rc<u32>>: Share));
    assert!(!meets!(Str<Rc<u32>>: Share) && !meets!(Ref<std::cell::Cell<u32>>: Share));
    assert!(!meets!(Lockable<u32>: Share));
    assert!(!meets!(Edit<'static, Vec<Ref<u32>>>: std::ops::DerefMut));
    assert!(!meets!(heap::Writing<'static, Vec<Ref<u32>>>: std::ops::DerefMut));
};

enum Item {
    Nothing,
    Number(u32),
    Text(Str<()>),
    List(Guarded<VecDeque<Item>>),
}

counted!(enum Item { Text, List; Nothing, Number(number) });

struct Contents {
    list: VecDeque<Str<()>>,
    pairs: Vec<(Str<()>, Str<()>)>,
    map: Option<Box<IndexMap<u32, Str<()>>>>,
}

shareable!(struct Contents { list, pairs, map });

#[test]
fn every_way_to_store_shares_exactly_when_the_container_is_shared() {
    let stores: [fn(Edit<Contents>, Str<()>); _] = [
        |it, new| field!(it, Contents.list).push(new),
        |it, new| field!(it, Contents.list).insert(0, new),
        |it, new| drop(field!(it, Contents.list).splice(0..1, vec![new])),
        |it, new| field!(it, Contents.list).element(0).unwrap().rewrite(|old| *old = new),
        |it, new| field!(it, Contents.pairs).push(new, text()),
        |it, new| field!(it, Contents.pairs).push(text(), new),
        |it, new| field!(it, Contents.map).boxed().unwrap().insert(1, new),
        |mut it, new| {
            let store_and_fail = |it: &mut Contents| {
                it.list.push_back(new);
                std::panic::resume_unwind(Box::new(()))
            };
            catch_unwind(AssertUnwindSafe(|| it.rewrite::<()>(store_and_fail))).unwrap_err();
        },
    ];
    for (store, is_shared) in stores.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let contents = Contents { list: [text()].into(), pairs: vec![], map: Some(Box::default()) };
        let (container, new) = (Guarded::guard(contents), text());
        if is_shared {
            container.share();
        }
        store(container.write().edit(), new.clone());
        assert_eq!(new.is_shared(), is_shared);
    }
}

fn text() -> Str<()> {
    Str::new("text", 0, ())
}

#[test]
fn sharing_goes_round_a_cycle_once() {
    let (list, text) = (Guarded::guard(VecDeque::new()), text());
    list.open_private().unwrap().extend([Item::List(list.clone()), Item::Text(text.clone())]);
    list.share();
    assert!(text.is_shared() && list.open_private().is_none());
    let _unlocked = list.write().edit().rewrite(std::mem::take);
}

#[test]
fn a_clone_that_makes_a_new_allocation_is_shared_too() {
    struct Deep(Ref<u32>);
    counted!(Deep);
    impl Clone for Deep {
        fn clone(&self) -> Self {
            Self(Ref::new(*self.0))
        }
    }
    assert!(Shared::new(Deep(Ref::new(1))).clone().into_inner().0.identity().is_some());
}

#[test]
fn an_enum_is_counted_whatever_it_holds() {
    for is_shared in [false, true] {
        let list = Guarded::guard(VecDeque::new());
        for item in [Item::Nothing, Item::Number(1), Item::Text(text()), Item::List(list.clone())] {
            if is_shared {
                item.share();
            }
            let copy = heap::clone(&item);
            assert_eq!(list.holders(), if matches!(item, Item::List(_)) { 3 } else { 2 });
            [item, copy].into_iter().for_each(heap::discard);
        }
        assert_eq!(list.holders(), 1);
    }
}

#[test]
fn private_contents_are_opened_once_at_a_time() {
    let guarded = Guarded::guard(1);
    let mut first = guarded.write();
    assert!(guarded.clone().open_private().is_none());
    *first.edit() += 1;
    drop(first);
    assert_eq!(guarded.open_private().as_deref(), Some(&2));
}

#[test]
fn a_weak_pointer_to_a_private_value_stays_on_its_thread() {
    assert!(Ref::new(1_u32).downgrade().into_shared().is_err());
}

#[test]
fn text_of_every_short_length_is_copied_whole() {
    let letters: String = ('0'..='z').collect();
    for length in 0..40 {
        let (part, mut pushed) = (&letters[..length], String::with_capacity(20) + "é");
        heap::push_str(&mut pushed, part);
        assert_eq!(pushed.strip_prefix('é'), Some(part));
        assert_eq!(Str::pair("é", part, ()).as_str(), pushed);
    }
}

#[test]
fn only_a_sole_mortal_holder_changes_a_string() {
    let (mut string, mut model) = (Str::new("", 0, 7_u64), String::new());
    for size in 0..20 {
        let (tail, other) = ("é".repeat(size), string.clone());
        assert!(!string.try_push(&tail) && string.get_mut().is_none());
        drop(other);
        assert!(string.try_push(&tail));
        model.push_str(&tail);
        assert_eq!((string.as_str(), string.notes()), (model.as_str(), &7));
    }
    assert!(!Str::new("a", 8, ()).immortal().try_push("b"));
}

#[test]
#[should_panic = "strings are limited"]
fn room_that_overflows_is_refused() {
    Str::new("ab", usize::MAX, ());
}
