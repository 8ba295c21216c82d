//! Values as text: `writeDump` for people, and `serialize` for `evaluate`.

mod serialize;
mod show;

use super::{Builtin, builtin, keyword};
use crate::diagnostic::{Diagnostic, Severity};
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Error, Result, Value};

pub use show::View;

/// Those of `cfdump` too. A dump is plain text, so `expand`, `metaInfo` and `showUDFs` have nothing
/// to fold away.
pub const PARAMETERS: &[&str] = &[
    "var", "expand", "format", "hide", "keys", "label", "metaInfo", "output", "show", "showUDFs",
    "top", "abort", "eval",
];

pub const FUNCTIONS: &[Builtin] = &[
    builtin("writeDump", &[], PARAMETERS, dump),
    builtin("dump", &[], PARAMETERS, dump),
    builtin("serialize", &["object"], &[], |frame, args| {
        serialize::serialize(frame, args.value(0)).map(Value::from)
    }),
];

pub fn dump(frame: &mut Frame, args: &Args) -> Result<Value> {
    let mut label: Option<Text> = args.named("label")?;
    let value = match args.named::<Option<Text>>("eval")? {
        Some(path) => {
            label.get_or_insert_with(|| path.clone());
            frame.require_path(&path)?
        }
        None => args.value(0).clone(),
    };
    let label = label.filter(|label| !label.is_empty()).map(|label| format!("{label}: "));
    let text = label.unwrap_or_default() + &view(args)?.show(&value);
    let output: Text = args.named("output")?;
    match &*keyword(&output) {
        "" | "browser" => frame.write(&as_html(&text, &keyword(&args.named::<Text>("format")?)))?,
        "console" | "debug" => {
            frame.host().report(Diagnostic::new(Severity::Note, text).code("dump"))
        }
        "false" => {}
        _ => return Err(Error::unsupported(format!("a dump to the file [{output}]"))),
    }
    if args.named("abort")? { Err(Error::abort()) } else { Ok(Value::Null) }
}

fn view(args: &Args) -> Result<View> {
    let most =
        |name| Ok::<_, Error>(args.named::<Option<f64>>(name)?.map_or(usize::MAX, |n| n as usize));
    let keys = |name| {
        let list: Text = args.named(name)?;
        let keys = list.split(',').map(str::trim).filter(|key| !key.is_empty() && *key != "all");
        Ok::<_, Error>(keys.map(Text::from).collect())
    };
    Ok(View { top: most("top")?, keys: most("keys")?, only: keys("show")?, hidden: keys("hide")? })
}

/// Even a text dump lands in a page, where a visitor's words must not become markup.
fn as_html(text: &str, format: &str) -> String {
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    if format == "text" { escaped + "\n" } else { format!("<pre>{escaped}</pre>\n") }
}
