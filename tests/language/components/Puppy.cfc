<cfcomponent extends="Dog" output="false">
    <cffunction name="sound" output="false"><cfreturn "small " & super.sound()></cffunction>
    <cffunction name="onMissingMethod" output="false">
        <cfargument name="missingMethodName">
        <cfargument name="missingMethodArguments">
        <cfreturn missingMethodName & serializeJSON(missingMethodArguments)>
    </cffunction>
</cfcomponent>
