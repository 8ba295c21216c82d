component {
	this.name = "slots_resize_bad";
}
