/** One instance serves every request, so they all share its variables. */
component {
	function init(numeric stock = 100000) {
		variables.delivery = createUUID();
		variables.delivered = arguments.stock;
		variables.stock = arguments.stock;
		variables.receipts = [];
		return this;
	}

	/** Reads the stock, takes the payment, and writes the stock back. It takes no lock itself. */
	boolean function sell() {
		var left = variables.stock;
		if (left < 1) {
			return false;
		}
		sleep(1); // Stands in for the call to the payment service.
		variables.stock = left - 1;
		arrayAppend(variables.receipts, "mug");
		return true;
	}

	struct function books() {
		var sold = arrayLen(variables.receipts);
		var stock = variables.stock;
		return {
			"delivery": variables.delivery,
			"stock": stock,
			"sold": sold,
			"lost": stock + sold - variables.delivered
		};
	}
}
