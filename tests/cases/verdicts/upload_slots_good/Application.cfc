component {
	this.name = "upload_slots";
}
