<cflock name="cart" scope="session" timeout="5"></cflock> <!--- error --->
<cflock name="session" timeout="5"></cflock>
<cflock scope="session" timeout="5"></cflock>
