component {
	this.name = "owner_put_good";
}
