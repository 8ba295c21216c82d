//! The formats of text that `isValid` knows.

use std::sync::LazyLock;

use fancy_regex::Regex;

/// A test of whether all of a text matches the pattern, which is compiled when it is first used.
macro_rules! shaped {
    ($($part:literal),+) => {{
        static REGEX: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(concat!("^(?:", $($part),+, ")$")).expect("the pattern is valid")
        });
        |text: &str| REGEX.is_match(text.trim()).unwrap_or(false)
    }};
}

pub fn named(name: &str) -> Option<fn(&str) -> bool> {
    Some(match name {
        "creditcard" => is_card_number,
        "email" => is_email,
        "eurodate" => |text| is_date(text, |[day, month, year]| [year, month, day]),
        "usdate" => |text| is_date(text, |[month, day, year]| [year, month, day]),
        "guid" => shaped!("[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}"),
        "uuid" => shaped!("[[:xdigit:]]{8}(-[[:xdigit:]]{4}){2}-[[:xdigit:]]{16}|[[:xdigit:]]{32}"),
        "ssn" | "social_security_number" => shaped!("[0-9]{3}[-|][0-9]{2}[-|][0-9]{4}"),
        "telephone" | "phone" => shaped!(
            r"(\+?1?[ .-]?\(?[1-9][0-9]{2}\)?)?[ .-]?",
            r"[1-9][0-9]{2}[ .-]?[0-9]{4}( ?(x|ext\.?) ?[0-9]{1,5})?"
        ),
        "url" => shaped!(
            r"(?i)((https?|ftp|file)://([^\s/@]+@)?([a-z0-9]([a-z0-9.-]*[a-z0-9])?|\[[0-9a-f:.]+\])",
            r#"(:[0-9]*)?(/([^\s%?#*<>|"\\^`{}\[\]]|%[0-9a-f]{2})*)?"#,
            r#"|(mailto|news|urn):[^\s?#<>|"\\^`{}]+)([?#][^\s<>|"\\^`{}]*)?"#
        ),
        "variablename" => |text| text.split('.').all(is_identifier),
        "zipcode" | "zip" => shaped!("[0-9]{5}([- ][0-9]{4})?"),
        _ => return None,
    })
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn is_email(text: &str) -> bool {
    let address = text.trim().strip_suffix('>').and_then(|rest| rest.split_once('<'));
    let is_address = shaped!(
        r#"[^\s()<>@,;:\\".\[\]]+(\.[^\s()<>@,;:\\".\[\]]+)*"#,
        r"@([[:alnum:][^[:ascii:]]-]+\.)+[[:alnum:][^[:ascii:]]-]{2,}"
    );
    is_address(address.map_or(text, |(_name, address)| address))
}

fn is_date(text: &str, order: fn([i16; 3]) -> [i16; 3]) -> bool {
    let parts: Option<Vec<i16>> =
        text.trim().split(['/', '-', '.']).map(|p| p.parse().ok()).collect();
    let date = parts.and_then(|parts| {
        let [year, month, day] = order(parts.try_into().ok()?);
        jiff::civil::Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
    });
    date.is_some()
}

/// A number of a known issuer, whose Luhn check digit is right.
fn is_card_number(text: &str) -> bool {
    let digits = text.replace([' ', '-', ',', '_'], "");
    let has_issuer = shaped!(
        "4[0-9]{12}([0-9]{3})?|(5[1-5]|2[2-7])[0-9]{14}|3[47][0-9]{13}",
        "|3(0[0-5]|[68][0-9])[0-9]{11}|6011[0-9]{12}"
    );
    let weigh = |(place, digit): (usize, u32)| match digit * (1 + place as u32 % 2) {
        product @ 10.. => product - 9,
        product => product,
    };
    let values = digits.chars().rev().filter_map(|c| c.to_digit(10));
    has_issuer(&digits) && values.enumerate().map(weigh).sum::<u32>().is_multiple_of(10)
}
