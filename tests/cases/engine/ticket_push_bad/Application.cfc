component {
	this.name = "ticket_push_bad";
}
