<cfscript>
application.busy = createObject("java", "java.util.concurrent.atomic.AtomicBoolean").init(false);
application.waiting = { d81: 24 };
application.shelf = 6;
</cfscript>
