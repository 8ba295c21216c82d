component {
	this.name = "profile_update_bad";
}
