<!--- Correct twin. The bug was: appending a buffer asks for its length and its characters under separate locks, and can land between an erase and a refill. Here it holds the source's lock over both. --->
<cfscript>
function newBuffer(id, text) {
	return { id: id, text: text, count: len(text) };
}
function lengthOf(buffer) {
	lock name="buffer_#buffer.id#" timeout=60 { return buffer.count; }
}
function charsOf(buffer, count) {
	lock name="buffer_#buffer.id#" timeout=60 {
		if (count > buffer.count) throw(message="index out of bounds");
		return count == 0 ? "" : left(buffer.text, count);
	}
}
function appendText(buffer, text) {
	lock name="buffer_#buffer.id#" timeout=60 {
		buffer.text &= text;
		buffer.count += len(text);
	}
}
function erase(buffer) {
	lock name="buffer_#buffer.id#" timeout=60 {
		buffer.text = "";
		buffer.count = 0;
	}
}
function appendBuffer(target, source) {
	lock name="buffer_#target.id#" timeout=60 {
		lock name="buffer_#source.id#" timeout=60 {
			var count = lengthOf(source);
			appendText(target, charsOf(source, count));
		}
	}
}
request.source = newBuffer("source", "abc");
thread name="editor" {
	erase(request.source);
	appendText(request.source, "abc");
}
thread name="copier" {
	appendBuffer(newBuffer("copy", ""), request.source);
}
thread action="join" name="editor,copier" throwOnError=true;
writeOutput("ok");
</cfscript>
