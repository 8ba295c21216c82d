<cfscript>
payloads = [];
for (s = 1; s <= 24; s++) { readings = []; for (r = 1; r <= 200; r++) readings.append({"at": r, "value": (s * r * 17) % 400, "ok": r % 15 != 0}); payloads.append(serializeJSON({"sensor": "s#s#", "readings": readings})); }
alarms = 0; total = 0;
for (pass = 1; pass <= 15; pass++) {
	summaries = arrayMap(payloads, function(json) {
		var values = deserializeJSON(json).readings.filter((r) => r.ok).map((r) => r.value);
		values.sort("numeric");
		return {middle: values[values.len() \ 2], values: values};
	}, true, 4);
	arrayEach(summaries, function(s) {
		var high = s.values.filter((v) => v > s.middle + 150).len();
		lock name="sensorAlarms" timeout="30" { variables.alarms += high; variables.total += s.middle; }
	}, true, 4);
}
writeOutput(total & " " & alarms);
</cfscript>
