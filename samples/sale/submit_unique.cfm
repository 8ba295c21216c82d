<!--- A form that is sent twice makes one order, with no lock: the UNIQUE constraint refuses the second. --->
<cfparam name="url.token" default="first">
<cfscript>
try {
    queryExecute("INSERT INTO pesanan (token) VALUES (:token)", { token: url.token });
    writeOutput("ordered");
} catch (database e) {
    // Class 23 is a broken constraint. Any other failure is no double submit.
    if (left(e.sqlState, 2) != "23") {
        rethrow;
    }
    writeOutput("already ordered");
}
</cfscript>
