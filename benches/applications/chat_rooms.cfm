<cfscript>
request.rooms = {};
for (r = 0; r < 10; r++) { request.rooms["room#r#"] = {posted: 0, lines: []}; for (n = 1; n <= 10; n++) request.rooms["room#r#"].lines.append({who: "bot", text: "m-00000"}); }
function post(room, who, text) {
	lock name="chat:#room#" type="exclusive" timeout="30" { var r = request.rooms[room]; r.lines.append({who: who, text: text}); r.lines.deleteAt(1); r.posted++; }
}
function transcript(room) {
	var out = "";
	lock name="chat:#room#" type="readonly" timeout="30" { for (var line in request.rooms[room].lines) out &= line.who & ": " & line.text & "<br>"; }
	return out;
}
for (t = 1; t <= 6; t++) thread name="guest#t#" nick="us#t#" {
	var bytes = 0;
	for (var i = 1; i <= 10000; i++) {
		if (i % 7 == 0) post("room" & i % 10, attributes.nick, "m-" & right("0000" & i, 5));
		else bytes += len(transcript("room" & i % 10));
	}
	thread.bytes = bytes;
}
thread action="join";
sum = 0;
for (t = 1; t <= 6; t++) sum += cfthread["guest#t#"].bytes;
writeOutput(sum & " " & request.rooms.room3.posted);
</cfscript>
