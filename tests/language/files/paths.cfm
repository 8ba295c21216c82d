<cfscript>
include "../show.cfm";

// What a path of Windows would be on Unix. Any other is left alone.
function unix(path) {
    if (!(server.os.name contains "Windows")) return path;
    return replace(reReplace(path, "^[A-Za-z]:", ""), "\", "/", "all");
}

show(getDirectoryFromPath("/a/b/c.txt"));
show(getDirectoryFromPath("/a/b/"));
show(unix(getDirectoryFromPath("c.txt")));
show(getDirectoryFromPath("a\b"));
show(unix(getDirectoryFromPath("")));
show(getFileFromPath("/a/b/c.txt"));
show(getFileFromPath("/a/b/"));
show(getFileFromPath("a\b"));
show(getFileFromPath(""));
show(getFileFromPath("a/.."));
show(unix(getCanonicalPath("/no/such/../b/./c")));
show(unix(getCanonicalPath("/no/such/")));
show(listLast(getCurrentTemplatePath(), "."));
show(getTemplatePath()[1] == getBaseTemplatePath());
show(getBaseTemplatePath() == getCurrentTemplatePath());
show(expandPath("./") == getDirectoryFromPath(getCurrentTemplatePath()));
show(listLast(unix(expandPath("a/../b.txt")), "/"));
show(right(unix(expandPath("a/")), 3));
show(right(unix(getTempDirectory()), 1));

show(fileExists(getCurrentTemplatePath()));
show(fileExists("data/a.txt"));
show(fileExists("data"));
show(fileExists(""));
show(fileExists("data/a.txt", false));
show(directoryExists("data"));
show(directoryExists("data/a.txt"));
show(directoryExists(""));
show(directoryExists(expandPath("data/")));
show(fileRead("data/a.txt"));
show(fileRead(expandPath("data/a.txt"), "iso-8859-1"));
show(fileRead("data/bom.txt"));
showError(() => fileRead("data/none.txt"));
showErrorType(() => fileRead("data"));
show(fileReadBinary("data/a.txt"));
show(getFileInfo("data/a.txt").size);
show(getFileInfo("data").type);
showError(() => getFileInfo("data/none"));

show(directoryList(expandPath("data"), false, "name").sort("text"));
show(directoryList(expandPath("data"), true, "name").sort("text"));
show(directoryList(expandPath("data"), true, "path", "*.md|A.*").map((p) => listLast(unix(p), "/")).sort("text"));
show(directoryList(expandPath("data"), true, "name", (p) => unix(p).endsWith("/sub/c.md")));
show(directoryList(path=expandPath("data"), listInfo="name", type="dir"));
show(directoryList(expandPath("data"), false, "query", "*.txt", "name desc").columnData("name"));
show(directoryList(expandPath("data"), false, "query").columnList);
show(directoryList(expandPath("data"), false, "query", "", "type,size").columnData("type"));
show(directoryList(expandPath("none")));
show(directoryList("data", false, "name", "?.txt"));
</cfscript>
