<cfscript>
id = createUUID();
application.uploads[id] = { id: id, name: form.name, begun: now(), tick: getTickCount() };
application.lastBegun = now();
cfcookie(name = "upload", value = id);
cfheader(name = "X-Upload-Id", value = id);
writeOutput("Upload #id# began at #dateTimeFormat(now(), 'HH:nn:ss')#");
</cfscript>
