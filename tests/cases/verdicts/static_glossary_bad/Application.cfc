component {
	this.name = "static_glossary";
}
