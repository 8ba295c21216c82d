component {
	variables.name = "";
	variables.town = "";

	function setName(value) {
		lock name="labels" timeout="10" { variables.name = arguments.value; }
		return this;
	}

	function setTown(value) {
		lock name="labels" timeout="10" { variables.town = arguments.value; }
		return this;
	}

	function printLabel() {
		lock name="labels" timeout="10" { return variables.name & ", " & uCase(variables.town); }
	}
}
