component {
	this.name = "render_quota";
}
