component {
    function reload() { application.settings = load(); } // note
    function add() { lock name="count" timeout="5" { variables.count++; } }
    function reset() { variables.count = 0; } // note
    function rename(name) { variables.name = name; }
    function init() { variables.count = 0; }
    function onApplicationStart() { application.settings = {}; }
}
