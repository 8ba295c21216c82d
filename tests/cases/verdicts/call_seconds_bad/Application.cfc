component {
	this.name = "call_seconds";
}
