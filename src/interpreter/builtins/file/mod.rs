//! Paths, and reading files and folders. Nothing here writes.

mod handle;
mod listing;

use std::fs::{self, Metadata};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

use super::encoding::Charset;
use super::{Builtin, builtin};
use crate::interpreter::{Args, Frame};
use crate::limits;
use crate::project::paths::{self, SLASHES};
use crate::text::Text;
use crate::value::{Array, Date, Error, Result, Struct, Value};

pub const FUNCTIONS: &[Builtin] = &[
    builtin(
        "directoryExists",
        &["path|absolute_path|absolutePath"],
        &["allowRealPath"],
        |frame, args| exists(frame, args, Path::is_dir),
    ),
    builtin(
        "directoryList",
        &["path|absolute_path|absolutePath"],
        &["recurse", "listInfo", "filter", "sort", "type"],
        listing::list,
    ),
    builtin("expandPath", &["relative_path|relativePath|path"], &[], expand),
    builtin("fileExists", &["source"], &["allowRealPath"], |frame, args| {
        exists(frame, args, Path::is_file)
    }),
    builtin("fileClose", &["file|fileObj"], &[], handle::close),
    builtin("fileIsEOF", &["file|fileObj"], &[], handle::is_at_end),
    builtin("fileOpen", &["file|filePath|source"], &["mode", "charset"], handle::open),
    builtin("fileReadLine", &["file|fileObj"], &[], handle::read_line),
    builtin("fileRead", &["file"], &["charsetOrBufferSize"], read),
    builtin("fileReadBinary", &["file|source|filePath|path"], &[], |frame, args| {
        contents(frame, args).map(Value::from)
    }),
    builtin("getCanonicalPath", &["path"], &[], canonical),
    builtin("getCurrentTemplatePath", &[], &[], |frame, _| Ok(shown(frame.template_path()))),
    builtin("getDirectoryFromPath", &["path"], &[], folder_part),
    builtin("getFileFromPath", &["path"], &[], name_part),
    builtin("getFileInfo", &["file|filePath|source"], &[], info),
    builtin("getTemplatePath", &[], &[], running_files),
    builtin("getTempDirectory", &[], &["unique|prefix"], temporary_folder),
];

fn shown(path: impl AsRef<Path>) -> Value {
    Value::from(&*path.as_ref().to_string_lossy())
}

/// The path without `.` and `..`, ending in a separator if the text that it came from did.
fn tidied(path: &Path, is_folder: bool) -> Value {
    let tidy = paths::normalize(path::absolute(path).as_deref().unwrap_or(path));
    shown(if is_folder { tidy.join("") } else { tidy })
}

fn expand(frame: &mut Frame, args: &Args) -> Result<Value> {
    let path = args.get::<Text>(0)?.replace('\\', "/");
    Ok(tidied(&frame.host().expand_path(&path), path.ends_with('/')))
}

/// The page, and then each file that has led from there to the running code.
fn running_files(frame: &mut Frame, _: &Args) -> Result<Value> {
    let places = frame.stack(frame.context.site).filter_map(|(span, _)| span.locate());
    let mut paths = Vec::from_iter(places.map(|at| at.source.path().to_owned()));
    paths.dedup();
    Ok(paths.into_iter().rev().map(shown).collect::<Array>().into())
}

fn canonical(_: &mut Frame, args: &Args) -> Result<Value> {
    let text: Text = args.get(0)?;
    let path = paths::real(text.as_str().as_ref()).unwrap_or_else(|_| text.as_str().into());
    Ok(tidied(&path, text.ends_with(SLASHES) || path.is_dir()))
}

fn temporary_folder(_: &mut Frame, args: &Args) -> Result<Value> {
    if args.value(0).as_bool() != Some(false) {
        return Err(Error::unsupported("making a folder with [getTempDirectory]"));
    }
    Ok(tidied(&std::env::temp_dir(), true))
}

