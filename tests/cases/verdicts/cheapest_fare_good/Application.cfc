component {
	this.name = "cheapest_fare";
}
