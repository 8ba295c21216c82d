<cfscript>
application.tickets = createObject("java", "java.util.concurrent.atomic.AtomicLong").init(5);
</cfscript>