fn folder_part(_: &mut Frame, args: &Args) -> Result<Value> {
    let path: Text = args.get(0)?;
    Ok(path.rfind(SLASHES).map_or(path::MAIN_SEPARATOR_STR, |last| &path[..=last]).into())
}

fn name_part(_: &mut Frame, args: &Args) -> Result<Value> {
    let path: Text = args.get(0)?;
    Ok(Value::from(match path.rsplit(SLASHES).next().unwrap_or_default() {
        name if name.ends_with("..") => ".",
        name if name.ends_with('.') => "",
        name => name,
    }))
}

/// What the first argument names: a path on disk, or else one from a mapping or the running file.
fn locate(frame: &Frame, args: &Args) -> Result<PathBuf> {
    let text = args.get::<Text>(0)?.replace('\\', "/");
    if text.contains("://") {
        return Err(Error::unsupported(format_args!("the URL [{text}] as a file")));
    }
    let path = Path::new(&text);
    Ok(if text.is_empty() || (path.is_absolute() && path.exists()) {
        path.into()
    } else if path.has_root() {
        frame.host().expand_path(&text)
    } else {
        frame.template_path().with_file_name(path)
    })
}

fn exists(frame: &Frame, args: &Args, test: fn(&Path) -> bool) -> Result<Value> {
    let path = match args.get(1)? {
        Some(false) => args.get::<Text>(0)?.as_str().into(),
        _ => locate(frame, args)?,
    };
    Ok((path.is_absolute() && test(&path)).into())
}

fn io_error(args: &Args, cause: &io::Error) -> Error {
    let path = args.value(0).to_text().unwrap_or_default();
    match cause.kind() {
        io::ErrorKind::NotFound => {
            Error::expression(format!("file or directory [{path}] does not exist"))
        }
        _ => Error::new("java.io.IOException", format!("cannot read [{path}]: {cause}")),
    }
}

fn contents(frame: &Frame, args: &Args) -> Result<Vec<u8>> {
    let path = locate(frame, args)?;
    let read = || {
        // A pipe or a device might never end.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let mut bytes = Vec::new();
        fs::File::open(&path)?.take(limits::TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let bytes = read().map_err(|cause| io_error(args, &cause))?;
    Error::check_bytes(bytes.len())?;
    Ok(bytes)
}

fn read(frame: &mut Frame, args: &Args) -> Result<Value> {
    match args.value(0) {
        Value::Object(_) => handle::read_some(args),
        _ => text(frame, args, 1).map(Value::from),
    }
}

/// A byte order mark outranks the character set, which is the argument at `charset`.
fn text(frame: &Frame, args: &Args, charset: usize) -> Result<Text> {
    let bytes = contents(frame, args)?;
    let (charset, mark) = match encoding_rs::Encoding::for_bom(&bytes) {
        Some((encoding, length)) => (Charset::Web(encoding), length),
        None => (Charset::of(args, charset)?, 0),
    };
    Ok(Text::from(&*charset.decode(&bytes[mark..])))
}

fn modified(metadata: &Metadata) -> Value {
    let time = metadata.modified().ok().and_then(|time| jiff::Timestamp::try_from(time).ok());
    time.map_or(Value::Null, |time| Date::from(time).into())
}

fn info(frame: &mut Frame, args: &Args) -> Result<Value> {
    let path = locate(frame, args)?;
    let metadata = path.metadata().map_err(|cause| io_error(args, &cause))?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_readable = metadata.is_file() || metadata.is_dir();
    Ok(Value::from(Struct::from([
        ("name", Value::from(&*name)),
        ("path", tidied(&path, false)),
        ("parent", tidied(&path.join(".."), false)),
        ("type", if metadata.is_dir() { "directory" } else { "file" }.into()),
        ("size", (metadata.len() as usize).into()),
        ("lastmodified", modified(&metadata)),
        ("canRead", (is_readable && fs::File::open(&path).is_ok()).into()),
        ("canWrite", (!metadata.permissions().readonly()).into()),
        ("isHidden", name.starts_with('.').into()),
    ])))
}
