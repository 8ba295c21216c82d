<cfscript>
include "../show.cfm";

show(urlEncodedFormat("a b-c_d.e*f~g+é/"));
show(urlEncodedFormat("é", "iso-8859-1"));
show(urlEncodedFormat("a%20b", "utf-8", false));
show(urlEncodedFormat("a b%20", "utf-8", false));
show(urlEncodedFormat("a-b+c", "utf-8", false));
show(urlEncode("a b-c_d.e*f~g+é/"));
show(urlDecode("a+b%20%C3%A9"));
show(urlDecode("%E9", "iso-8859-1"));
showError(() => urlDecode("100%"));
showError(() => urlDecode("%zz%41"));
showError(() => urlDecode("%zz", "utf-8", true));
show(urlDecode("é%41"));
showError(() => urlDecode("%u00e9"));
show("a b".urlEncodedFormat());

show(htmlEditFormat("<a href=""x"">'&amp;é€#chr(13)##chr(10)#"));
show(htmlEditFormat("é€<", 4));
show(htmlEditFormat("é€<", 3.2));
show(htmlCodeFormat("<é>"));
show(xmlFormat("<a b='c'>""&é"));
show(jsStringFormat("a'b""c\d/<#chr(10)##chr(9)#é"));
</cfscript>
