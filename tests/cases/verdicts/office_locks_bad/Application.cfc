component {
	this.name = "office_locks";
}
