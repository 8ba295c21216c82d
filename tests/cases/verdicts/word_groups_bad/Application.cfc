component {
	this.name = "word_groups";
}
