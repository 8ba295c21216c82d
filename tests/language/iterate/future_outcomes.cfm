<cfinclude template="../show.cfm"><cfscript>
context = { n: 1 };
context.future = runAsync(() => context);
show(context.future.get().future.get().n);

failing = runAsync(() => { throw(message = "no", errorCode = "E1", extendedInfo = "more"); });
show(failing.error((e) => [e.errorCode, e.extendedInfo]).get());
</cfscript>
