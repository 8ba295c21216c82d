<cfscript>
// Nothing here is locked. Each version is built whole and then swapped in, so none can look torn.
function version(n) {
	return { number: n, name: "v" & n, parts: [n, n, n], twice: () => n * 2 };
}
request.current = version(0);
request.log = [];

for (t = 1; t <= 4; t++) {
	thread name="reader#t#" {
		var torn = 0;
		for (var i = 1; i <= 3000; i++) {
			var seen = request.current;
			if (seen.name != "v" & seen.number || seen.parts[3] != seen.number || seen.twice() != seen.number * 2) torn++;
			if (i mod 400 == 0) {
				request.current = version(i);
				arrayAppend(request.log, request.current);
			}
		}
		thread.torn = torn;
	}
}
thread action="join" throwOnError=true;
writeOutput("#reader1.torn + reader2.torn + reader3.torn + reader4.torn# torn, #arrayLen(request.log)# swaps");
</cfscript>
