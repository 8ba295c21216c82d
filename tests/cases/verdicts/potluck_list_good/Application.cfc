component {
	this.name = "potluck_list";
}
