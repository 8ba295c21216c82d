component {
	static { static.terms = {}; }

	static function define(term) {
		if (structIsEmpty(static.terms)) {
			var terms = {};
			for (var line in ["bow=the front", "keel=the spine", "stern=the back"]) {
				terms[listFirst(line, "=")] = listLast(line, "=");
			}
			static.terms = terms;
		}
		return static.terms[term] ?: "not in the glossary";
	}
}
