component {
	this.name = "licence_pool";
}
