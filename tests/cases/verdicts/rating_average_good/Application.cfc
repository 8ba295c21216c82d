component {
	this.name = "rating_average";
}
