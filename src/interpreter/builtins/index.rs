//! Finding built-ins by name, and by the member names that call them.

use std::sync::LazyLock;

use compact_str::CompactString;
use foldhash::HashMap;
use indexmap::IndexMap;

use super::{Builtin, FAMILIES, Member, Receiver, all};
use crate::syntax::tree::Binding;
use crate::text::Name;
use crate::value::{Error, Value};

/// The forms that one member name has, one for each kind of receiver at most.
type Forms = smallvec::SmallVec<[(&'static Builtin, &'static Member); 2]>;

static MEMBERS: LazyLock<IndexMap<CompactString, Forms, foldhash::fast::RandomState>> =
    LazyLock::new(|| {
        let mut members = IndexMap::<_, Forms, _>::default();
        for (builtin, member) in
            all().flat_map(|builtin| builtin.members.iter().map(move |member| (builtin, member)))
        {
            members.entry(upper(member.name)).or_default().push((builtin, member));
        }
        members
    });

fn upper(name: &str) -> CompactString {
    let mut name = CompactString::from(name);
    name.make_ascii_uppercase();
    name
}

/// A binding holds the family in its high byte and the place in that family in its low byte.
pub fn bind_function(name: &Name) -> Binding {
    static FUNCTIONS: LazyLock<HashMap<CompactString, u16>> = LazyLock::new(|| {
        let families = FAMILIES.iter().zip(0..).flat_map(|((_, family), high)| {
            family.iter().zip(0..=u8::MAX).map(move |(builtin, low)| {
                (upper(builtin.signature.name), u16::from_be_bytes([high, low]))
            })
        });
        families.collect()
    });
    FUNCTIONS.get(name.key.as_str()).copied()
}

#[inline(always)]
pub fn function(binding: u16) -> &'static Builtin {
    let [family, place] = binding.to_be_bytes().map(usize::from);
    &FAMILIES[family].1[place]
}

pub fn bind_member(name: &Name) -> Binding {
    MEMBERS.get_index_of(name.key.as_str()).map(|index| index as u16)
}

/// The form for this receiver. A simple value may also use that of another simple type.
#[inline]
pub fn member(binding: u16, receiver: &Value) -> Option<(&'static Builtin, &'static Member)> {
    let forms = &MEMBERS[usize::from(binding)];
    let form = |kind| forms.iter().copied().find(|(_, member)| member.receiver == kind);
    form(Receiver::of(receiver)?).or_else(|| match receiver {
        Value::Struct(arguments) if arguments.is_arguments() => form(Receiver::Array),
        Value::Text(_) if receiver.is_numeric() => form(Receiver::Number),
        Value::Text(_) => form(Receiver::Date).filter(|_| receiver.as_date().is_some()),
        Value::Number(_) => form(Receiver::String),
        _ => None,
    })
}

/// Whether this is one of Lucee's functions, or one of the Java methods that its values have. To
/// call one of those that is not declared here is unsupported, where any other name is the page's error.
pub fn is_left_out(name: &str) -> bool {
    include_str!("lucee_names.txt")
        .split_ascii_whitespace()
        .any(|known| known.eq_ignore_ascii_case(name))
}

#[cold]
pub fn missing_member(receiver: &Value, name: &Name) -> Error {
    let kind = receiver.type_name();
    if receiver.is_null() {
        return Error::expression(format!("can't call method [{name}] on object, object is null"));
    }
    if is_left_out(&format!("{kind}{name}")) || is_left_out(&format!(".{name}")) {
        return Error::unsupported(format!("the member function [{name}] of a {kind}"));
    }
    let members = all().flat_map(|builtin| builtin.members);
    let known = members.filter(|member| Some(member.receiver) == Receiver::of(receiver));
    let kind = if kind == "Number" { "Numeric" } else { kind };
    Error::expression(format!("The function [{name}] does not exist in the {kind}."))
        .suggest(&name.key, known.map(|member| member.name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_declaration_is_the_one_that_its_names_find() {
        for builtin in all() {
            let name = builtin.signature.name;
            let found = bind_function(&Name::new(name)).map(function);
            assert!(found.is_some_and(|found| std::ptr::eq(found, builtin)), "{name}");
        }
        for (name, forms) in MEMBERS.iter() {
            let receivers: foldhash::HashSet<_> =
                forms.iter().map(|(_, form)| form.receiver).collect();
            assert_eq!(receivers.len(), forms.len(), "{name}");
        }
    }
}
