<cfscript>
queryExecute("CREATE TABLE items (id INTEGER PRIMARY KEY, name TEXT, price REAL)");
queryExecute("
    WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
    INSERT INTO items SELECT i, 'item ' || i, i / 4.0 FROM n
");
</cfscript>
