<cfscript>
writeOutput(queryExecute("SELECT SUM(kilos) AS kilos FROM parcel WHERE van = 3").kilos & " kg");
</cfscript>
