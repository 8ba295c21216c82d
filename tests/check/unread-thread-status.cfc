component {
    function unread() {
        thread action="join" name="a"; // note
        return cfthread.a.answer;
    }
    function read() {
        thread action="join" name="a";
        return a.status;
    }
    function handedOn(name) {
        thread action="join" name=name;
        return report(cfthread[name]);
    }
    function throws() { thread action="join" name="a" throwOnError="true"; }
}
