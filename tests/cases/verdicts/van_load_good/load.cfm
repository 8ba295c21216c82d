<cfscript>
parcel = queryExecute("SELECT kilos FROM parcel WHERE id = :id", { id: url.parcel });
lock name="van_#url.van#" timeout="10" {
	aboard = queryExecute("SELECT SUM(kilos) AS kilos FROM parcel WHERE van = :v", { v: url.van });
	fits = aboard.kilos + parcel.kilos <= 100;
	if (fits) queryExecute("UPDATE parcel SET van = :v WHERE id = :id", { v: url.van, id: url.parcel });
}
writeOutput(fits ? "Loaded" : "Too heavy");
</cfscript>
