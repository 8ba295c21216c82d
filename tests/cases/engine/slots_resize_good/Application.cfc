component {
	this.name = "slots_resize_good";
}
