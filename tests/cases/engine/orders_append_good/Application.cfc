component {
	this.name = "orders_append_good";
}
