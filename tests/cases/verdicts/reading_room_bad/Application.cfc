component {
	this.name = "reading_room";
}
