component {
	variables.issued = 70;

	numeric function issue() {
		lock name="slips" timeout="10" {
			variables.issued = variables.issued + 1;
			return variables.issued;
		}
	}
}
