<cfinclude template="../show.cfm"><cfscript>
showError(() => { cgi.request_method = "POST"; });
showError(() => { cgi["extra"] = 1; });
showError(() => { cgi.request_method &= "!"; });
showError(() => structInsert(cgi, "extra", 1));
showError(() => structClear(cgi));
showError(() => structDelete(cgi, "request_method"));
showError(() => structAppend(cgi, { request_method: "PUT" }));
show([cgi.request_method, structFind(cgi, "extra")]);

for (copy in [structCopy(cgi), duplicate(cgi)]) {
    copy.request_method = "POST";
    show(copy.request_method);
}

showError(() => { server.os.name = "other"; });
showError(() => { server.coldfusion.productname = "other"; });

application action="update" cgiReadOnly=false;
cgi.request_method = "POST";
show(cgi.request_method);
</cfscript>
