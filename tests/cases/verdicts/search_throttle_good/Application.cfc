component {
	this.name = "search_throttle";
}
