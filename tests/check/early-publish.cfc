component {
    function rates() {
        if (isNull(application.rates)) {
            lock name="rates" timeout="5" {
                if (isNull(application.rates)) {
                    application.rates = {}; // warning
                    for (var code in codes()) application.rates[code] = rate(code);
                }
            }
        }
    }
    function behindFlag() {
        if (isNull(variables.ready)) {
            lock name="zones" timeout="5" {
                if (isNull(variables.ready)) {
                    variables.zones = {};
                    variables.zones.north = 1;
                    variables.ready = true;
                }
            }
        }
    }
    function alwaysLocked() {
        lock name="log" timeout="5" {
            if (isNull(application.log)) {
                application.log = [];
                application.log.append("started");
            }
        }
    }
}
