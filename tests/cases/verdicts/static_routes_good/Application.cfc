component {
	this.name = "static_routes";
}
