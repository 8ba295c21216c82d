component {
	this.name = "import_rows_500";
}
