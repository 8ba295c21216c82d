<cfset n = 0>
<cfoutput><cfloop condition="n LT 5"><cfset n++><cfif n EQ 2><cfcontinue><cfelseif n EQ 4><cfbreak></cfif>#n#</cfloop>
<cfloop list="a,b,c" index="letter"><cfswitch expression="#letter#"><cfcase value="a,c">[#letter#]</cfcase><cfdefaultcase>other</cfdefaultcase></cfswitch></cfloop>
<cfloop collection="#[x: 1, y: 2]#" item="key">#key#</cfloop></cfoutput>
<cfset sales = queryNew("shop,item", "", [["north", "tea"], ["north", "rice"], ["south", "salt"]])>
<cfoutput query="sales" group="shop">#shop#:<cfoutput>#currentRow##item# </cfoutput></cfoutput>
<cfoutput><cfloop query="sales" startrow="2">#sales.item# </cfloop>#sales.item# #sales.item[3]# [#sales.item[9]#] #sales.recordCount#</cfoutput>
