//! Functions that look at, or reach into, variables and components by name.

use super::Receiver::{Array, Date, Query, Struct as Structure};
use super::array::search::Case;
use super::{Builtin, Evaluation, builtin};
use crate::interpreter::actuals::Actuals;
use crate::interpreter::functions::Callee;
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Error, Result, Struct, Value};

pub const FUNCTIONS: &[Builtin] = &[
    builtin("isDefined", &["variableName|variable|value"], &[], |frame, args| {
        Ok(frame.find_path(&args.get::<Text>(0)?)?.is_some().into())
    }),
    builtin("isNull", &["object"], &[], |_, args| Ok(args.value(0).is_null().into()))
        .first_argument(Evaluation::Quiet),
    builtin("empty", &["variableName|variable"], &[], |frame, args| {
        let value = frame.find_path(&args.get::<Text>(0)?)?.unwrap_or_default();
        super::decision::is_empty(frame, &Args { values: &[value], ..*args })
    }),
    builtin("nullValue", &[], &[], |_, _| Ok(Value::Null)),
    builtin("getVariable", &["name"], &[], |frame, args| frame.require_path(&args.get::<Text>(0)?)),
    builtin("setVariable", &["name", "value"], &[], set_variable),
    builtin("duplicate", &["object|obj|variable_name"], &["deepCopy"], duplicate).members(&[
        Array.member("duplicate"),
        Structure.member("duplicate"),
        Query.member("duplicate"),
        Date.member("duplicate"),
    ]),
    builtin(
        "objectEquals",
        &["left|param1|clientObject", "right|param2|originalObject"],
        &["caseSensitive"],
        |_, args| {
            let case = if args.get(2)? { Case::Exact } else { Case::Any };
            Ok(case.same(args.value(0), args.value(1)).into())
        },
    )
    .members(&[Array.member("equals"), Structure.member("equals")]),
    builtin(
        "createObject",
        &["type|componentType"],
        &[
            "className|component|class",
            "context|bundleName|name|javaSettings",
            "delimiter|version|bundleVersion",
        ],
        create_object,
    ),
    builtin(
        "invoke",
        &["object|obj|cfcInstance|value|variable", "name|method|methodName|function|functionName"],
        &["arguments|args|params"],
        invoke,
    ),
    builtin("isInstanceOf", &["obj|value", "type"], &[], is_instance_of),
    builtin("getMetadata", &["object|value"], &["source"], |frame, args| {
        metadata(frame, args.value(0))
    })
    .members(&[
        Array.member("getMetadata"),
        Structure.member("getMetadata"),
        Query.member("getMetadata"),
    ]),
    builtin("getComponentMetadata", &["pathOrObject|pathOrCFC|path"], &[], component_metadata),
    builtin(
        "getComponentStaticScope",
        &["name|component|componentName|cfc"],
        &[],
        |frame, args| {
            let class = frame.class(&args.get(0)?, frame.context.site)?;
            Ok(Struct::clone(&class.blueprint.statics).into())
        },
    ),
    builtin("getFunctionCalledName", &[], &[], called_name),
    builtin("getFunctionList", &[], &[], |_, _| {
        Ok(super::all().map(|it| (it.signature.name, "".into())).collect::<Struct>().into())
    }),
];

fn set_variable(frame: &mut Frame, args: &Args) -> Result<Value> {
    let (path, value): (Text, Value) = args.unpack()?;
    frame.assign_path(&path, value.clone()).map(|()| value)
}

fn duplicate(_: &mut Frame, args: &Args) -> Result<Value> {
    match (args.value(0), args.get::<Option<bool>>(1)?) {
        (Value::Array(array), Some(false)) => {
            Ok(crate::value::Array::from(array.steady_vec()?).into())
        }
        (Value::Struct(structure), Some(false)) => {
            let copy = structure.empty_copy();
            super::structure::append(&copy, structure, true).map(|()| copy.into())
        }
        (value, _) => value.duplicate(),
    }
}

fn create_object(frame: &mut Frame, args: &Args) -> Result<Value> {
    if !args.value(2).is_null() {
        let class: Text = args.get(1)?;
        return Err(Error::unsupported(format!("loading [{class}] from a bundle or a path")));
    }
    match args.unpack::<(Text, Option<Text>)>()? {
        (kind, Some(path)) => create(frame, &kind, &path),
        (path, None) => create(frame, "component", &path),
    }
}

