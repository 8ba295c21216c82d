component {
	variables.out = { first: false, second: false };
	variables.converters = { first: (text) => uCase(text), second: (text) => uCase(text) };

	string function borrow() {
		lock name="pool" timeout="10" {
			for (var name in ["first", "second"]) {
				if (!variables.out[name]) {
					variables.out[name] = true;
					return name;
				}
			}
		}
		return "";
	}

	string function convert(name, text) {
		var converter = variables.converters[name];
		return converter(text);
	}

	void function giveBack(name) {
		lock name="pool" timeout="10" { variables.out[name] = false; }
	}
}
