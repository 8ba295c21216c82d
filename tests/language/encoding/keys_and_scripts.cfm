<cfinclude template="../show.cfm"><cfscript>
show(generatePBKDFKey("PBKDF2WithHmacSHA1", "pw", "salt", 10, 128));
show(generatePBKDFKey("PBKDF2WithHmacSHA256", "p" & chr(233), "salt"));
show(generatePBKDFKey("pbkdf2withhmacsha512", "pw", "salt", 3, 520));
showErrorType(() => generatePBKDFKey("rot13", "pw", "salt"));
show([hash("a", "SHA-512/256"), hash("a", "SHA-512/224")]);
show([toBinary("YQ===="), toBinary("YQ="), binaryDecode("YWI===", "base64")]);

for (value in ["a""b'c", 1.5, true, [1, "a", [2]], {"Bc": {d: 2}}, createDateTime(2020, 1, 2, 3, 4, 5)]) {
    show(toScript(value, "x"));
}
show(toScript([{}], "x", false, true));
</cfscript>
