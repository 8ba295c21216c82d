component {
	this.name = "scratch_notes";
}
