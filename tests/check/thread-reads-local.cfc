component {
    variables.mailer = new Mailer();
    function notify(orderId, mailer) {
        var subject = "Receipt";
        local.body = "Thanks";
        thread name=createUUID() {
            send(arguments.orderId); // error
            send(subject); // error
            send(local.body); // error
            send(attributes.address); // error
            if (!isNull(attributes.copy)) send(attributes.copy);
            mailer.flush();
        }
    }
    function passed(orderId) {
        var subject = "Receipt";
        thread name=createUUID() orderId=orderId {
            var subject = "Own";
            send(attributes.orderId, arguments.orderId, orderId, subject, local.subject);
        }
    }
    function captured(orders) {
        var subject = "Receipt";
        orders.each(function(order) {
            thread name=createUUID() { send(subject); }
        });
    }
}
