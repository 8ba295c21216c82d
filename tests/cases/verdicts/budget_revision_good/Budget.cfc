component {
	variables.spent = 0;
	variables.revision = 1;

	function snapshot() {
		var seen = {};
		lock name="budget" type="readonly" timeout="10" {
			seen.spent = variables.spent;
			seen.revision = variables.revision;
		}
		return seen;
	}

	boolean function commit(revision, spent) {
		lock name="budget" timeout="10" {
			if (variables.revision != arguments.revision) return false;
			variables.spent = arguments.spent;
			variables.revision++;
			return true;
		}
	}
}
