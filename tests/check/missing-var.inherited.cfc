<cfcomponent extends="Base">
    <cffunction name="configure">
        <cfset settings = {}> <!--- note --->
    </cffunction>
    <cffunction name="list">
        <cfset instance.calls = instance.calls + 1>
        <cfset forTheParent = 1> <!--- note --->
        <cfquery name="users">SELECT 1</cfquery> <!--- warning --->
        <cfinvoke method="count" returnVariable="total"> <!--- warning --->
        <cfloop query="users">
            <cfset name = users.name> <!--- warning --->
            <cfoutput>#name#</cfoutput>
        </cfloop>
    </cffunction>
    <cffunction name="load">
        <cfquery name="orders">SELECT 1</cfquery>
        <cfset daysInMonth = daysInMonth(now())>
    </cffunction>
    <cffunction name="show">
        <cfquery name="local.late" dbtype="query">SELECT * FROM orders WHERE day = #daysInMonth#</cfquery>
    </cffunction>
</cfcomponent>
