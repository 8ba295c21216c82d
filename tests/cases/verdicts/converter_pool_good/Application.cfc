component {
	this.name = "converter_pool";
}
