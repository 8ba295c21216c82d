<cfset title = "sale">
<cfoutput><cf_shout>#title#</cf_shout> #sawTitle#</cfoutput>
<cfmodule template="shout.cfm" attributeCollection="#{ mark: '?' }#">really</cfmodule>
[<cf_shout mark="">skipped</cf_shout>] [<cf_shout/>] [<cf_repeat times="3">ab</cf_repeat>]
