component {
    function ignored() {
        lock name="a" timeout="1" throwOnTimeout="no" { application.paid++; } // warning
    }
    function namedButUnread() {
        lock name="a" timeout="1" throwOnTimeout=false result="local.outcome" {} // warning
    }
    function result() {
        lock name="a" timeout="1" throwOnTimeout="false" {}
        return cflock.succeeded;
    }
    function namedResult() {
        lock name="a" timeout="1" throwOnTimeout="false" result="local.outcome" {}
        return outcome.succeeded;
    }
    function flag() {
        var ran = false;
        lock name="a" timeout="1" throwOnTimeout="false" { ran = true; }
        return ran;
    }
    function fallback() {
        lock name="a" timeout="1" throwOnTimeout="false" { return application.paid; }
        return -1;
    }
}
