component {
	variables.currencies = { jp: "JPY", se: "SEK" };

	string function currencyFor(code) {
		region = lCase(trim(arguments.code));
		if (!structKeyExists(variables.currencies, region)) return "USD";
		return variables.currencies[region];
	}
}
