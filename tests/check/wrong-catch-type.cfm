<cftry>
    <cflock name="a" timeout="1"></cflock>
    <cfcatch type="locktimeout"></cfcatch> <!--- warning --->
    <cfcatch type="Shop.LockTimeout"></cfcatch>
    <cfcatch type="lock"></cfcatch>
</cftry>
<cftry>
    <cfthrow type="LockTimeoutException">
    <cfcatch type="LockTimeoutException"></cfcatch>
</cftry>
