component {
    function move(source, target) {
        lock name="depot_#source#" timeout="5" { lock name="depot_#target#" timeout="5" {} } // note
    }
    function sorted(ids) {
        arraySort(ids, "text");
        lock name="depot_#ids[1]#" timeout="5" { lock name="depot_#ids[2]#" timeout="5" {} }
    }
    function reentered(id) {
        lock name="depot_#id#" timeout="5" { lock name="depot_#arguments.id#" timeout="5" {} }
    }
}
