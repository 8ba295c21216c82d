component {
    function init() { variables.id = createUUID(); }
    function unique() {
        lock name="a_#createUUID()#" timeout="5" {} // warning
        var name = hash("b" & getTickCount());
        lock name=name timeout="5" {} // warning
    }
    function stable(items) {
        lock name="a_#variables.id#" timeout="5" {}
        lock name="log_#dateFormat(now(), 'yyyymmdd')#" timeout="5" {}
        var batch = createUUID();
        items.each(function(item) { lock name=batch timeout="5" {} }, true);
    }
}
