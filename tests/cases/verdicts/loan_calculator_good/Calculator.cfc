component {
	variables.terms = { principal: 0, months: 1 };

	void function setPrincipal(amount) {
		lock name="calculator" timeout="10" { variables.terms.principal = amount; }
	}

	void function setMonths(count) {
		lock name="calculator" timeout="10" { variables.terms.months = count; }
	}

	numeric function instalment() {
		lock name="calculator" type="readonly" timeout="10" { return variables.terms.principal / variables.terms.months; }
	}
}
