component {
	this.name = "waitlist_delete_good";
}
