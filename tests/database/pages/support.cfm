<cfscript>
key = {
    sqlite: "INTEGER PRIMARY KEY",
    postgresql: "SERIAL PRIMARY KEY",
    mysql: "INT AUTO_INCREMENT PRIMARY KEY"
}[url.engine];

function say(label, value) {
    writeOutput(label & ": " & (isSimpleValue(value) ? value : serializeJSON(value)) & chr(10));
}

// Each page has tables of its own, so that all of them can run at once.
function fresh(table, columns) {
    queryExecute("DROP TABLE IF EXISTS #table#");
    queryExecute("CREATE TABLE #table# (#columns#)");
}

function column(sql, parameters = []) {
    var rows = queryExecute(sql, parameters);
    return queryColumnData(rows, queryColumnArray(rows)[1]).toList();
}

function failure(action) {
    try {
        action();
    } catch (any e) {
        return e;
    }
    throw("it did not fail");
}

function until(condition) {
    while (!condition()) {
        sleep(2);
    }
}
</cfscript>