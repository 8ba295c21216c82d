component extends="Job" {
    function work() {}
    function start() {}
}
