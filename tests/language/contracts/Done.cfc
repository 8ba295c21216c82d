final component extends="Job" {
    function work() { return "worked"; }
}
