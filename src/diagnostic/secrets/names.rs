//! Which names say that they hold a secret. A doubtful name counts as one.

use heck::ToSnakeCase;

/// These count inside a word too, since CFML often has only `DBPASSWORD` for `dbPassword`.
const MARKS: &str = "password passwd pwd passphrase passcode secret token credential apikey \
    accesskey privatekey authorization authorisation jwt sessionid";

/// These count only at the end of a name: `dbPass` is a secret, and `passRate` is not.
const ENDINGS: &str = "pass pw pin otp cvv salt bearer cfid";

/// A name that ends so tells something about a secret, as `tokenCount` does.
const FACTS: &str = "count counter length len size total limit index name names type kind label \
    field column url path file prefix expiry expires expiration at time timeout ttl age attempts \
    left used remaining issued required enabled valid policy bucket";

/// Words that only look as if they named a secret.
const LOOKALIKES: &str = "secretar tokeniz tokenis monkey donkey turkey hockey jockey whiskey \
    lackey hotkey turnkey";

/// Keys that open nothing.
const PLAIN_KEYS: &str = "cache sort foreign lock struct partition";

/// Whether a name, or any part of a path such as `application.keys["mail"]`, says that it is a secret.
pub fn is_secret_name(name: &str) -> bool {
    let mut parts = name.rsplit(['.', '[', ']']).map(words).filter(|words| !words.is_empty());
    let Some(last) = parts.next() else { return false };
    let has_ending = match &last[..] {
        // On its own, it is more often the part of an application that signs users in.
        [_, .., word] if word == "auth" => true,
        [.., word] => is_among(ENDINGS, word),
        [] => false,
    };
    has_ending || is_secret(&last) || parts.any(|words| is_secret(&words))
}

fn words(name: &str) -> Vec<String> {
    let snake = name.to_snake_case();
    let words = snake.split(|c: char| !c.is_alphabetic());
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

fn is_secret(words: &[String]) -> bool {
    let is_fact = |last: &String| {
        let mut stems = FACTS.split(' ').filter_map(|fact| last.strip_suffix(fact));
        stems.any(|stem| {
            let singular = stem.strip_suffix('s').unwrap_or(stem);
            stem.is_empty() || MARKS.split(' ').any(|mark| singular.ends_with(mark))
        })
    };
    let is_marked = |(index, word): (usize, &String)| {
        let before = index.checked_sub(1).map_or("", |index| &words[index]);
        let owner = word.strip_suffix("key").or(word.strip_suffix("keys"));
        let owner = owner.map(|owner| if owner.is_empty() { before } else { owner });
        let has_any = |list: &str| list.split(' ').any(|part| word.contains(part));
        !has_any(LOOKALIKES)
            && (has_any(MARKS)
                || owner.is_some_and(|owner| !is_among(PLAIN_KEYS, owner))
                || (before, &**word) == ("session", "id"))
    };
    !words.last().is_some_and(is_fact) && words.iter().enumerate().any(is_marked)
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_known_by_the_words_of_its_name() {
        let names = "password passwd pwd passphrase secret token apiKey APIKEY DEMO_KEY key key2 \
            credentials Authorization Proxy-Authorization X-Api-Key X-Auth DBPASSWORD passwordHash \
            csrftoken STRIPEKEY API_KEY_PROD smtp_pass JSESSIONID session_id user[password] \
            application.gateway.key application.secrets.mail tokens[1] AWS_SECRET_ACCESS_KEY \
            passwordOfAccount";
        for name in names.split(' ') {
            assert!(is_secret_name(name), "{name}");
        }
    }

    #[test]
    fn other_names_are_not() {
        let names = "keyboard monkey MONKEYS keyword tokenCount TOKENCOUNT tokensLeft tokenizer \
            secretary passenger bypass passRate author auth cacheKey SORTKEY keyName shipping \
            password_length application.tokenCount.ann application.stock.A1 session.id  .";
        for name in names.split(' ') {
            assert!(!is_secret_name(name), "{name}");
        }
    }
}
