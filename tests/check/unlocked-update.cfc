component {
    function direct(sku) {
        application.hits++; // warning
        session.trail &= sku; // warning
        SERVER["Total"] = server.total + 1; // warning
        application.names = listAppend(application.names, sku); // warning
    }
    function throughLocals(sku) {
        var left = application.stock[sku];
        application.stock[sku] = left - 1; // warning
        var stats = application.stats;
        stats.calls += 1; // warning
    }
    function wrongScope() {
        lock scope="session" timeout="5" { application.logins++; } // warning
    }
    function parallel(prices) {
        var total = 0;
        prices.each((price) => { total += price; }, true); // warning
        prices.each(parallel = true, callback = (price) => { total++; }); // warning
        prices.each((price) => { total += price; });
        prices.each((price, index) => { prices[index] *= 2; }, true); // note
        arrayEach(prices, function(price) { var own = price; own++; }, true);
    }

    function locked() {
        lock name="hits" timeout="5" { helper(); }
        withLock(function() { application.calls++; });
    }
    private function helper() { application.hits++; }
    function onApplicationStart() { application.starts++; }
    function onSessionStart() {
        session.visits++;
        application.sessions++; // warning
    }
    function noUpdates(i) {
        application.slots[i] = application.slots[i - 1] + 1;
        application.mode = application.mode ?: "live";
        application.path = trim(application.path);
        var saved = application.level;
        application.level = saved;
        variables.perInstance++;
        request.count++;
    }
    function behindBusyFlag() {
        lock name="import" timeout="5" {
            if (application.importing) return;
            application.importing = true;
        }
        application.imports++;
        application.importing = false;
        application.finished++; // warning
    }
}
