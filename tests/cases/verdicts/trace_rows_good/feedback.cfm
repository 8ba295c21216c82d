<cfscript>
reference = createUUID();
queryExecute("INSERT INTO feedback VALUES (:r, :b, :t)", { r: reference, b: form.text, t: dateTimeFormat(now(), "yyyy-mm-dd HH:nn:ss") });
application.lastHeard = now();
cfheader(name = "X-Trace", value = reference);
cfcookie(name = "feedback", value = reference);
writeOutput(serializeJSON({ "reference": reference, "at": getTickCount() }));
</cfscript>
