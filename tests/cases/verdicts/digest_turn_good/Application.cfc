component {
	this.name = "digest_turn";
}
