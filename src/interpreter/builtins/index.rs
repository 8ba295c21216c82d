//! Finding built-ins by name, and by the member names that call them.

use std::sync::LazyLock;

use compact_str::CompactString;
use foldhash::HashMap;
use indexmap::IndexMap;

use super::{Builtin, FAMILIES, Member, Receiver};
use crate::syntax::tree::Binding;
use crate::text::Name;
use crate::value::{Error, Value};

/// A built-in, and one of its member forms.
#[derive(Clone, Copy)]
pub struct Form {
    pub builtin: &'static Builtin,
    pub member: &'static Member,
    /// A bit for each number of arguments that can simply follow the receiver.
    plain_counts: u8,
}

impl Form {
    fn new(builtin: &'static Builtin, member: &'static Member) -> Self {
        let is_plain =
            |&count: &usize| member.position == 0 && builtin.signature.accepts(count + 1);
        Self {
            builtin,
            member,
            plain_counts: (0..8).filter(is_plain).map(|count| 1 << count).sum(),
        }
    }

    #[inline(always)]
    pub fn takes_plainly(&self, count: usize) -> bool {
        self.plain_counts >> count & 1 == 1
    }
}

/// The forms of one name, by [`Receiver`].
type Forms = [Option<Form>; Receiver::COUNT];

static MEMBERS: LazyLock<IndexMap<CompactString, Forms, foldhash::fast::RandomState>> =
    LazyLock::new(|| {
        // Room for about as many as there are, which spares start-up the growing.
        let mut members = IndexMap::<_, Forms, _>::with_capacity_and_hasher(448, <_>::default());
        for form @ Form { member, .. } in forms() {
            members.entry(upper(member.name)).or_default()[member.receiver as usize] = Some(form);
        }
        members
    });

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    FUNCTIONS.iter().copied()
}

fn forms() -> impl Iterator<Item = Form> {
    all().flat_map(|builtin| builtin.members.iter().map(move |member| Form::new(builtin, member)))
}

/// Every built-in, by its binding.
static FUNCTIONS: [&Builtin; count()] = {
    let (mut functions, mut family, mut next) = ([&FAMILIES[0].1[0]; count()], 0, 0);
    while family < FAMILIES.len() {
        let mut rest = FAMILIES[family].1;
        while let [builtin, others @ ..] = rest {
            (functions[next], rest) = (builtin, others);
            next += 1;
        }
        family += 1;
    }
    functions
};

const fn count() -> usize {
    let (mut rest, mut count) = (FAMILIES, 0);
    while let [(_, family), others @ ..] = rest {
        (rest, count) = (others, count + family.len());
    }
    count
}

fn upper(name: &str) -> CompactString {
    let mut name = CompactString::from(name);
    name.make_ascii_uppercase();
    name
}

pub fn bind_function(name: &Name) -> Binding {
    static BINDINGS: LazyLock<HashMap<CompactString, u16>> = LazyLock::new(|| {
        let names = FUNCTIONS.iter().map(|builtin| upper(builtin.signature.name));
        names.zip(0..u16::MAX).collect()
    });
    BINDINGS.get(name.key.as_str()).copied()
}

#[inline(always)]
pub fn function(binding: u16) -> &'static Builtin {
    FUNCTIONS[usize::from(binding)]
}

pub fn bind_member(name: &Name) -> Binding {
    MEMBERS.get_index_of(name.key.as_str()).map(|index| index as u16)
}

/// The form for this receiver. A simple value may also use that of another simple type.
#[inline(always)]
pub fn member(binding: u16, receiver: &Value) -> Option<&'static Form> {
    let forms = &MEMBERS[usize::from(binding)];
    forms[Receiver::of(receiver)? as usize].as_ref().or_else(|| borrowed_form(forms, receiver))
}

#[cold]
fn borrowed_form<'f>(forms: &'f Forms, receiver: &Value) -> Option<&'f Form> {
    let form = |kind: Receiver| forms[kind as usize].as_ref();
    match receiver {
        Value::Struct(arguments) if arguments.is_arguments() => form(Receiver::Array),
        Value::Text(_) if receiver.is_numeric() => form(Receiver::Number),
        Value::Text(_) => form(Receiver::Date).filter(|_| receiver.as_date().is_some()),
        Value::Number(_) => form(Receiver::String),
        // It has these two of its own, from Java.
        Value::Timespan(_) => form(Receiver::String).filter(|Form { builtin, .. }| {
            !matches!(builtin.signature.name, "String.toString" | "String.equals")
        }),
        _ => None,
    }
}

/// Whether this is one of Lucee's functions, or one of the Java methods that its values have. To
/// call one of those that is not declared here is unsupported, where any other name is the page's error.
pub fn is_left_out(name: &str) -> bool {
    include_str!("lucee_names.txt").split_ascii_whitespace().any(|known| {
        // A star stands for the rest of the name, in the family of an extension.
        let stem = known.strip_suffix('*').and_then(|stem| Some((stem, name.get(..stem.len())?)));
        let (known, name) = stem.unwrap_or((known, name));
        known.eq_ignore_ascii_case(name)
    })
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
        let distinct: usize = MEMBERS.values().map(|forms| forms.iter().flatten().count()).sum();
        assert_eq!(distinct, forms().count(), "a member is declared twice for one receiver");
    }
}