pub fn create(frame: &mut Frame, kind: &str, path: &Text) -> Result<Value> {
    if kind.eq_ignore_ascii_case("java") {
        return super::java::class(frame, path);
    }
    if !kind.eq_ignore_ascii_case("component") && !kind.eq_ignore_ascii_case("cfc") {
        return Err(Error::unsupported(format!("an object of the type [{kind}]")));
    }
    let site = frame.context.site;
    let class = frame.class(path, site)?;
    frame.construct(class, site).map(Value::from)
}

fn invoke(frame: &mut Frame, args: &Args) -> Result<Value> {
    let mut actuals = Actuals::default();
    actuals.spread(args.value(2))?;
    if let Some(index) =
        actuals.named.iter().position(|(name, _)| name.eq_ignore_ascii_case("argumentCollection"))
    {
        let (_, collection) = actuals.named.remove(index);
        actuals.spread(&collection)?;
    }
    invoke_on(frame, args.value(0), &args.get(1)?, actuals)
}

/// Calls a function by name: on a component, a new instance of a path, a struct, or this page.
pub(in crate::interpreter) fn invoke_on(
    frame: &mut Frame,
    object: &Value,
    name: &Text,
    actuals: Actuals,
) -> Result<Value> {
    let span = frame.context.site;
    let found = match object {
        Value::Component(this) => return frame.invoke_with(this, name, actuals, span),
        Value::Text(path) if !path.is_empty() => {
            let instance = create(frame, "component", path)?;
            return invoke_on(frame, &instance, name, actuals);
        }
        Value::Struct(functions) => functions.get(name),
        Value::Null | Value::Text(_) => frame.find_path(name)?,
        other => return Err(other.cannot_cast("component")),
    };
    let Some(Value::Function(function)) = &found else {
        return Err(Error::expression(format!("No matching function [{name}] found")));
    };
    frame.call_actuals(Callee { function, this: None, called_as: Some(name), span: &span }, actuals)
}

fn is_instance_of(_: &mut Frame, args: &Args) -> Result<Value> {
    let wanted: Text = args.get(1)?;
    let java_types: &[&str] = match args.value(0) {
        Value::Component(component) => {
            return Ok((component.class().is_a(&wanted)
                || wanted.eq_ignore_ascii_case("component"))
            .into());
        }
        Value::Object(object) => &[object.class()],
        Value::Text(_) => &["java.lang.String", "string"],
        Value::Number(_) => &["java.lang.Number", "java.lang.Double", "numeric"],
        Value::Bool(_) => &["java.lang.Boolean", "boolean"],
        Value::Date(_) => &["java.util.Date"],
        Value::Array(_) => &["java.util.List", "array"],
        Value::Struct(_) => &["java.util.Map", "struct"],
        _ => &[],
    };
    Ok(java_types.iter().any(|name| name.eq_ignore_ascii_case(&wanted)).into())
}

fn metadata(frame: &mut Frame, value: &Value) -> Result<Value> {
    match value {
        Value::Component(component) => frame.class_metadata(component.class()),
        Value::Function(function) => frame.function_metadata(function.definition()),
        Value::Query(query) => Ok(super::query::metadata(query).into()),
        Value::Struct(_) => Ok(Value::from(Struct::from([
            ("name", Value::from("lucee.runtime.type.StructImpl")),
            ("type", "ordered".into()),
            ("ordered", "ordered".into()),
        ]))),
        Value::Array(array) => Ok(Value::from(Struct::from([
            ("name", Value::from("lucee.runtime.type.ArrayImpl")),
            ("type", "unsynchronized".into()),
            ("datatype", "any".into()),
            ("dimensions", usize::from(array.dimensions()).into()),
        ]))),
        other => Err(Error::unsupported(format!("the metadata of a {}", other.type_name()))),
    }
}

fn component_metadata(frame: &mut Frame, args: &Args) -> Result<Value> {
    let Value::Text(path) = args.value(0) else { return metadata(frame, args.value(0)) };
    let class = frame.class(path, frame.context.site)?;
    frame.class_metadata(&class)
}

fn called_name(frame: &mut Frame, _: &Args) -> Result<Value> {
    let declared = || frame.call?.definition.name.as_ref().map(|name| &*name.spelled);
    Ok(frame
        .call
        .and_then(|call| call.called_as)
        .or_else(declared)
        .cloned()
        .unwrap_or_default()
        .into())
}
