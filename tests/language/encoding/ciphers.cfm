<cfscript>
include "../show.cfm";

show(encrypt("héllo world", "key"));
show(encrypt("hello", "a much longer secret é", "CFMX_COMPAT", "hex"));
show(encrypt("hello", "ab", "cfmx_compat", "base64"));
show(encrypt("a", ""));
show(encrypt("", "k"));
show(encrypt(repeatString("ab", 40), "key"));
show(decrypt(encrypt(repeatString("é", 40), "key"), "key"));
show(encryptBinary(toBinary("YWJj"), "key"));

show(encrypt("hello", "MTIzNDU2Nzg5MDEyMzQ1Ng==", "AES", "base64"));
show(encrypt("hello", "MTIzNDU2Nzg5MDEyMzQ1Ng==", "AES"));
show(encrypt("hello", "MTIzNDU2Nzg5MDEyMzQ1NjEyMzQ1Njc4OTAxMjM0NTY=", "aes/ecb/pkcs5padding", "hex"));
show(encrypt("hello", "MTIzNDU2Nzg5MDEyMzQ1Ng==", "AES/CBC/PKCS5Padding", "hex", toBinary("MTIzNDU2Nzg5MDEyMzQ1Ng==")));
show(encrypt("hello", "MTIzNDU2Nzg5MDEyMzQ1Ng==", "AES/CBC/PKCS5Padding", "hex", "1234567890123456"));
show(len(encrypt("hello", "MTIzNDU2Nzg5MDEyMzQ1Ng==", "AES/CBC/PKCS5Padding", "hex")));
show(decrypt(encrypt("é", "MTIzNDU2Nzg5MDEyMzQ1Ng==", "AES/CBC/PKCS5Padding"), "MTIzNDU2Nzg5MDEyMzQ1Ng==", "AES/CBC/PKCS5Padding"));
show(decrypt(encrypt("é", "MTIzNDU2Nzg5MDEyMzQ1Ng==", "AES", "hex"), "MTIzNDU2Nzg5MDEyMzQ1Ng==", "AES", "hex"));
showErrorType(() => decrypt("00000000000000000000000000000000", "MTIzNDU2Nzg5MDEyMzQ1Ng==", "AES", "hex"));
showError(() => decrypt("00", "MTIzNDU2Nzg5MDEyMzQ1Ng==", "AES", "hex"));
showError(() => encrypt("a", "MTIzNDU2Nzg5MDEyMzQ1Ng==", "AES/CBC/PKCS5Padding", "hex", toBinary("YQ==")));
show(decryptBinary(encryptBinary(toBinary("YWJj"), "MTIzNDU2Nzg5MDEyMzQ1Ng==", "AES"), "MTIzNDU2Nzg5MDEyMzQ1Ng==", "AES"));
show(len(generateSecretKey("AES")));
show(len(generateSecretKey("AES", 128)));
show(len(generateSecretKey("aes", 192)));
showError(() => generateSecretKey("AES", 100));
show(binaryDecode(binaryEncode(toBinary("YWJjZA=="), "uu"), "uu"));
</cfscript>
