<cfparam name="sold" default="false">
<cfif structKeyExists(form, "browsing")>
	<cflocation url="./" addToken="false" statusCode="303">
</cfif>
<cfoutput>#sold ? "Thank you." : "Sold out."#</cfoutput>
