//! What `this` in `Application.cfc`, or the attributes of `cfapplication`, say of a request.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::heap::Shared;
use crate::project::Mappings;
use crate::text::{Text, caseless_eq};
use crate::value::{Error, Result, Struct, Timespan, Value, date};

pub struct Settings {
    pub name: String,
    pub application_timeout: Duration,
    pub session_management: bool,
    pub session_timeout: Duration,
    pub request_timeout: Option<Duration>,
    pub mappings: Mappings,
    /// Everything that was set, as it was set.
    pub given: Shared<Vec<(Text, Value)>>,
}

impl Settings {
    /// Lucee's defaults.
    pub fn new(application_folder: Arc<Path>) -> Self {
        Self {
            name: String::new(),
            application_timeout: Duration::from_hours(24),
            session_management: true,
            session_timeout: Duration::from_mins(30),
            request_timeout: None,
            mappings: Mappings::new(application_folder),
            given: Shared::default(),
        }
    }

    /// Where a name comes twice, the later one counts.
    pub fn read(
        application_folder: Arc<Path>,
        root: &Path,
        mut given: Vec<(Text, Value)>,
    ) -> Result<Self> {
        given.retain(|(_, value)| !matches!(value, Value::Function(_) | Value::Null));
        let mut settings = Self::new(application_folder);
        for (name, value) in &given {
            let mut name = compact_str::CompactString::new(name);
            name.make_ascii_lowercase();
            match name.as_str() {
                "name" => settings.name = value.to_text()?.to_string(),
                "applicationtimeout" => {
                    settings.application_timeout = value.to_timespan()?.duration()
                }
                "sessionmanagement" => settings.session_management = value.to_bool()?,
                "sessiontimeout" => settings.session_timeout = value.to_timespan()?.duration(),
                "requesttimeout" => {
                    settings.request_timeout = Some(value.to_timespan()?.duration())
                }
                "mappings" => read_mappings(&mut settings.mappings, value, root)?,
                "componentpaths" => settings.mappings.component_folders = component_folders(value),
                name => refuse_if_unsupported(name, value)?,
            }
        }
        Ok(Self { given: Shared::new(given), ..settings })
    }

    pub fn get(&self, name: &str) -> Option<Value> {
        self.given.iter().rfind(|(key, _)| caseless_eq(key, name)).map(|(_, value)| value.clone())
    }

    pub fn is_on(&self, name: &str) -> Option<bool> {
        self.get(name)?.as_bool()
    }

    /// As `getApplicationSettings` gives them.
    pub fn to_struct(&self) -> Result<Struct> {
        let span = |timeout: Duration| Value::from(Timespan::from(timeout));
        let mapping = |(prefix, folder): (&str, &Path)| {
            (format!("/{prefix}"), folder.display().to_string().into())
        };
        let all = Struct::from([
            ("name", "".into()),
            ("applicationTimeout", span(self.application_timeout)),
            ("sessionManagement", self.session_management.into()),
            ("sessionTimeout", span(self.session_timeout)),
            ("clientManagement", false.into()),
            ("setClientCookies", true.into()),
            ("datasource", "".into()),
            ("datasources", Struct::new().into()),
        ]);
        self.given.iter().try_for_each(|(key, value)| all.set(key, value.clone()))?;
        all.set(&"mappings".into(), self.mappings.iter().map(mapping).collect::<Struct>())?;
        Ok(all)
    }
}

fn read_mappings(mappings: &mut Mappings, value: &Value, root: &Path) -> Result<()> {
    let targets = value.as_struct().ok_or_else(|| value.cannot_cast("struct"))?;
    mappings.clear();
    for (prefix, target) in targets.entries() {
        mappings.add(&prefix, &folder_in(target)?, root);
    }
    Ok(())
}

fn component_folders(setting: &Value) -> Vec<String> {
    let entries = match setting {
        Value::Array(entries) => entries.to_vec(),
        Value::Text(list) => list.split(',').map(Value::from).collect(),
        _ => vec![],
    };
    entries.into_iter().filter_map(|entry| Some(folder_in(entry).ok()?.to_string())).collect()
}

/// A folder is given as a path, or as a struct with a `physical` one.
fn folder_in(entry: Value) -> Result<Text> {
    let physical = entry.as_struct().and_then(|parts| parts.get(&"physical".into()));
    physical.unwrap_or(entry).to_text()
}

/// Refuses the settings that would make code mean something else than it does here. The others
/// belong to features that are refused when they are reached, or are the application's own keys.
fn refuse_if_unsupported(name: &str, value: &Value) -> Result<()> {
    let is = |words: &[&str]| {
        value.to_text().is_ok_and(|text| words.iter().any(|word| caseless_eq(&text, word)))
    };
    let supported = match name {
        "nullsupport"
        | "enablenullsupport"
        | "invokeimplicitaccessor"
        | "triggerdatamember"
        | "sessioncluster"
        | "precisemath" => value.as_bool() != Some(true),
        "typechecking" | "searchresults" => value.as_bool() != Some(false),
        "functionpaths" => matches!(value, Value::Array(paths) if paths.is_empty()) || is(&[""]),
        "regex" => setting_is(value, "engine", "perl") && setting_is(value, "type", "perl"),
        "serialization" => {
            setting_is(value, "serializeQueryAs", "row")
                && setting_is(value, "preserveCaseForStructKey", "true")
        }
        "localmode" => is(&["classic", "false", "update"]),
        "scopecascading" => is(&["standard"]),
        "locale" => is(&["en_US", "en-US", "English (US)", "English (United States)"]),
        "timezone" => value.to_text().is_ok_and(|name| is_system_zone(&name)),
        _ => true,
    };
    if supported {
        return Ok(());
    }
    Err(Error::unsupported(format_args!("the application setting [{name} = {}]", value.summary())))
}

/// Whether a group of settings leaves one of them at its default.
fn setting_is(group: &Value, name: &str, default: &str) -> bool {
    let value = group.as_struct().and_then(|group| group.get(&name.into()));
    value.is_none_or(|value| value.to_text().is_ok_and(|text| caseless_eq(&text, default)))
}

fn is_system_zone(name: &str) -> bool {
    let system = date::time_zone();
    let half_years = [1_767_225_600, 1_782_864_000].map(jiff::Timestamp::from_second);
    jiff::tz::TimeZone::get(name).is_ok_and(|zone| {
        half_years
            .iter()
            .flatten()
            .all(|&moment| zone.to_offset(moment) == system.to_offset(moment))
    })
}
