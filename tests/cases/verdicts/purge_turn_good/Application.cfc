component {
	this.name = "purge_turn";
}
