<cfscript>
change = deserializeJSON(getHttpRequestData().content);
tries = 0;
do {
	if (++tries > 6) throw(message = "Too many edits at once");
	doc = application.store.checkOut();
	doc.tracks[change.track] = change.seconds;
	doc.seconds += change.seconds;
} while (!application.store.checkIn(doc));
writeOutput(serializeJSON({ "added": change.track }));
</cfscript>
