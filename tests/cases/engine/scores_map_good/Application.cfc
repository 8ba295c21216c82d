component {
	this.name = "scores_map_good";
}
