component {
	this.name = "profile_update_good";
}
