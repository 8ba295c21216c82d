//! Keeps a secret that is typed in the source out of the lines that are quoted.

use std::sync::LazyLock;

use fancy_regex::Regex;

use super::is_secret_name;

/// What follows a name and gives it a value. In each alternative, the one group is that value.
const GIVEN: &str = r#"(?ix) ^
    (?: (?: ["']? \]? (?: \[ [^\]\n]{0,80} \] )* \s*
            (?: \?? : | !?=+ | \s (?: n?eq | is ) ) \s*
            (?: [\w.]+ \s* \?: \s*
              | (?: \{ | <cfqueryparam \s [^>]{0,80}? ) \s* value \s* [:=] \s* )?
          | ["']? (?: [\s,]+ \w+ \s* [:=] \s* ["']? \w+ ["']? )*?  # Other attributes
            [\s,]+ ["']? (?: default | value ) ["']? \s* [:=] \s*
          | (?<call> \s* \( | ["'] \s* , ) \s*
        )
        (?: "((?:[^"\n]|"")*)" | '((?:[^'\n]|'')*)' | (\d{4,}) )  # A small number is a count
      | = (?<option> [^\s"'&;]+ )
    )
"#;

/// In each alternative, the one group is the secret. Baseline files hold lines that were masked with
/// this, and would stop matching if it changed.
const PASSWORD: &str = r#"(?ix)
      (?: (?:password|passwd|pwd|secret|api_?key) \w* ["']? \]? \s*
          (?: : | !?=+ | \s (?: default \s* = | n?eq | is ) ) \s*
          (?: (?: \{ | <cfqueryparam \s [^>]*? ) \s* value \s* [:=] \s* )?
        | set \w* password \s* \( \s*
        | (?: (?:with|login|encrypted) \s+ password | identified \s+ by ) \s+  # SQL
      )
        (?: "((?:[^"\n]|"")*)" | '((?:[^'\n]|'')*)' | (\d+) )
    | <cfquery \s [^>]*? password= ([^\s"'>]+)  # An attribute without quotes
    | [?&;] (?:password|pwd) = ([^"'\n]+)       # A URL's option, in which a `&` may be unescaped
    | :// [^\s:/"']* : ([^\s"']+) @             # user:password@host
    | jdbc:oracle: \w+ : \w+ / ([^\s"']+) @
"#;

/// Replaces each byte of a secret with a star, so that every span keeps its place.
pub fn mask(code: String) -> String {
    static VALUE: LazyLock<Regex> = LazyLock::new(|| Regex::new(GIVEN).expect("it is valid"));
    let mut masked = mask_passwords(code.clone());
    let mut start = 0;
    for piece in code.split_inclusive(|c| !is_in_path(c)) {
        let (before, name) = (&code[..start], piece.trim_end_matches(|c| !is_in_path(c)));
        let end = start + name.len();
        start += piece.len();
        let found = is_secret_name(name).then(|| VALUE.captures(&code[end..]).ok()).flatten();
        let Some(found) = found.flatten() else { continue };
        let Some(value) = found.iter().flatten().last() else { continue };
        let is_given = match (found.name("call"), found.name("option")) {
            (Some(call), _) if call.as_str().ends_with('(') => is_setter(name),
            (Some(_), _) => before.rsplit_once('(').is_some_and(|(callee, _)| is_setter(callee)),
            (_, Some(_)) => before.ends_with(['?', '&']) || before.ends_with("&amp;"),
            _ => true,
        };
        // In `"key: " & key & "."`, what seems to be a string lies between two.
        let is_between = [" &", "& ", ");"].iter().any(|code| value.as_str().starts_with(code));
        if is_given && !is_between && !is_expression(value.as_str()) {
            let stars = "*".repeat(value.range().len());
            masked.replace_range(end + value.start()..end + value.end(), &stars);
        }
    }
    masked
}

fn is_in_path(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.')
}

/// Whether the code ends in the name of a function that stores its last argument.
fn is_setter(code: &str) -> bool {
    let name =
        code.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default().to_lowercase();
    let verb = name.trim_start_matches("struct").trim_start_matches("cache");
    ["set", "put", "insert", "update", "add"].iter().any(|start| verb.starts_with(start))
}

/// The part of [`mask`] that never changes.
pub fn mask_passwords(mut code: String) -> String {
    static SECRET: LazyLock<Regex> = LazyLock::new(|| Regex::new(PASSWORD).expect("it is valid"));
    // Compiling the pattern takes longer than most runs do.
    let lower = code.to_ascii_lowercase();
    if !["passw", "pwd", "secret", "apikey", "api_key", "identified", "@"]
        .iter()
        .any(|sign| lower.contains(sign))
    {
        return code;
    }
    for found in SECRET.captures_iter(lower.as_str()).flatten() {
        let secrets = found.iter().skip(1).flatten();
        for secret in secrets.filter(|secret| !is_expression(secret.as_str())) {
            code.replace_range(secret.range(), &"*".repeat(secret.range().len()));
        }
    }
    code
}

/// Such as `#form.password#`, which only says where the password is.
fn is_expression(text: &str) -> bool {
    text.len() > 2 && text.starts_with('#') && text.ends_with('#') && !text.contains(['"', '\''])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passwords_become_stars_and_all_else_stays() {
        for shown in [
            r#"<cfquery username="me" PassWord="*******" name="q">"#,
            r#"<cfquery name=q password=*******>"#,
            r#"{ "password": '*******', user: "me" }"#,
            r#"settings["dbPassword"] = "*******";"#,
            r#"<cfparam name="pwd" default="*******">"#,
            r#"if (form.password EQ "*******" || apiKey != '*******') mail.setPassword("*******");"#,
            r#"{ password: { value: "*******" }, clientSecret: "*******" }"#,
            r#"WHERE password = <cfqueryparam cfsqltype="varchar" value="*******">"#,
            r#"CREATE USER a WITH PASSWORD '*******'; CREATE USER b IDENTIFIED BY '*******'"#,
            r#"hint = 'Your password ' & getSecret("name") & ' is wrong';"#,
            r#"url = "jdbc:mysql://host/db?user=me&password=*******";"#,
            r#"url = "jdbc:postgresql://me:*******@host/db";"#,
            r##"login(password = form.password); <cfquery password="#secrets.db#">"##,
            r#"mail = "http://example.com:80/ me@example.com";"#,
        ] {
            assert_eq!(mask(shown.replace("*******", "hé&t/2")), shown);
        }
    }

    #[test]
    fn so_does_whatever_has_a_secret_name() {
        for shown in [
            r#"application.gateway.key = "*******"; monkey = "George"; tokenCount = "12345";"#,
            r#"{ token: "*******", "X-Api-Key": '*******', keyboard: "qwerty" }"#,
            r#"secrets["mail"] = "*******"; s["token"] = env.TOKEN ?: "*******";"#,
            r#"<cfparam name="url.token" type="string" default="*******">"#,
            r#"<cfhttpparam type="header" name="Authorization" value="*******">"#,
            r#"api.setToken("*******"); structInsert(s, "key", "*******"); getToken("a b", 1);"#,
            r#"url = "https://host/?access_token=*******&page=2"; token=next();"#,
            r##"tokens = 5; key = "#id#"; echo("key: " & key & "."); f("key", "plain");"##,
        ] {
            assert_eq!(mask(shown.replace("*******", "hé-t/2")), shown);
        }
    }
}
