<cfscript>
	application.flags = deserializeJSON('{"search": true, "chat": false}');
</cfscript>
