<cfoutput>#application.copies# copies</cfoutput>
