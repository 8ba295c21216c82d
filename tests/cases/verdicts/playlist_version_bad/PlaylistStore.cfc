component {
	variables.doc = { version: 1, tracks: {}, seconds: 0 };

	struct function checkOut() {
		lock name="playlist" type="readonly" timeout="10" { return duplicate(variables.doc); }
	}

	boolean function checkIn(struct edited) {
		lock name="playlist" timeout="10" {
			if (variables.doc.version != edited.version) return false;
		}
		lock name="playlist" timeout="10" {
			edited.version++;
			variables.doc = edited;
		}
		return true;
	}
}
