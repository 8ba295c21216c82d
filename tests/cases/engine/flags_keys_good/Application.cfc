component {
	this.name = "flags_keys_good";
}
