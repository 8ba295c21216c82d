//! Conversion between text and bytes, escaping, and digests.

mod binary;
mod charset;
mod cipher;
mod digest;
mod entities;
mod markup;
mod script;
mod url;

use super::Receiver::String as Str;
use super::{Builtin, builtin};

pub(super) use crate::text::Charset;
pub(super) use binary::to_bytes;
pub(super) use markup::for_named as encode_for;

pub const FUNCTIONS: &[Builtin] = &[
    builtin(
        "binaryDecode",
        &["encoded_binary|encodedBinary|string|value", "binaryEncoding|encoding"],
        &["precise"],
        binary::decode,
    ),
    builtin("binaryEncode", &["binary|binaryData", "encoding"], &[], binary::encode),
    builtin("charsetDecode", &["encoded_binary|string|encodedBinary", "encoding"], &[], to_bytes),
    builtin("charsetEncode", &["binary|binaryData", "encoding"], &[], binary::to_text),
    builtin("decodeFromURL", &["string"], &[], url::decode).members(&[Str.member("decodeFromURL")]),
    builtin("decodeForHTML", &["string"], &[], markup::from_html)
        .members(&[Str.member("decodeForHTML")]),
    builtin("encodeForDN", &["string"], &["canonicalize"], markup::for_distinguished_name)
        .members(&[Str.member("encodeForDN")]),
    builtin("encodeForLDAP", &["string"], &["canonicalize"], markup::for_ldap)
        .members(&[Str.member("encodeForLDAP")]),
    builtin("encodeForXPath", &["string"], &["canonicalize"], markup::for_xpath)
        .members(&[Str.member("encodeForXPath")]),
    builtin("encodeForCSS", &["string"], &["canonicalize"], markup::for_css)
        .members(&[Str.member("encodeForCSS")]),
    builtin("encodeForHTML", &["string"], &["canonicalize"], markup::for_html)
        .members(&[Str.member("encodeForHTML")]),
    builtin("encodeForHTMLAttribute", &["string"], &["canonicalize"], markup::for_html_attribute)
        .members(&[Str.member("encodeForHTMLAttribute")]),
    builtin("encodeForJavaScript", &["string"], &["canonicalize"], markup::for_javascript)
        .members(&[Str.member("encodeForJavaScript")]),
    builtin("encodeForURL", &["string"], &["canonicalize"], url::for_url)
        .members(&[Str.member("encodeForURL")]),
    builtin("encodeForXML", &["string"], &["canonicalize"], markup::for_xml)
        .members(&[Str.member("encodeForXML")]),
    builtin("encodeForXMLAttribute", &["string"], &["canonicalize"], markup::for_xml)
        .members(&[Str.member("encodeForXMLAttribute")]),
    builtin(
        "encrypt",
        &["string", "key"],
        &["algorithm", "encoding", "IVorSalt", "iterations", "precise"],
        cipher::encrypt,
    )
    .members(&[Str.member("encrypt")]),
    builtin(
        "encryptBinary",
        &["bytes", "key"],
        &["algorithm", "IVorSalt", "iterations", "precise"],
        cipher::encrypt_binary,
    ),
    builtin(
        "decrypt",
        &["encrypted_string|encryptedString|string", "key"],
        &["algorithm", "encoding", "IVorSalt|IV|Salt", "iterations", "precise"],
        cipher::decrypt,
    ),
    builtin(
        "decryptBinary",
        &["binaryData|input", "key"],
        &["algorithm", "IVorSalt|IV|Salt|prefix", "iterations", "precise"],
        cipher::decrypt_binary,
    ),
    builtin(
        "generatePBKDFKey",
        &["algorithm", "passphrase|string", "salt"],
        &["iterations", "keySize"],
        digest::derive_key,
    ),
    builtin("generateSecretKey", &["algorithm"], &["keySize"], cipher::generate_key),
    builtin("esapiEncode", &["encodeFor|type", "string"], &["canonicalize"], markup::for_named),
    builtin("hash", &["input|string"], &["algorithm", "encoding", "numIterations"], digest::hash)
        .members(&[Str.member("hash")]),
    builtin("hash40", &["input"], &["algorithm", "encoding", "numIterations"], digest::legacy_hash),
    builtin("hmac", &["message", "key"], &["algorithm", "encoding|charset"], digest::hmac),
    builtin("htmlCodeFormat", &["string"], &["version"], markup::html_code),
    builtin("htmlEditFormat", &["string"], &["version"], markup::html_edit),
    builtin("jsStringFormat", &["string"], &[], markup::js_string),
    builtin("toBase64", &["strOrBin|string|BinaryData"], &["encoding"], binary::to_base64)
        .members(&[Str.member("toBase64")]),
    builtin("toBinary", &["data"], &["charset"], binary::to_binary),
    builtin(
        "toScript",
        &["cfvar", "javascriptvar"],
        &["outputFormat", "asFormat"],
        script::assignments,
    ),
    builtin("toString", &[], &["value", "encoding"], binary::to_string),
    builtin("urlDecode", &["string"], &["charset", "strict"], url::decode)
        .members(&[Str.member("urlDecode")]),
    builtin("urlEncode", &["string"], &["charset", "force"], url::form)
        .members(&[Str.member("urlEncode")]),
    builtin("urlEncodedFormat", &["string"], &["charset", "force"], url::strict)
        .members(&[Str.member("urlEncodedFormat")]),
    builtin("xmlFormat", &["string"], &[], markup::xml),
];
