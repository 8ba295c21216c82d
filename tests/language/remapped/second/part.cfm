<cfset origin = "second">
