component {
	variables.spare = 3;

	void function acquire() {
		lock name="licences" timeout="10" {
			if (variables.spare == 0) throw(type = "Licences.Empty", message = "No licence is free");
			variables.spare--;
		}
	}

	void function release() {
		lock name="licences" timeout="10" { variables.spare++; }
	}
}
