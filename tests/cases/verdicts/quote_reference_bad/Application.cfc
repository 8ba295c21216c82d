component {
	this.name = "quote_reference";
}
