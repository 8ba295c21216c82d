//! `java.lang.System`: the clock, the environment and the properties.

use std::env::{self, consts};
use std::path::MAIN_SEPARATOR_STR;

use crate::concurrency;
use crate::value::{Date, Result, Struct, Value};

const LINE_SEPARATOR: &str = if cfg!(windows) { "\r\n" } else { "\n" };

pub(super) fn call(method: &str, values: &[Value]) -> Result<Option<Value>> {
    let find = |all: Struct, name: &Value| name.to_text().map(|name| all.get(&name));
    Ok(Some(match (method, values) {
        ("CURRENTTIMEMILLIS", []) => Date::now().millis().into(),
        ("NANOTIME", []) => (concurrency::now().as_nanos() as f64).into(),
        ("LINESEPARATOR", []) => LINE_SEPARATOR.into(),
        ("GETENV", []) => environment().into(),
        ("GETENV", [name]) => find(environment(), name)?.unwrap_or_default(),
        // Java would have these, so null would be a wrong answer.
        ("GETPROPERTY", [Value::Text(name), ..])
            if name.starts_with("java.") && !properties().contains(name) =>
        {
            return Ok(None);
        }
        ("GETPROPERTY", [name]) => find(properties(), name)?.unwrap_or_default(),
        ("GETPROPERTY", [name, default]) => find(properties(), name)?.unwrap_or(default.clone()),
        _ => return Ok(None),
    }))
}

pub fn environment() -> Struct {
    let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    env::vars_os().map(|(name, value)| (text(name), text(value).into())).collect()
}

/// Those that describe the machine. There is no Java here to have any of its own.
pub fn properties() -> Struct {
    let system = match consts::OS {
        "linux" => "Linux",
        "macos" => "Mac OS X",
        "windows" => "Windows",
        other => other,
    };
    let folder =
        |path: Option<std::path::PathBuf>| path.unwrap_or_default().display().to_string().into();
    Struct::from([
        ("file.encoding", Value::from("UTF-8")),
        ("file.separator", MAIN_SEPARATOR_STR.into()),
        ("java.io.tmpdir", folder(Some(env::temp_dir()))),
        ("line.separator", LINE_SEPARATOR.into()),
        ("os.arch", consts::ARCH.into()),
        ("os.name", system.into()),
        ("path.separator", if cfg!(windows) { ";" } else { ":" }.into()),
        ("user.dir", folder(env::current_dir().ok())),
        ("user.home", folder(env::home_dir())),
    ])
}
