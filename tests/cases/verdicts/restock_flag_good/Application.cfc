component {
	this.name = "restock_flag";
}
