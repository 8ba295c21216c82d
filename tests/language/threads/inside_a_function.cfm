<cfscript>
function start(orderId) {
    var secret = 1;
    thread name="worker" orderId=orderId {
        thread.sees = [attributes.orderId, arguments.orderId, orderId, isDefined("secret"), helper()];
        lock name="inner" timeout="1" { thread.locked = cflock.succeeded; }
    }
}
function helper() { return "page function"; }
start(42);
threadJoin("worker");
writeOutput(serializeJSON(worker.sees) & worker.locked & isDefined("cflock") & chr(10));

thread name="aborts" { abort; }
thread name="fails" { throw "bad"; }
try { thread action="join" name="aborts,fails" throwOnError=true; } catch (any e) { writeOutput(e.message & " "); }
writeOutput(aborts.status);
</cfscript>
