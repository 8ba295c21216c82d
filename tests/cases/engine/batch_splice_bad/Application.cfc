component {
	this.name = "batch_splice_bad";
}
