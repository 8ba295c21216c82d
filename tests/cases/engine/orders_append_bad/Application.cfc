component {
	this.name = "orders_append_bad";
}
