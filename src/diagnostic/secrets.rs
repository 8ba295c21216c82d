//! Keeps a password that is typed in the source out of the lines that reports, timelines and
//! baselines quote.

use std::sync::LazyLock;

use fancy_regex::Regex;

/// In each alternative, the one group is the secret.
const PATTERN: &str = r#"(?ix)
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

/// Replaces each byte of a password with a star, so that every span keeps its place.
pub fn mask(mut code: String) -> String {
    static SECRET: LazyLock<Regex> = LazyLock::new(|| Regex::new(PATTERN).expect("it is valid"));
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
}
