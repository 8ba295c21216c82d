<cflock name="a"></cflock> <!--- warning --->
<cflock name="a" timeout="0"></cflock> <!--- warning --->
<cflock name="a" timeout="0.5"></cflock>
<cflock name="a" timeout="#seconds#"></cflock>
<cflock attributeCollection="#settings#"></cflock>
