<cfscript>
include "../show.cfm";

show(trim("  a b #chr(9)##chr(10)#"));
show(trim(chr(1) & "a" & chr(160)));
show(trim(12));
show(lTrim("  a "));
show(rTrim("  a "));
show(" a ".trim());
show(lTrim(chr(1) & "a"));
show(rTrim("a" & chr(8195)));

show(lCase("AbÉ"));
show(uCase("abéß"));
show("a".uCase());
show(uCase(true));
show(lsLCase("AB"));
show(lsUCase("ab"));

show(ucFirst("hello big world"));
show(ucFirst("hello  big-world o'neil a.b (x)", true));
show(ucFirst("HELLO WORLD", true, true));
show(ucFirst("HELLO World", false, true));
show(ucFirst(""));
show(ucFirst("élan"));
show(ucFirst(" a#chr(9)#b ", true));
show(ucFirst("AB 1", false, true));

show(reverse("abé"));
show(reverse("a😀"));
show(reverse(123));
show(repeatString("ab", 3));
show(repeatString("ab", 0));
showError(() => repeatString("a", -1));
show(stringSort("hello World"));

show(lJustify("a", 3));
show(rJustify("a", 3));
show(cJustify("a", 4));
show(cJustify("abc", 2));
showError(() => lJustify("a", 0));
showError(() => rJustify("a", 0));
showErrorType(() => cJustify("a", 0));
showError(() => rJustify("a", -1));

show(stripCr("a#chr(13)##chr(10)#b"));
show(newLine());
show(trimWhiteSpace("  a #chr(9)# b #chr(10)# c#chr(9)# "));
show(paragraphFormat("a#chr(10)#b#chr(13)##chr(10)##chr(13)##chr(10)#c"));

show(wrap("the quick brown fox jumps", 10));
show(wrap("abcdefghijkl", 5));
show(wrap("a#chr(10)#b c d e", 4, true));
showErrorType(() => wrap("a", 0));
show(wrap("", 3));
show(wrap("abc def ", 3));

show(soundex("Robert"));
show(soundex("Ashcraft"));
show(soundex("Tymczak"));
show(soundex("Pfister"));
show(soundex(""));
show(soundex("a 1"));

show(de("a""b"));
show(de(""));
show(de("a##b"));
</cfscript>
