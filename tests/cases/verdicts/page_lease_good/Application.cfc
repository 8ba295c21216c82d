component {
	this.name = "page_lease";
}
