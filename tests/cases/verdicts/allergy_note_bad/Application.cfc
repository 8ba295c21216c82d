component {
	this.name = "allergy_note";
}
