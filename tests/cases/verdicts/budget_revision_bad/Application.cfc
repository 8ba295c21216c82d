component {
	this.name = "budget_revision";
}
