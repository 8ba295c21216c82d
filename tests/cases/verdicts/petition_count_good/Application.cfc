component {
	this.name = "petition_count";
}
