component {
	this.name = "queue_walk_bad";
}
