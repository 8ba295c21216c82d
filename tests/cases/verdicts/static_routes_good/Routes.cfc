component {
	static {
		static.table = {};
		static.loaded = false;
	}

	static function viewFor(path) {
		if (!static.loaded) {
			var built = {};
			built["/plants/list"] = "Our plants";
			built["/plants/care"] = "Plant care";
			built["/about/contact"] = "Write to us";
			static.table = built;
			static.loaded = true;
		}
		return structKeyExists(static.table, path) ? static.table[path] : "";
	}
}
