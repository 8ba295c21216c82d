component {
	this.name = "address_label";
}
