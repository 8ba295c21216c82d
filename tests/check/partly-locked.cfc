component {
    function init() {
        variables.queue = [];
        variables.sent = 0;
        arrayAppend(variables.queue, "hello");
    }
    function send() {
        lock name="queue" timeout="5" {
            arrayDeleteAt(variables.queue, 1);
            count();
        }
    }
    private function count() { variables.sent++; }
    function add(message) { variables.queue.append(message); } // warning
    function undo() { variables.sent = variables.sent - 1; } // warning
    function reset() { variables.sent = 0; }
    function restart() {
        variables.queue = [];
        variables.queue.append("hello");
    }
    function drain() {
        lock name="queue" timeout="5" {
            var batch = variables.queue;
            variables.queue = [];
        }
        batch.append("end");
    }
    function neverLocked() { variables.calls++; }
}
