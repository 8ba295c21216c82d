component {
	this.name = "interest_run";
}
