component {
	this.name = "debug_trail";
}
