component {
	this.name = "ticket_push_good";
}
