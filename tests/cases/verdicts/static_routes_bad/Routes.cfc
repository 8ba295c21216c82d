component {
	static {
		static.table = {};
		static.loaded = false;
	}

	static function viewFor(path) {
		if (!static.loaded) {
			static.loaded = true;
			static.table["/plants/list"] = "Our plants";
			static.table["/plants/care"] = "Plant care";
			static.table["/about/contact"] = "Write to us";
		}
		return structKeyExists(static.table, path) ? static.table[path] : "";
	}
}
