<cfinclude template="../show.cfm"><cfscript>
handle = fileOpen(expandPath("lines.txt"));
show(fileRead(handle, 2));
while (!fileIsEOF(handle)) show(fileReadLine(handle));
showErrorType(() => fileReadLine(handle));
fileClose(handle);
</cfscript>
