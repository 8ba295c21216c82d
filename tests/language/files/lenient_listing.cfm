<cfinclude template="../show.cfm"><cfscript>
folder = getDirectoryFromPath(getCurrentTemplatePath()) & "data";
for (order in ["asc", "name sideways", "colour desc"]) show(directoryList(folder, true, "name", "*.md", order, "file"));
show(directoryList(folder, false, "query", "*.txt", "colour, name desc").columnData("name"));
show(directoryList(folder, true, "name", "a.* | *.md").sort("text"));
showError(() => directoryList(folder, true, "name", "", "", "files"));
</cfscript>
